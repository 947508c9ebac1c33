-- Deletes a schedule, and its runs that were never leased. After a whole batch of those it stops, and answers -6.
-- Fields: name, and key and past_key, between which the keys of its runs lie.
-- Part: queues
CREATE PROCEDURE dueq_schedule_remove(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_name VARBINARY($(MAX_NAME)) DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].name_at'), JSON_VALUE(v_items, '$[0].name_size'));
    DECLARE v_key VARBINARY($(MAX_KEY)) DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].key_at'), JSON_VALUE(v_items, '$[0].key_size'));
    DECLARE v_past_key VARBINARY($(MAX_KEY)) DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].past_key_at'), JSON_VALUE(v_items, '$[0].past_key_size'));
    DECLARE v_now, v_is_stored, v_id, v_status BIGINT;
    DECLARE v_removed BIGINT DEFAULT 0;
    DECLARE v_after VARBINARY($(MAX_KEY)) DEFAULT v_key;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    -- No run can be sent while this lock is held.
    SELECT COUNT(*) INTO v_is_stored FROM dueq_schedule WHERE queue = p_queue AND name = v_name FOR UPDATE;
    REPEAT
        SET v_id = NULL;
        SELECT id, message_key INTO v_id, v_after FROM dueq_message FORCE INDEX (dueq_message_by_key)
        WHERE queue = p_queue AND message_key > v_after AND message_key < v_past_key
          AND LENGTH(message_key) = LENGTH(v_key) + $(RUN_TIME_SIZE) AND token = 0 AND group_key IS NULL
        ORDER BY message_key LIMIT 1;
        IF v_id IS NOT NULL THEN
            CALL dueq_remove(v_id, 0, v_status);
            SET v_removed = v_removed + 1;
        END IF;
    UNTIL v_id IS NULL OR v_removed = $(MAX_BATCH) END REPEAT;
    IF v_id IS NULL THEN
        DELETE FROM dueq_schedule WHERE queue = p_queue AND name = v_name;
    END IF;
    CALL dueq_answer(IF(v_id IS NOT NULL, $(TOO_LATE), IF(v_is_stored, $(OK), $(NOT_FOUND))));
    COMMIT;
END
