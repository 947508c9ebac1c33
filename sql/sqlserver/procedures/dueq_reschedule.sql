-- Public. Makes a message fall due in @delay_ms, inside the caller's transaction if there is one.
-- Returns 0, -4 if there is no such message, or -6 if it has been leased.
-- Part: queues
CREATE PROCEDURE dbo.dueq_reschedule
    @queue VARBINARY(8000), @key VARBINARY(8000), @delay_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @now BIGINT, @due_ms BIGINT, @status INT;

    IF @key IS NULL
        THROW 50000, 'key must have 1 to $(MAX_KEY) bytes', 1;
    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, @key;
        EXEC dbo.dueq_add_wait @delay_ms, @now OUTPUT, @due_ms OUTPUT;
        EXEC @status = dbo.dueq_reschedule_one @queue, @key, @due_ms, 0, 0, @now;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
