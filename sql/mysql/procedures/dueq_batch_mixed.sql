-- Sends, cancels and reschedules, one by one, so two items may have one key. Each has the fields of its verb's own
-- procedure. A cancel also has cancels, and a reschedule has reschedules. A send may have group, priority and replaces.
-- Part: queues
CREATE PROCEDURE dueq_batch_mixed(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE v_item, v_statuses VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_now, v_due_ms, v_id, v_token, v_status BIGINT;
    DECLARE v_has_sent BOOLEAN DEFAULT FALSE;
    DECLARE v_key, v_group VARBINARY($(MAX_KEY));
    DECLARE v_body MEDIUMBLOB;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    WHILE v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1),
            v_key = SUBSTRING(p_data, JSON_VALUE(v_item, '$.key_at'), JSON_VALUE(v_item, '$.key_size')),
            v_group = SUBSTRING(p_data, JSON_VALUE(v_item, '$.group_at'), JSON_VALUE(v_item, '$.group_size')),
            v_body = SUBSTRING(p_data, JSON_VALUE(v_item, '$.body_at'), JSON_VALUE(v_item, '$.body_size')),
            v_due_ms = COALESCE(CAST(JSON_VALUE(v_item, '$.delay_ms') AS SIGNED) + v_now, CAST(JSON_VALUE(v_item, '$.due_ms') AS SIGNED)),
            v_id = NULL, v_status = $(OK);
        IF v_key IS NOT NULL THEN
            CALL dueq_lock_key(p_queue, v_key, v_id, v_token);
        END IF;

        IF JSON_VALUE(v_item, '$.cancels') THEN
            SET v_status = IF(v_id IS NULL, $(NOT_FOUND), $(TOO_LATE));
            IF v_id IS NOT NULL AND v_token = 0 THEN
                CALL dueq_remove_at_once(v_id, v_token, v_status);
            END IF;
        ELSEIF JSON_VALUE(v_item, '$.reschedules') THEN
            CALL dueq_move(v_id, v_due_ms, JSON_VALUE(v_item, '$.only_later'), JSON_VALUE(v_item, '$.even_retrying'), v_now, v_status);
        ELSEIF v_id IS NOT NULL AND JSON_VALUE(v_item, '$.replaces') <=> '1' THEN
            CALL dueq_replace(v_id, v_body, v_due_ms, v_now, TRUE, v_status);
        ELSEIF v_id IS NOT NULL THEN
            SET v_status = $(DUPLICATE);
        ELSE
            IF NOT v_has_sent THEN
                CALL dueq_add_queue(p_queue);
                SET v_has_sent = TRUE;
            END IF;
            IF v_key IS NOT NULL AND JSON_VALUE(v_item, '$.was_blocked') THEN
                /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
                CALL dueq_narrow_key_gap(p_queue, v_key, v_id);
            END IF;
            /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
            CALL dueq_insert(p_queue, v_key, v_body, v_due_ms, v_now, COALESCE(JSON_VALUE(v_item, '$.priority'), 0), v_group);
        END IF;
        SET v_statuses = CONCAT_WS(',', v_statuses, v_status), v_place = v_place + 1;
    END WHILE;
    CALL dueq_answer(v_statuses);
    COMMIT;
END
