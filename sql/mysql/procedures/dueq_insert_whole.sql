-- Internal. Stores a message and its body in one row, under a new id if p_id is NULL. It is one statement,
-- so that a caller whose call is killed has all of the message or none of it.
-- Part: queues
CREATE PROCEDURE dueq_insert_whole(
    INOUT p_id BIGINT, p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT,
    p_priority BIGINT)
    MODIFIES SQL DATA
BEGIN
    INSERT INTO dueq_message (id, queue, priority_rank, visible_ms, due_ms, changed_ms, message_key, body_size, body)
    VALUES (p_id, p_queue, -p_priority, p_due_ms, p_due_ms, p_now, p_key, LENGTH(p_body), p_body);
    SET p_id = COALESCE(p_id, LAST_INSERT_ID());
END
