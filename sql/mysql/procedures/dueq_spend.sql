-- Internal. Counts deliveries against the limit, if it still allows that many.
-- Part: queues
CREATE PROCEDURE dueq_spend(p_queue VARBINARY($(MAX_NAME)), p_now BIGINT, p_count BIGINT, OUT p_is_allowed BOOLEAN)
    MODIFIES SQL DATA
BEGIN
    UPDATE dueq_setting
    SET window_count    = IF(ABS(p_now - window_start_ms) >= limit_per_ms, 0, window_count) + p_count,
        window_start_ms = IF(ABS(p_now - window_start_ms) >= limit_per_ms, p_now, window_start_ms)
    WHERE queue = p_queue
      AND (limit_count = 0 OR IF(ABS(p_now - window_start_ms) >= limit_per_ms, 0, window_count) + p_count <= limit_count);
    SET p_is_allowed = ROW_COUNT() > 0;
END
