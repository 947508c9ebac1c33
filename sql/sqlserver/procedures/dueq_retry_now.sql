-- Public. Makes a message ready that is delayed or waiting to come again, inside the caller's transaction if there is one.
-- Returns 0, -4 if there is no such message, or -6 if it is leased or dead.
-- Part: queues
CREATE PROCEDURE dbo.dueq_retry_now
    @queue VARBINARY(8000), @key VARBINARY(8000)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @now BIGINT = dbo.dueq_now(), @status INT;

    IF @key IS NULL
        THROW 50000, 'key must have 1 to $(MAX_KEY) bytes', 1;
    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, @key;
        EXEC @status = dbo.dueq_reschedule_one @queue, @key, @now, 0, 1, @now;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
