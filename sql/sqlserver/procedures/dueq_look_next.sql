-- Selects the place of a queue and the milliseconds until a claim would find something there, for each of its
-- phases and priorities that has messages, and for its schedules. Field: queue.
-- It fails on a read-only database, so that a waiting receiver leaves a primary that has been demoted.
-- It passes over locked rows, and reads settings that are not yet committed, so that a caller's open transaction
-- does not stall it.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_next
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    IF CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS VARCHAR(16)) = 'READ_ONLY'
        THROW 53906, 'The database is read-only', 1;

    DECLARE @now BIGINT = dbo.dueq_now(), @width INT = (DATALENGTH(@items) - 1) / @count, @first INT = 0;
    DECLARE @watched TABLE (place INT NOT NULL, name VARBINARY($(MAX_NAME)) NOT NULL);

    -- dueq_items reads $(MAX_BATCH) items at most.
    WHILE @first < @count
    BEGIN
        DECLARE @part BIGINT = CASE WHEN @count - @first < $(MAX_BATCH) THEN @count - @first ELSE $(MAX_BATCH) END;
        DECLARE @part_items VARBINARY(MAX) = SUBSTRING(@items, @first * @width + 1, CAST(@part AS INT) * @width + 1);
        INSERT INTO @watched (place, name)
        SELECT @first + place, SUBSTRING(@data, CAST(JSON_VALUE(fields, '$.queue_at') AS INT), CAST(JSON_VALUE(fields, '$.queue_size') AS INT))
        FROM dbo.dueq_items(@part, @part_items, @data);
        SET @first += $(MAX_BATCH);
    END;

    SELECT found.place,
           CASE WHEN found.time_ms >= held.window_end_ms AND found.time_ms >= held.resumes_ms THEN found.time_ms
                WHEN held.window_end_ms > held.resumes_ms THEN held.window_end_ms
                ELSE held.resumes_ms END - @now AS wait_ms
    FROM (SELECT w.place, w.name, 1 AS is_delivery, head.visible_ms AS time_ms
          FROM @watched AS w
          CROSS JOIN (VALUES (CAST($(WAITING) AS TINYINT)), (CAST($(LEASED) AS TINYINT))) AS claimable (phase)
          -- Most phases have no messages or one priority, which saves a seek for each priority.
          CROSS APPLY (SELECT TOP (1) m.priority
                       FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                       WHERE m.queue = w.name AND m.phase = claimable.phase
                       ORDER BY m.queue, m.phase, m.priority) AS lowest
          CROSS APPLY (SELECT TOP (1) m.priority
                       FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                       WHERE m.queue = w.name AND m.phase = claimable.phase
                       ORDER BY m.queue DESC, m.phase DESC, m.priority DESC) AS highest
          JOIN (VALUES (3), (2), (1), (0), (-1), (-2), (-3)) AS level (priority) ON level.priority BETWEEN lowest.priority AND highest.priority
          CROSS APPLY (SELECT TOP (1) m.visible_ms
                       FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                       WHERE m.queue = w.name AND m.phase = claimable.phase AND m.priority = level.priority
                       ORDER BY m.queue, m.phase, m.priority, m.visible_ms) AS head
          UNION ALL
          SELECT w.place, w.name, 0, run.next_ms
          FROM @watched AS w
          CROSS APPLY (SELECT TOP (1) next_ms FROM dbo.dueq_schedule WITH (READCOMMITTEDLOCK, READPAST)
                       WHERE queue = w.name ORDER BY queue, next_ms) AS run) AS found
    LEFT JOIN dbo.dueq_setting AS s WITH (READUNCOMMITTED) ON s.queue = found.name
    -- A pause holds back a schedule's runs, and a limit does not.
    CROSS APPLY (SELECT COALESCE(s.paused_until_ms, 0) AS resumes_ms,
                        CASE WHEN found.is_delivery = 1 AND s.limit_count > 0 AND s.window_count >= s.limit_count
                                  AND ABS(@now - s.window_start_ms) < s.limit_per_ms
                             THEN s.window_start_ms + s.limit_per_ms ELSE 0 END AS window_end_ms) AS held;
END;
