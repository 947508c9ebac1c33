-- Internal. Locks the message that the caller's snapshot has under this key, and gives NULLs if there is none
-- or it has gone. It locks by id, since a lock by key could deadlock with an ack.
-- Part: queues
CREATE PROCEDURE dueq_lock_seen_key(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), OUT p_id BIGINT, OUT p_token BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id BIGINT;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    SELECT MAX(id) INTO v_id FROM dueq_message WHERE queue = p_queue AND message_key = p_key;
    IF v_id IS NOT NULL THEN
        SELECT id, token INTO p_id, p_token FROM dueq_message WHERE id = v_id AND phase <> $(NO_MESSAGE) FOR UPDATE;
    END IF;
END
