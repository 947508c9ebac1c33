-- Public. Ends a delivery by making its message dead, inside the caller's transaction if there is one.
-- Returns 0, or -7 if the delivery has ended.
-- Part: queues
CREATE PROCEDURE dbo.dueq_bury
    @id BIGINT, @receipt BIGINT, @reason VARBINARY(8000) = NULL
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    DECLARE @status INT;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC @status = dbo.dueq_end_one @id, @receipt, 0, 1, @reason;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
