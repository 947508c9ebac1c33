-- Selects schedules: all of them, or a batch of those that are due. Field: only_due.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_schedules
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @now BIGINT = dbo.dueq_now(), @until_ms BIGINT = $(LATEST_MS), @max BIGINT = 2147483647;

    IF JSON_VALUE(@json, '$[0].only_due') = '1'
        SELECT @until_ms = @now, @max = $(MAX_BATCH);
    SELECT TOP (@max) @now AS now_ms, next_ms, token, DATALENGTH(body) AS body_size, name, cron, time_zone
    FROM dbo.dueq_schedule WHERE queue = @queue AND next_ms <= @until_ms
    ORDER BY next_ms;
END;
