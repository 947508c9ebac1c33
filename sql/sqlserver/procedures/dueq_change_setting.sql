-- Internal. Sets the end of the pause, or the limit. What is NULL stays as it is.
-- Part: queues
CREATE PROCEDURE dbo.dueq_change_setting
    @queue VARBINARY($(MAX_NAME)), @until_ms BIGINT, @count BIGINT, @per_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    -- Another transaction may add the row at the same moment, which must not doom this one.
    SET XACT_ABORT OFF;

    EXEC dbo.dueq_add_queue @queue;
    WHILE 1 = 1
    BEGIN
        UPDATE dbo.dueq_setting
        SET paused_until_ms = COALESCE(@until_ms, paused_until_ms),
            limit_count = COALESCE(@count, limit_count), limit_per_ms = COALESCE(@per_ms, limit_per_ms)
        WHERE queue = @queue;
        IF @@ROWCOUNT > 0
            RETURN;
        BEGIN TRY
            INSERT INTO dbo.dueq_setting (queue, paused_until_ms, limit_count, limit_per_ms, window_start_ms, window_count)
            VALUES (@queue, COALESCE(@until_ms, 0), COALESCE(@count, 0), COALESCE(@per_ms, 0), 0, 0);
            RETURN;
        END TRY
        BEGIN CATCH
            IF ERROR_NUMBER() NOT IN (2601, 2627) OR XACT_STATE() = -1
                THROW;
        END CATCH;
    END;
END;
