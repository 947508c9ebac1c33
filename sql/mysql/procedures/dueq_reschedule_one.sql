-- Internal. Does the work of dueq_reschedule and dueq_retry_now.
-- Part: queues
CREATE PROCEDURE dueq_reschedule_one(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_due_ms BIGINT, p_only_later BOOLEAN, p_even_retrying BOOLEAN,
    p_now BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id, v_token BIGINT;

    CALL dueq_wait_for_key(p_queue, p_key, v_id, v_token);
    CALL dueq_move(v_id, p_due_ms, p_only_later, p_even_retrying, p_now, p_status);
END
