-- Internal. Moves a large body from its message's row to dueq_body. The message is whole at every step, so
-- a failure matters only if it has rolled the transaction back.
-- Part: queues
CREATE PROCEDURE dueq_move_body(p_id BIGINT, p_in_transaction BOOLEAN)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_is_lost BOOLEAN DEFAULT FALSE;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION
    BEGIN
        -- The savepoint has gone if the transaction has.
        DECLARE CONTINUE HANDLER FOR 1305 SET v_is_lost = TRUE;
        IF p_in_transaction THEN
            RELEASE SAVEPOINT dueq_move_body;
        END IF;
        IF v_is_lost THEN
            RESIGNAL;
        END IF;
    END;

    IF p_in_transaction THEN
        SAVEPOINT dueq_move_body;
    END IF;
    -- Outside a transaction the message may be removed or replaced between any two of these.
    REPLACE INTO dueq_body (id, body)
    SELECT id, body FROM dueq_message WHERE id = p_id AND LENGTH(body) > $(SMALL_BODY) AND phase <> $(NO_MESSAGE) FOR UPDATE;
    UPDATE dueq_message AS m STRAIGHT_JOIN dueq_body AS b SET m.body = '' WHERE m.id = p_id AND b.id = p_id AND m.body = b.body;
    IF p_in_transaction THEN
        RELEASE SAVEPOINT dueq_move_body;
    END IF;
END
