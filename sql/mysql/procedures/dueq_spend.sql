-- Internal. Counts deliveries against the limit, if it and the pause still allow that many. It gives the time at which it did.
-- Part: queues
CREATE PROCEDURE dueq_spend(p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, OUT p_now BIGINT, OUT p_is_allowed BOOLEAN)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_start_ms BIGINT;

    WHILE p_is_allowed IS NULL DO
        -- The clock is read after any wait, and after the window. An older reading would seem to be in another one.
        SELECT MAX(window_start_ms) INTO v_start_ms FROM dueq_setting WHERE queue = p_queue FOR UPDATE;
        CALL dueq_now(p_now);
        UPDATE dueq_setting
        SET window_count    = IF(ABS(p_now - v_start_ms) >= limit_per_ms, 0, window_count) + p_count,
            window_start_ms = IF(ABS(p_now - v_start_ms) >= limit_per_ms, p_now, v_start_ms)
        WHERE queue = p_queue AND window_start_ms = v_start_ms AND paused_until_ms <= p_now
          AND (limit_count = 0 OR ABS(p_now - v_start_ms) >= limit_per_ms OR window_count + p_count <= limit_count);
        IF ROW_COUNT() > 0 THEN
            SET p_is_allowed = TRUE;
        ELSE
            SELECT IF(COUNT(*) = 0, FALSE, NULL) INTO p_is_allowed FROM dueq_setting
            WHERE queue = p_queue AND window_start_ms <> v_start_ms FOR UPDATE;
        END IF;
    END WHILE;
END
