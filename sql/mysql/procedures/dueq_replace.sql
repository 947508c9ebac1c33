-- Internal. Gives a message a new body and due time, unless it has been leased. p_status is NULL if it is gone.
-- The message is whole at every step, so this needs no transaction.
-- Part: queues
CREATE PROCEDURE dueq_replace(
    p_id BIGINT, p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT, p_in_transaction BOOLEAN, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_token, v_size BIGINT;

    trying: WHILE p_status IS NULL DO
        SELECT MAX(token), MAX(body_size) INTO v_token, v_size FROM dueq_message WHERE id = p_id AND phase <> $(NO_MESSAGE) FOR UPDATE;
        IF NOT v_token <=> 0 THEN
            SET p_status = IF(v_token IS NULL, NULL, $(TOO_LATE));
            LEAVE trying;
        END IF;
        -- Nothing would delete the row of a large body once its message had a small one.
        IF v_size > $(SMALL_BODY) AND LENGTH(p_body) <= $(SMALL_BODY) THEN
            UPDATE dueq_message AS m STRAIGHT_JOIN dueq_body AS b SET m.body = b.body
            WHERE m.id = p_id AND b.id = p_id AND m.token = 0 AND m.body_size > LENGTH(m.body);
            DELETE b FROM dueq_message AS m STRAIGHT_JOIN dueq_body AS b
            WHERE m.id = p_id AND b.id = p_id AND m.token = 0 AND m.body_size = LENGTH(m.body);
        END IF;
        -- changed_ms always changes, since ROW_COUNT() may leave out a row that stays the same.
        UPDATE dueq_message
        SET body = p_body, body_size = LENGTH(p_body), visible_ms = p_due_ms, due_ms = p_due_ms, changed_ms = p_now + (changed_ms = p_now)
        WHERE id = p_id AND token = 0 AND phase <> $(NO_MESSAGE) AND body_size = v_size;
        SET p_status = IF(ROW_COUNT() > 0, $(OK), NULL);
    END WHILE;
    IF p_status = $(OK) AND LENGTH(p_body) > $(SMALL_BODY) THEN
        CALL dueq_move_body(p_id, p_in_transaction);
    ELSEIF v_size > $(SMALL_BODY) AND NOT p_in_transaction THEN
        -- The send of the old body may have been moving it meanwhile.
        DELETE b FROM dueq_message AS m STRAIGHT_JOIN dueq_body AS b WHERE m.id = p_id AND b.id = p_id AND m.body_size <= $(SMALL_BODY);
        SELECT COUNT(*) INTO v_size FROM dueq_message WHERE id = p_id;
        IF v_size = 0 THEN
            DELETE FROM dueq_body WHERE id = p_id;
        END IF;
    END IF;
END
