-- Counts the messages in each phase.
-- It passes over locked rows, so that a caller's open transaction does not stall it.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_count
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include set_read_committed)
    DECLARE @now BIGINT = dbo.dueq_now();

    SELECT phase, messages, lapsed, oldest_age_ms,
           CASE WHEN phase IN ($(LEASED), $(LAST)) AND messages > lapsed THEN
               (SELECT @now - MIN(m.changed_ms) FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST)
                WHERE m.queue = @queue AND m.phase = counted.phase AND m.visible_ms > @now AND m.changed_ms > 0)
           END AS oldest_lease_age_ms
    FROM (SELECT phase, COUNT_BIG(*) AS messages,
                 COUNT_BIG(CASE WHEN visible_ms <= @now THEN 1 END) AS lapsed,
                 @now - MIN(visible_ms) AS oldest_age_ms
          FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST)
          WHERE queue = @queue
          GROUP BY phase) AS counted;
END;
