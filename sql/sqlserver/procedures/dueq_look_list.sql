-- Selects up to max messages of one phase that come after (after_ms, after_id). If lapsed is 1 they
-- are those whose visible time has come, and otherwise the rest. Fields: those five.
-- It makes two seeks for each priority, since one would reread the rows that share a time.
-- It passes over locked rows, so that a caller's open transaction does not stall it.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_list
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @lapsed BIGINT = CAST(JSON_VALUE(@json, '$[0].lapsed') AS BIGINT),
            @after_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].after_ms') AS BIGINT),
            @after_id BIGINT = CAST(JSON_VALUE(@json, '$[0].after_id') AS BIGINT),
            @max BIGINT = CAST(JSON_VALUE(@json, '$[0].max') AS BIGINT);
    DECLARE @phase TINYINT = CAST(JSON_VALUE(@json, '$[0].phase') AS TINYINT);
    DECLARE @now BIGINT = dbo.dueq_now(), @until BIGINT = 9223372036854775807;

    IF @lapsed = 1
        SET @until = @now;
    ELSE IF @after_ms <= @now
        SELECT @after_ms = @now, @after_id = 9223372036854775807;

    SELECT TOP (@max) @now AS now_ms, id, token, phase, visible_ms, due_ms, changed_ms, attempts, body_size, priority,
           CASE WHEN page.phase = $(BEHIND) THEN
               (SELECT TOP (1) head.id FROM dbo.dueq_message AS head WITH (READUNCOMMITTED)
                WHERE head.queue = @queue AND head.group_key = page.group_key AND head.group_key IS NOT NULL
                ORDER BY head.queue, head.group_key, head.id)
           END AS head_id,
           message_key, group_key, reason
    FROM (SELECT same_time.*
          FROM (VALUES (3), (2), (1), (0), (-1), (-2), (-3)) AS level (priority)
          CROSS APPLY (SELECT TOP (@max) id, token, phase, visible_ms, due_ms, changed_ms, attempts, DATALENGTH(body) AS body_size,
                              m.priority, message_key, group_key, reason
                       FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                       WHERE queue = @queue AND phase = @phase AND m.priority = level.priority
                         AND visible_ms = @after_ms AND id > @after_id AND @after_ms <= @until
                       ORDER BY queue, phase, m.priority, visible_ms, id) AS same_time
          UNION ALL
          SELECT later.*
          FROM (VALUES (3), (2), (1), (0), (-1), (-2), (-3)) AS level (priority)
          CROSS APPLY (SELECT TOP (@max) id, token, phase, visible_ms, due_ms, changed_ms, attempts, DATALENGTH(body) AS body_size,
                              m.priority, message_key, group_key, reason
                       FROM dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                       WHERE queue = @queue AND phase = @phase AND m.priority = level.priority
                         AND visible_ms > @after_ms AND visible_ms <= @until
                       ORDER BY queue, phase, m.priority, visible_ms, id) AS later) AS page
    ORDER BY visible_ms, id;
END;
