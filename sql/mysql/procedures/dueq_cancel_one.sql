-- Internal. Does the work of dueq_cancel.
-- Part: queues
CREATE PROCEDURE dueq_cancel_one(p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id, v_token, v_status BIGINT;

    -- Outside a transaction the lock ends with the look, so the delete checks the token again.
    WHILE p_status IS NULL DO
        CALL dueq_wait_for_key(p_queue, p_key, v_id, v_token);
        IF v_token IS NULL THEN
            SET p_status = $(NOT_FOUND);
        ELSEIF v_token <> 0 THEN
            SET p_status = $(TOO_LATE);
        ELSE
            CALL dueq_remove(v_id, v_token, v_status);
            SET p_status = IF(v_status = $(LEASE_LOST), NULL, $(OK));
        END IF;
    END WHILE;
END
