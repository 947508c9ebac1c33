-- Deletes messages that have been handled. Fields: id, token.
-- Part: queues
CREATE PROCEDURE dueq_batch_ack(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items MEDIUMTEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_item VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_statuses VARCHAR(2048) CHARACTER SET ascii;
    DECLARE v_now, v_id, v_token, v_status, v_is_plain BIGINT;
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    -- One statement does those that have a small body and no group. For one of them, JSON_TABLE is slower.
    IF p_count = 1 THEN
        SET v_id = JSON_VALUE(v_items, '$[0].id'), v_token = JSON_VALUE(v_items, '$[0].token');
        -- MySQL can refuse to wait only in a SELECT.
        /*!80000 SELECT COUNT(*) INTO v_status FROM dueq_message WHERE id = v_id AND token = v_token FOR UPDATE NOWAIT; */
        /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
        DELETE FROM dueq_message WHERE id = v_id AND token = v_token AND body_size <= $(SMALL_BODY) AND group_key IS NULL;
        SET v_is_plain = ROW_COUNT() > 0, v_statuses = $(OK);
    ELSE
        -- It fails at once on a row that is locked, as dueq_lock_receipt does.
        /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
        SELECT GROUP_CONCAT(IF(m.id IS NULL, $(LEASE_LOST), $(OK)) ORDER BY item.place),
               COUNT(m.group_key) = 0 AND COALESCE(MAX(m.body_size), 0) <= $(SMALL_BODY) INTO v_statuses, v_is_plain
        FROM JSON_TABLE(v_items, '$[*]' COLUMNS (place FOR ORDINALITY, id BIGINT PATH '$.id', token BIGINT PATH '$.token')) AS item
        LEFT JOIN dueq_message AS m FORCE INDEX (PRIMARY) ON m.id = item.id AND m.token = item.token
        FOR UPDATE /*!80000 OF m NOWAIT */;
        IF v_is_plain THEN
            DELETE m FROM JSON_TABLE(v_items, '$[*]' COLUMNS (id BIGINT PATH '$.id', token BIGINT PATH '$.token')) AS item
            STRAIGHT_JOIN dueq_message AS m FORCE INDEX (PRIMARY) ON m.id = item.id AND m.token = item.token;
        END IF;
    END IF;

    WHILE NOT v_is_plain AND v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1);
        CALL dueq_lock_receipt(v_item, v_id, v_token);
        CALL dueq_remove_at_once(v_id, v_token, v_status);
        SET v_statuses = CONCAT_WS(',', IF(v_place > 0, v_statuses, NULL), v_status), v_place = v_place + 1;
    END WHILE;
    CALL dueq_answer(v_statuses);
    COMMIT;
END
