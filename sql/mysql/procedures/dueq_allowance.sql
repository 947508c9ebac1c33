-- Internal. Says when the pause and the limit next allow a delivery, and how many they allow now. That is NULL for any number.
-- It also gives the end of the pause, which holds back a schedule's runs. A limit does not.
-- Part: queues
CREATE PROCEDURE dueq_allowance(
    p_queue VARBINARY($(MAX_NAME)), p_now BIGINT, OUT p_starts_ms BIGINT, OUT p_allowed BIGINT, OUT p_resumes_ms BIGINT)
    READS SQL DATA
BEGIN
    DECLARE v_window_end_ms BIGINT;

    SELECT COALESCE(MAX(paused_until_ms), 0), MAX(window_start_ms + limit_per_ms),
           MAX(IF(limit_count > 0, GREATEST(limit_count - IF(ABS(p_now - window_start_ms) >= limit_per_ms, 0, window_count), 0), NULL))
    INTO p_resumes_ms, v_window_end_ms, p_allowed
    FROM dueq_setting WHERE queue = p_queue;
    SET p_starts_ms = IF(p_allowed = 0, GREATEST(p_resumes_ms, v_window_end_ms), p_resumes_ms);
    SET p_allowed = IF(p_starts_ms > p_now, 0, p_allowed);
END
