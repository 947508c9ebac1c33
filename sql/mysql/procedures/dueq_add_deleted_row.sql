-- Internal. Adds a row and deletes it. InnoDB keeps its index entries until the caller's transaction has
-- ended, and a lock on a gap stops at them. The row takes a new id if p_id is NULL.
-- Part: queues
CREATE PROCEDURE dueq_add_deleted_row(p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_MADE_UP_KEY)), INOUT p_id BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_callers_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();

    INSERT INTO dueq_message (id, queue, phase, visible_ms, due_ms, message_key, body_size, body)
    VALUES (p_id, p_queue, $(NO_MESSAGE), 0, 0, p_key, 0, '');
    SET p_id = COALESCE(p_id, LAST_INSERT_ID());
    DELETE FROM dueq_message WHERE id = p_id;
    DO LAST_INSERT_ID(v_callers_id);
END
