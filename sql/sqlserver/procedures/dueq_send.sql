-- Public. Stores a message that falls due in @delay_ms, inside the caller's transaction if there is
-- one. @key may be NULL. Returns 0, or -5 if a stored message has this key.
-- Part: queues
CREATE PROCEDURE dbo.dueq_send
    @queue VARBINARY(8000), @key VARBINARY(8000), @body VARBINARY(MAX), @delay_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    DECLARE @status INT;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC @status = dbo.dueq_send_with @queue, @key, @body, @delay_ms, NULL, 0, 0;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
