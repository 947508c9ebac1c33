-- Sends a schedule's run and moves it on, if it still has the token. Fields: name, token, key, next_ms, new_token.
-- Part: queues
CREATE PROCEDURE dueq_schedule_run(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_name VARBINARY($(MAX_NAME)) DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].name_at'), JSON_VALUE(v_items, '$[0].name_size'));
    DECLARE v_key VARBINARY($(MAX_KEY)) DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].key_at'), JSON_VALUE(v_items, '$[0].key_size'));
    DECLARE v_now, v_due_ms, v_id, v_token BIGINT;
    DECLARE v_body MEDIUMBLOB;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    SELECT next_ms, body INTO v_due_ms, v_body FROM dueq_schedule
    WHERE queue = p_queue AND name = v_name AND token = CAST(JSON_VALUE(v_items, '$[0].token') AS SIGNED) FOR UPDATE;
    IF v_due_ms IS NOT NULL THEN
        UPDATE dueq_schedule
        SET next_ms = CAST(JSON_VALUE(v_items, '$[0].next_ms') AS SIGNED), token = CAST(JSON_VALUE(v_items, '$[0].new_token') AS SIGNED)
        WHERE queue = p_queue AND name = v_name;
        CALL dueq_lock_key(p_queue, v_key, v_id, v_token);
        IF v_id IS NULL THEN
            CALL dueq_insert(p_queue, v_key, v_body, v_due_ms, v_now, 0, NULL);
        END IF;
    END IF;
    CALL dueq_answer(IF(v_due_ms IS NULL, $(LEASE_LOST), $(OK)));
    COMMIT;
END
