-- Public. Stores a message that falls due in p_delay_ms, inside the caller's transaction if there is
-- one. p_key may be NULL. p_status is 0, or -5 if a stored message has this key.
-- Part: queues
CREATE PROCEDURE dueq_send(p_queue LONGBLOB, p_key LONGBLOB, p_body LONGBLOB, p_delay_ms BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    CALL dueq_send_with(p_queue, p_key, p_body, p_delay_ms, NULL, 0, FALSE, p_status);
END
