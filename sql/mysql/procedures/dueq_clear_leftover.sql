-- Internal. Deletes one row that a killed dueq_add_deleted_row has left. A receiver calls this when it is idle.
-- Part: queues
CREATE PROCEDURE dueq_clear_leftover(p_queue VARBINARY($(MAX_NAME)))
    MODIFIES SQL DATA
BEGIN
    DECLARE v_seen_id, v_id BIGINT;

    SELECT MIN(id) INTO v_seen_id FROM dueq_message FORCE INDEX (dueq_message_by_time)
    WHERE queue IN ('', p_queue) AND phase = $(NO_MESSAGE);
    IF v_seen_id IS NOT NULL THEN
        SELECT MAX(id) INTO v_id FROM dueq_message WHERE id = v_seen_id AND phase = $(NO_MESSAGE) FOR UPDATE SKIP LOCKED;
        DELETE FROM dueq_message WHERE id = v_id;
    END IF;
END
