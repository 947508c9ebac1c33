-- Deletes messages whatever their state. Field: key.
-- Part: queues
CREATE PROCEDURE dueq_batch_delete(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE v_item, v_statuses VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_now, v_id, v_token, v_status BIGINT;
    DECLARE v_key VARBINARY($(MAX_KEY));
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    WHILE v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1);
        SET v_key = SUBSTRING(p_data, JSON_VALUE(v_item, '$.key_at'), JSON_VALUE(v_item, '$.key_size'));
        CALL dueq_lock_key(p_queue, v_key, v_id, v_token);
        IF v_id IS NOT NULL THEN
            CALL dueq_remove_at_once(v_id, v_token, v_status);
        END IF;
        SET v_statuses = CONCAT_WS(',', v_statuses, IF(v_id IS NULL, $(NOT_FOUND), v_status)), v_place = v_place + 1;
    END WHILE;
    CALL dueq_answer(v_statuses);
    COMMIT;
END
