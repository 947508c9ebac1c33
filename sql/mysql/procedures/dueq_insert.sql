-- Internal. Stores a message in one of the library's transactions.
-- Part: queues
CREATE PROCEDURE dueq_insert(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT)
    MODIFIES SQL DATA
BEGIN
    INSERT INTO dueq_message (queue, visible_ms, due_ms, changed_ms, message_key, body_size, body)
    VALUES (p_queue, p_due_ms, p_due_ms, p_now, p_key, LENGTH(p_body), IF(LENGTH(p_body) > $(SMALL_BODY), '', p_body));
    IF LENGTH(p_body) > $(SMALL_BODY) THEN
        -- A TRUNCATE of dueq_message leaves its bodies behind, and starts the ids again.
        REPLACE INTO dueq_body (id, body) VALUES (LAST_INSERT_ID(), p_body);
    END IF;
END
