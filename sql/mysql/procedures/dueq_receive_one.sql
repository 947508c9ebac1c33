-- Internal. Does the work of dueq_receive. As dueq_batch_claim does, it finds each candidate without
-- a lock, and then locks it by id.
-- Part: queues
CREATE PROCEDURE dueq_receive_one(
    p_queue VARBINARY($(MAX_NAME)), p_now BIGINT, p_end_ms BIGINT, p_max_attempts BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_rank BIGINT DEFAULT -$(MAX_PRIORITY);
    DECLARE v_ms, v_id BIGINT DEFAULT -1;
    DECLARE v_old_token, v_token, v_attempt, v_due_ms, v_size, v_starts_ms, v_allowed, v_resumes_ms, v_is_counted BIGINT;
    DECLARE v_key, v_group VARBINARY($(MAX_KEY));
    DECLARE v_reason VARBINARY($(MAX_REASON));
    DECLARE v_body MEDIUMBLOB;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    CALL dueq_new_token(v_token);
    CALL dueq_allowance(p_queue, p_now, v_starts_ms, v_allowed, v_resumes_ms);
    SET p_status = IF(v_allowed = 0, $(EMPTY), NULL), v_is_counted = v_allowed IS NULL;
    WHILE p_status IS NULL DO
        SET v_old_token = NULL;
        CALL dueq_next_candidate(p_queue, v_rank, v_ms, v_id);
        IF v_id IS NULL THEN
            SET p_status = $(EMPTY);
        ELSEIF v_ms > p_now THEN
            SET v_rank = v_rank + 1, v_ms = -1;
        ELSE
            SELECT token, attempts + 1 INTO v_old_token, v_attempt FROM dueq_message
            WHERE id = v_id AND visible_ms = v_ms AND phase IN ($(WAITING), $(LEASED))
            FOR UPDATE SKIP LOCKED;
        END IF;

        -- The delivery is counted first, so that a call that is killed cannot pass the limit.
        IF v_old_token IS NOT NULL AND NOT v_is_counted THEN
            CALL dueq_spend(p_queue, 1, v_starts_ms, v_is_counted);
            SET p_status = IF(v_is_counted, NULL, $(EMPTY)), p_end_ms = p_end_ms - p_now + v_starts_ms, p_now = v_starts_ms;
        END IF;
        IF v_old_token IS NOT NULL AND v_is_counted THEN
            -- Outside a transaction the lock has ended, so this checks again. Until it, the body could be replaced.
            UPDATE dueq_message
            SET phase = IF(v_attempt < p_max_attempts, $(LEASED), $(LAST)), visible_ms = p_end_ms,
                attempts = v_attempt, token = v_token, changed_ms = p_now
            WHERE id = v_id AND token = v_old_token AND visible_ms = v_ms AND phase IN ($(WAITING), $(LEASED));
            SET v_body = NULL;
            SELECT due_ms, message_key, group_key, reason, body_size, body INTO v_due_ms, v_key, v_group, v_reason, v_size, v_body
            FROM dueq_message WHERE id = v_id AND token = v_token;
            IF v_size > LENGTH(v_body) THEN
                SET v_body = NULL;
                SELECT body INTO v_body FROM dueq_body WHERE id = v_id FOR UPDATE;
            END IF;
            SET p_status = IF(v_body IS NULL, NULL, $(OK));
        END IF;
    END WHILE;

    SELECT v_id AS id, v_token AS receipt, v_key AS message_key, v_body AS body, v_attempt AS attempt, v_due_ms AS due_unix_ms,
           v_group AS group_key, -v_rank AS priority, v_reason AS reason
    FROM DUAL WHERE p_status = $(OK);
END
