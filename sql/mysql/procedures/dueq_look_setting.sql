-- Selects the time, the end of the pause, and the limit.
-- Part: queues
CREATE PROCEDURE dueq_look_setting(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_now BIGINT;

    CALL dueq_now(v_now);
    SELECT v_now AS now_ms, MAX(paused_until_ms) AS paused_until_ms, MAX(limit_count) AS limit_count, MAX(limit_per_ms) AS limit_per_ms
    FROM dueq_setting WHERE queue = p_queue;
END
