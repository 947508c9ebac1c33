-- Internal. Does the work of dueq_receive. As dueq_batch_claim does, it finds each candidate without
-- a lock, and then locks it by id.
-- Part: queues
CREATE PROCEDURE dueq_receive_one(
    p_queue VARBINARY($(MAX_NAME)), p_now BIGINT, p_end_ms BIGINT, p_max_attempts BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_after_ms, v_after_id BIGINT DEFAULT -1;
    DECLARE v_id, v_old_token, v_token, v_attempt, v_due_ms, v_size BIGINT;
    DECLARE v_key VARBINARY($(MAX_KEY));
    DECLARE v_body MEDIUMBLOB;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    CALL dueq_new_token(v_token);
    WHILE p_status IS NULL DO
        SET v_id = NULL, v_old_token = NULL;
        SELECT visible_ms, id INTO v_after_ms, v_id
        FROM ((SELECT visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_time)
               WHERE queue = p_queue AND phase = $(WAITING) AND visible_ms BETWEEN v_after_ms AND p_now
                 AND (visible_ms > v_after_ms OR id > v_after_id)
               ORDER BY visible_ms, id LIMIT 1)
              UNION ALL
              (SELECT visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_time)
               WHERE queue = p_queue AND phase = $(LEASED) AND visible_ms BETWEEN v_after_ms AND p_now
                 AND (visible_ms > v_after_ms OR id > v_after_id)
               ORDER BY visible_ms, id LIMIT 1)) AS candidate
        ORDER BY visible_ms, id LIMIT 1;
        SET v_after_id = v_id;

        IF v_id IS NULL THEN
            SET p_status = $(EMPTY);
        ELSE
            SELECT token, attempts + 1, due_ms, message_key, body_size, body
            INTO v_old_token, v_attempt, v_due_ms, v_key, v_size, v_body
            FROM dueq_message
            WHERE id = v_id AND visible_ms = v_after_ms AND phase IN ($(WAITING), $(LEASED))
            FOR UPDATE SKIP LOCKED;
        END IF;

        IF v_old_token IS NOT NULL THEN
            IF v_size > LENGTH(v_body) THEN
                SELECT body INTO v_body FROM dueq_body WHERE id = v_id;
            END IF;
            -- Outside a transaction the lock has ended, so this checks again.
            UPDATE dueq_message
            SET phase = IF(v_attempt < p_max_attempts, $(LEASED), $(LAST)), visible_ms = p_end_ms,
                attempts = v_attempt, token = v_token, changed_ms = p_now
            WHERE id = v_id AND token = v_old_token AND visible_ms = v_after_ms;
            SET p_status = IF(ROW_COUNT() > 0, $(OK), NULL);
        END IF;
    END WHILE;

    SELECT v_id AS id, v_token AS receipt, v_key AS message_key, v_body AS body, v_attempt AS attempt, v_due_ms AS due_unix_ms
    FROM DUAL WHERE p_status = $(OK);
END
