-- Stores messages. Fields: key (optional), body, delay_ms or due_ms, and was_blocked (optional).
-- Rows are inserted one by one, since INSERT ... SELECT would take the table's AUTO-INC lock.
-- MariaDB quotes each variable that a statement or a CALL names, so in a loop only SET may name p_items or p_data.
-- Part: queues
CREATE PROCEDURE dueq_batch_send(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_place BIGINT DEFAULT 0;
    DECLARE v_width BIGINT DEFAULT (LENGTH(p_items) - 1) DIV p_count;
    DECLARE v_item, v_statuses VARCHAR(2048) CHARACTER SET utf8mb4;
    DECLARE v_now, v_taken, v_due_ms, v_spare_id BIGINT;
    DECLARE v_key VARBINARY($(MAX_KEY));
    DECLARE v_body MEDIUMBLOB;
    DECLARE CONTINUE HANDLER FOR 1062 SET v_taken = 1;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    -- The session remembers the queue of its last commit, which saves a read.
    IF NOT @dueq_listed_queue <=> p_queue THEN
        CALL dueq_add_queue(p_queue);
    END IF;
    WHILE v_place < p_count DO
        SET v_item = SUBSTRING(p_items, v_place * v_width + 2, v_width - 1),
            v_key = SUBSTRING(p_data, JSON_VALUE(v_item, '$.key_at'), JSON_VALUE(v_item, '$.key_size')),
            v_body = SUBSTRING(p_data, JSON_VALUE(v_item, '$.body_at'), JSON_VALUE(v_item, '$.body_size')),
            v_due_ms = COALESCE(CAST(JSON_VALUE(v_item, '$.delay_ms') AS SIGNED) + v_now, CAST(JSON_VALUE(v_item, '$.due_ms') AS SIGNED)),
            v_taken = 0;

        -- It fails at once on a key that is locked. MySQL can refuse to wait only in a SELECT.
        IF v_key IS NOT NULL THEN
            /*!80000 SELECT COUNT(*) INTO v_taken FROM dueq_message FORCE INDEX (dueq_message_by_key)
                     WHERE queue = p_queue AND message_key = v_key FOR UPDATE NOWAIT; */
            IF JSON_VALUE(v_item, '$.was_blocked') THEN
                /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
                CALL dueq_narrow_key_gap(p_queue, v_key, v_spare_id);
            END IF;
        END IF;
        -- A CALL costs as much as a statement, so the usual case has that of dueq_insert written out.
        IF NOT v_taken AND LENGTH(v_body) <= $(SMALL_BODY) THEN
            /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
            INSERT INTO dueq_message (queue, visible_ms, due_ms, changed_ms, message_key, body_size, body)
            VALUES (p_queue, v_due_ms, v_due_ms, v_now, v_key, LENGTH(v_body), v_body);
        ELSEIF NOT v_taken THEN
            /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
            CALL dueq_insert(p_queue, v_key, v_body, v_due_ms, v_now, 0, NULL);
        END IF;
        SET v_statuses = CONCAT_WS(',', v_statuses, IF(v_taken, $(DUPLICATE), $(OK))), v_place = v_place + 1;
    END WHILE;
    CALL dueq_answer(v_statuses);
    COMMIT;
    SET @dueq_listed_queue = p_queue;
END
