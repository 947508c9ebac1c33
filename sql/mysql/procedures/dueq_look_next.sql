-- Selects the place of a queue and the milliseconds until a claim would find something there, for each of its
-- phases that has messages, and for its schedules. Field: queue.
-- It fails on a read-only server, so that a waiting receiver leaves a primary that has been demoted.
-- A GROUP BY on the messages would be shorter, but it reads them all whenever the statistics mislead the optimizer.
-- Part: queues
CREATE PROCEDURE dueq_look_next(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_now BIGINT DEFAULT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000;

    IF CAST(@@read_only AS BINARY) NOT IN ('0', 'OFF') THEN
        CALL dueq_check_writable();
    END IF;
    SELECT w.place - 1 AS place,
           GREATEST(
               CASE WHEN k.phase IS NULL
                    THEN (SELECT next_ms FROM dueq_schedule FORCE INDEX (dueq_schedule_by_time)
                          WHERE queue = w.name ORDER BY queue, next_ms LIMIT 1)
                    -- Most queues have one priority, which saves a seek for each.
                    WHEN (SELECT priority_rank FROM dueq_message FORCE INDEX (dueq_message_by_priority)
                          WHERE queue = w.name AND phase = k.phase ORDER BY queue, phase, priority_rank LIMIT 1)
                       = (SELECT priority_rank FROM dueq_message FORCE INDEX (dueq_message_by_priority)
                          WHERE queue = w.name AND phase = k.phase ORDER BY queue DESC, phase DESC, priority_rank DESC LIMIT 1)
                    THEN (SELECT visible_ms FROM dueq_message FORCE INDEX (dueq_message_by_priority)
                          WHERE queue = w.name AND phase = k.phase ORDER BY queue, phase, priority_rank, visible_ms LIMIT 1)
                    ELSE (SELECT MIN((SELECT visible_ms FROM dueq_message FORCE INDEX (dueq_message_by_priority)
                                      WHERE queue = w.name AND phase = k.phase AND priority_rank = ranks.number
                                      ORDER BY queue, phase, priority_rank, visible_ms LIMIT 1))
                          FROM (SELECT -3 AS number UNION ALL SELECT -2 UNION ALL SELECT -1 UNION ALL SELECT 0
                                UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3) AS ranks)
               END,
               -- A pause holds back a schedule's runs, and a limit does not.
               COALESCE((SELECT GREATEST(paused_until_ms,
                                         IF(k.phase IS NOT NULL AND limit_count > 0 AND window_count >= limit_count
                                            AND ABS(v_now - window_start_ms) < limit_per_ms, window_start_ms + limit_per_ms, 0))
                         FROM dueq_setting WHERE queue = w.name), 0)
           ) - v_now AS wait_ms
    FROM (SELECT place, SUBSTRING(p_data, name_at, name_size) AS name
          FROM JSON_TABLE(CONVERT(p_items USING utf8mb4), '$[*]' COLUMNS (
              place FOR ORDINALITY, name_at INT PATH '$.queue_at', name_size INT PATH '$.queue_size')) AS item) AS w
    CROSS JOIN (SELECT $(WAITING) AS phase UNION ALL SELECT $(LEASED) UNION ALL SELECT NULL) AS k
    WHERE IF(k.phase IS NULL,
             (SELECT 1 FROM dueq_schedule FORCE INDEX (dueq_schedule_by_time) WHERE queue = w.name LIMIT 1),
             (SELECT 1 FROM dueq_message FORCE INDEX (dueq_message_by_priority) WHERE queue = w.name AND phase = k.phase LIMIT 1));
END
