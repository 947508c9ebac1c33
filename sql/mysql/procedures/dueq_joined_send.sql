-- Stores messages in the transaction of a joined store: all of them, or none.
-- Fields: key (optional), body, delay_ms or due_ms, and optionally group, priority and replaces.
-- Part: queues
CREATE PROCEDURE dueq_joined_send(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE v_item, v_statuses VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_now, v_due_ms, v_status BIGINT;
    DECLARE v_key, v_group VARBINARY($(MAX_KEY));
    DECLARE v_body MEDIUMBLOB;
    -- It stays NULL for one message, which is atomic by itself.
    DECLARE v_in_transaction BOOLEAN;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION
    BEGIN
        -- A deadlock has taken the savepoint with it.
        DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
        IF v_in_transaction THEN
            ROLLBACK TO SAVEPOINT dueq_joined_send;
        ELSEIF NOT v_in_transaction THEN
            ROLLBACK AND NO CHAIN NO RELEASE;
        END IF;
        RESIGNAL;
    END;

    CALL dueq_check_library(p_library, p_count);
    CALL dueq_now(v_now);
    IF p_count > 1 THEN
        CALL dueq_in_transaction(v_in_transaction);
        IF v_in_transaction THEN
            SAVEPOINT dueq_joined_send;
        ELSE
            -- A call that is killed runs no handler. The library then reads this, and rolls back.
            SET @dueq_has_begun = TRUE;
            START TRANSACTION;
        END IF;
    END IF;

    WHILE v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1),
            v_key = SUBSTRING(p_data, JSON_VALUE(v_item, '$.key_at'), JSON_VALUE(v_item, '$.key_size')),
            v_group = SUBSTRING(p_data, JSON_VALUE(v_item, '$.group_at'), JSON_VALUE(v_item, '$.group_size')),
            v_body = SUBSTRING(p_data, JSON_VALUE(v_item, '$.body_at'), JSON_VALUE(v_item, '$.body_size')),
            v_due_ms = COALESCE(CAST(JSON_VALUE(v_item, '$.delay_ms') AS SIGNED) + v_now, CAST(JSON_VALUE(v_item, '$.due_ms') AS SIGNED));
        -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
        /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        CALL dueq_send_one(p_queue, v_key, v_body, v_due_ms, v_now, COALESCE(JSON_VALUE(v_item, '$.priority'), 0), v_group,
                           JSON_VALUE(v_item, '$.replaces') <=> '1', v_status);
        SET v_statuses = CONCAT_WS(',', v_statuses, v_status), v_place = v_place + 1;
    END WHILE;

    SELECT v_statuses AS answer;
    IF v_in_transaction THEN
        RELEASE SAVEPOINT dueq_joined_send;
    ELSEIF NOT v_in_transaction THEN
        COMMIT AND NO CHAIN NO RELEASE;
        SET @dueq_has_begun = NULL;
    END IF;
END
