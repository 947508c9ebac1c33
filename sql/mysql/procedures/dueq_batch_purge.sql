-- Deletes messages that are still as a list showed them. Fields: id, token, changed_ms, lapsed.
-- Part: queues
CREATE PROCEDURE dueq_batch_purge(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE v_item, v_statuses VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_now, v_id, v_token, v_status BIGINT;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    WHILE v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1);
        CALL dueq_lock_receipt(v_item, v_id, v_token);
        SELECT MAX(id) INTO v_id FROM dueq_message
        WHERE id = v_id AND changed_ms = CAST(JSON_VALUE(v_item, '$.changed_ms') AS SIGNED)
          AND (visible_ms <= v_now) = CAST(JSON_VALUE(v_item, '$.lapsed') AS SIGNED);
        IF v_id IS NOT NULL THEN
            CALL dueq_remove_at_once(v_id, v_token, v_status);
        END IF;
        SET v_statuses = CONCAT_WS(',', v_statuses, IF(v_id IS NULL, $(LEASE_LOST), v_status)), v_place = v_place + 1;
    END WHILE;
    CALL dueq_answer(v_statuses);
    COMMIT;
END
