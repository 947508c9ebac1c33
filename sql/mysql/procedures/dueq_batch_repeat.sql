-- Replaces messages by new ones with the same key, body, priority and group. Fields: id, token, delay_ms or due_ms, and
-- was_blocked (optional).
-- Part: queues
CREATE PROCEDURE dueq_batch_repeat(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE v_item, v_statuses VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_now, v_id, v_token, v_status, v_spare_id, v_priority BIGINT;
    DECLARE v_key, v_group VARBINARY($(MAX_KEY));
    DECLARE v_body MEDIUMBLOB;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    WHILE v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1);
        CALL dueq_lock_receipt(v_item, v_id, v_token);
        IF v_id IS NOT NULL THEN
            SELECT m.message_key, COALESCE(b.body, m.body), -m.priority_rank, m.group_key INTO v_key, v_body, v_priority, v_group
            FROM dueq_message AS m LEFT JOIN dueq_body AS b ON b.id = m.id AND m.body_size > LENGTH(m.body)
            WHERE m.id = v_id;
            CALL dueq_remove_at_once(v_id, v_token, v_status);
            IF v_key IS NOT NULL AND JSON_VALUE(v_item, '$.was_blocked') THEN
                /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
                CALL dueq_narrow_key_gap(p_queue, v_key, v_spare_id);
            END IF;
            /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
            CALL dueq_insert(
                p_queue, v_key, v_body,
                COALESCE(v_now + CAST(JSON_VALUE(v_item, '$.delay_ms') AS SIGNED), CAST(JSON_VALUE(v_item, '$.due_ms') AS SIGNED)),
                v_now, v_priority, v_group);
        END IF;
        SET v_statuses = CONCAT_WS(',', v_statuses, IF(v_id IS NULL, $(LEASE_LOST), v_status)), v_place = v_place + 1;
    END WHILE;
    CALL dueq_answer(v_statuses);
    COMMIT;
END
