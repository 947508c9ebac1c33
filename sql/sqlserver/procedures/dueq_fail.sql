-- Public. As dueq_retry, and keeps a reason that the next delivery and lists show.
-- Part: queues
CREATE PROCEDURE dbo.dueq_fail
    @id BIGINT, @receipt BIGINT, @delay_ms BIGINT, @reason VARBINARY(8000) = NULL
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    DECLARE @status INT;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC @status = dbo.dueq_end_one @id, @receipt, @delay_ms, 0, @reason;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
