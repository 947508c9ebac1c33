-- Internal. Lowers @priority to the next that has a visible message, or makes it NULL if none has. It passes over
-- locked rows.
-- Part: queues
CREATE PROCEDURE dbo.dueq_next_priority
    @queue VARBINARY($(MAX_NAME)), @now BIGINT, @priority SMALLINT OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @above SMALLINT = @priority;

    SET @priority = (
        SELECT MAX(level.priority)
        FROM (VALUES (CAST($(WAITING) AS TINYINT)), (CAST($(LEASED) AS TINYINT))) AS claimable (phase)
        CROSS JOIN (VALUES (3), (2), (1), (0), (-1), (-2), (-3)) AS level (priority)
        CROSS APPLY (SELECT TOP (1) m.id
                     FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                     WHERE m.queue = @queue AND m.phase = claimable.phase AND m.priority = level.priority AND m.visible_ms <= @now
                     ORDER BY m.queue, m.phase, m.priority, m.visible_ms, m.id) AS head
        WHERE level.priority < @above);
END;
