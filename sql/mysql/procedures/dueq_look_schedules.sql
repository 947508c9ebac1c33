-- Selects schedules: all of them, or a batch of those that are due. Field: only_due.
-- Part: queues
CREATE PROCEDURE dueq_look_schedules(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_now BIGINT;
    DECLARE v_until_ms, v_max BIGINT DEFAULT 9223372036854775807;

    CALL dueq_now(v_now);
    IF JSON_VALUE(v_items, '$[0].only_due') = '1' THEN
        SET v_until_ms = v_now, v_max = $(MAX_BATCH);
    END IF;
    SELECT v_now AS now_ms, next_ms, token, LENGTH(body) AS body_size, name, cron, time_zone
    FROM dueq_schedule WHERE queue = p_queue AND next_ms <= v_until_ms
    ORDER BY next_ms LIMIT v_max;
END
