-- Selects the milliseconds until a claim would find something, or NULL. It fails on a read-only
-- database, so that a waiting receiver leaves a primary that has been demoted.
-- It passes over locked rows, so that a caller's open transaction does not stall it.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_next
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    IF CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS VARCHAR(16)) = 'READ_ONLY'
        THROW 53906, 'The database is read-only', 1;

    DECLARE @now BIGINT = dbo.dueq_now(), @earliest_ms BIGINT, @run_ms BIGINT, @starts_ms BIGINT, @allowed BIGINT, @resumes_ms BIGINT;
    SET @earliest_ms = (
        SELECT MIN(head.visible_ms)
        FROM (VALUES (CAST($(WAITING) AS TINYINT)), (CAST($(LEASED) AS TINYINT))) AS claimable (phase)
        CROSS JOIN (VALUES (3), (2), (1), (0), (-1), (-2), (-3)) AS level (priority)
        CROSS APPLY (SELECT TOP (1) m.visible_ms
                     FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                     WHERE m.queue = @queue AND m.phase = claimable.phase AND m.priority = level.priority
                     ORDER BY m.queue, m.phase, m.priority, m.visible_ms) AS head);
    SET @run_ms = (SELECT MIN(next_ms) FROM dbo.dueq_schedule WITH (READCOMMITTEDLOCK, READPAST) WHERE queue = @queue);
    EXEC dbo.dueq_allowance @queue, @now, 0, @starts_ms OUTPUT, @allowed OUTPUT, @resumes_ms OUTPUT;
    IF @starts_ms > @earliest_ms
        SET @earliest_ms = @starts_ms;
    IF @resumes_ms > @run_ms
        SET @run_ms = @resumes_ms;
    SELECT CASE WHEN @run_ms < @earliest_ms THEN @run_ms ELSE COALESCE(@earliest_ms, @run_ms) END - @now AS wait_ms;
END;
