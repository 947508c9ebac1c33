-- Ends deliveries and keeps their messages. Fields: id, token, new_token, phase, delay_ms, attempts, reason (optional).
-- Part: queues
CREATE PROCEDURE dueq_batch_end(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE v_item, v_statuses VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_now, v_id, v_token BIGINT;
    DECLARE v_reason VARBINARY($(MAX_REASON));
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    WHILE v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1),
            v_reason = SUBSTRING(p_data, JSON_VALUE(v_item, '$.reason_at'), JSON_VALUE(v_item, '$.reason_size'));
        CALL dueq_lock_receipt(v_item, v_id, v_token);
        UPDATE dueq_message
        SET token      = CAST(JSON_VALUE(v_item, '$.new_token') AS SIGNED),
            changed_ms = v_now,
            phase      = CAST(JSON_VALUE(v_item, '$.phase') AS SIGNED),
            visible_ms = CAST(JSON_VALUE(v_item, '$.delay_ms') AS SIGNED) + v_now,
            attempts   = CAST(JSON_VALUE(v_item, '$.attempts') AS SIGNED),
            reason     = v_reason
        WHERE id = v_id;
        SET v_statuses = CONCAT_WS(',', v_statuses, IF(v_id IS NULL, $(LEASE_LOST), $(OK))), v_place = v_place + 1;
    END WHILE;
    CALL dueq_answer(v_statuses);
    COMMIT;
END
