-- Internal. As dueq_insert_whole, for a caller that has no transaction. It begins none, since a call that is
-- killed could leave it open, and the caller's later writes would then never commit.
-- Part: queues
CREATE PROCEDURE dueq_insert_alone(
    OUT p_id BIGINT, p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT,
    p_priority BIGINT)
    MODIFIES SQL DATA
BEGIN
    -- Narrowing takes four commits here, so it is done only if MariaDB meets the lock of the next key.
    /*M! DECLARE EXIT HANDLER FOR 1205
    BEGIN
        CALL dueq_narrow_key_gap(p_queue, p_key, p_id);
        CALL dueq_insert_whole(p_id, p_queue, p_key, p_body, p_due_ms, p_now, p_priority);
    END;
    SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
    CALL dueq_insert_whole(p_id, p_queue, p_key, p_body, p_due_ms, p_now, p_priority);
END
