-- Internal. Locks the message with this key, and gives NULLs if there is none. It waits for any other
-- transaction that has the message. Inside a transaction a free key stays locked too.
-- Part: queues
CREATE PROCEDURE dueq_wait_for_key(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), OUT p_id BIGINT, OUT p_token BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_reads_lock, v_in_transaction, v_is_free BOOLEAN DEFAULT FALSE;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    CALL dueq_reads_lock(v_reads_lock);
    IF NOT v_reads_lock THEN
        CALL dueq_lock_seen_key(p_queue, p_key, p_id, p_token);
    END IF;
    IF p_id IS NULL THEN
        CALL dueq_in_transaction(v_in_transaction);
    END IF;
    IF v_in_transaction THEN
        CALL dueq_try_key(p_queue, p_key, v_is_free);
    END IF;
    IF p_id IS NULL AND NOT v_is_free THEN
        SELECT id, token INTO p_id, p_token
        FROM dueq_message FORCE INDEX (dueq_message_by_key)
        WHERE queue = p_queue AND message_key = p_key
        FOR UPDATE;
    END IF;
END
