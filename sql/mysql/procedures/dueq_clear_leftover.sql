-- Internal. Deletes one row that is no message, and that a killed call has left. A receiver calls this when it is idle.
-- It leaves the row of a send that may still be going on.
-- Part: queues
CREATE PROCEDURE dueq_clear_leftover(p_queue VARBINARY($(MAX_NAME)), p_now BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_seen_id, v_id BIGINT;
    DECLARE v_group VARBINARY($(MAX_KEY));
    -- What is locked can wait for the next time.
    DECLARE EXIT HANDLER FOR 1205, 3572 BEGIN END;

    SELECT MIN(id) INTO v_seen_id FROM dueq_message FORCE INDEX (dueq_message_by_priority)
    WHERE queue IN ('', p_queue) AND phase = $(NO_MESSAGE) AND visible_ms < p_now - 60000;
    IF v_seen_id IS NOT NULL THEN
        SELECT MAX(id), MAX(group_key) INTO v_id, v_group FROM dueq_message
        WHERE id = v_seen_id AND phase = $(NO_MESSAGE) FOR UPDATE SKIP LOCKED;
    END IF;
    IF v_id IS NOT NULL THEN
        /*!80000 SELECT COUNT(*) INTO v_seen_id FROM dueq_group
                 WHERE queue = p_queue AND group_key = v_group AND message_id = $(GROUP_ROW) FOR UPDATE NOWAIT; */
        /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
        CALL dueq_discard(v_id, p_queue, v_group, TRUE);
    END IF;
END
