-- Internal. Moves a large body from its message's row to dueq_body. The message is whole at every step, so
-- a failure matters only if it has rolled the caller's transaction back.
-- Part: queues
CREATE PROCEDURE dueq_move_body(p_id BIGINT, p_in_transaction BOOLEAN)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_rows BIGINT;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION
    BEGIN
        SELECT COUNT(*) INTO v_rows FROM dueq_message WHERE id = p_id;
        IF p_in_transaction AND v_rows = 0 THEN
            RESIGNAL;
        END IF;
    END;

    -- The lock keeps a body from being added for a message that has just been removed.
    REPLACE INTO dueq_body (id, body) SELECT id, body FROM dueq_message WHERE id = p_id FOR UPDATE;
    UPDATE dueq_message SET body = '' WHERE id = p_id;
END
