-- Internal. Deletes a message and its body, if it still has this token. p_status is 0, -7 if it has not, or 1 if
-- the next message of its group has become the first. It needs no transaction.
-- Part: queues
CREATE PROCEDURE dueq_remove(p_id BIGINT, p_token BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_queue VARBINARY($(MAX_NAME));
    DECLARE v_group VARBINARY($(MAX_KEY));
    DECLARE v_phase BIGINT;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    DELETE FROM dueq_message WHERE id = p_id AND token = p_token AND body_size <= $(SMALL_BODY) AND group_key IS NULL;
    SET p_status = IF(ROW_COUNT() > 0, $(OK), NULL);
    -- Outside a transaction the lock ends with the look, so each change checks again.
    WHILE p_status IS NULL DO
        SET v_phase = NULL;
        SELECT queue, group_key, phase INTO v_queue, v_group, v_phase FROM dueq_message
        WHERE id = p_id AND token = p_token AND phase <> $(NO_MESSAGE) FOR UPDATE;
        IF v_phase IS NULL THEN
            SET p_status = $(LEASE_LOST);
        ELSEIF v_group IS NULL THEN
            -- The join is kept for large bodies, since under REPEATABLE READ it would lock a gap for any other.
            DELETE m, b FROM dueq_message AS m LEFT JOIN dueq_body AS b ON b.id = m.id WHERE m.id = p_id AND m.token = p_token;
            SET p_status = IF(ROW_COUNT() > 0, $(OK), NULL);
        ELSE
            CALL dueq_leave_group(p_id, p_token, v_phase, v_queue, v_group, p_status);
        END IF;
    END WHILE;
END
