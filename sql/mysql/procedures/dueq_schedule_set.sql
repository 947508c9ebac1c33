-- Stores a schedule, or only its body if it has this rule and a next time up to latest_ms. Otherwise it answers -6 if
-- next_ms has passed. Fields: name, cron, time_zone, body, next_ms, latest_ms, new_token.
-- Part: queues
CREATE PROCEDURE dueq_schedule_set(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_name VARBINARY($(MAX_NAME)) DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].name_at'), JSON_VALUE(v_items, '$[0].name_size'));
    DECLARE v_cron BLOB DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].cron_at'), JSON_VALUE(v_items, '$[0].cron_size'));
    DECLARE v_zone BLOB DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].time_zone_at'), JSON_VALUE(v_items, '$[0].time_zone_size'));
    DECLARE v_body MEDIUMBLOB DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].body_at'), JSON_VALUE(v_items, '$[0].body_size'));
    DECLARE v_next_ms BIGINT DEFAULT JSON_VALUE(v_items, '$[0].next_ms');
    DECLARE v_token BIGINT DEFAULT JSON_VALUE(v_items, '$[0].new_token');
    DECLARE v_status BIGINT DEFAULT $(OK);
    DECLARE v_now, v_is_same BIGINT;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    CALL dueq_add_queue(p_queue);
    SELECT MAX(cron = v_cron AND time_zone = v_zone AND next_ms <= CAST(JSON_VALUE(v_items, '$[0].latest_ms') AS SIGNED))
    INTO v_is_same FROM dueq_schedule WHERE queue = p_queue AND name = v_name FOR UPDATE;
    -- A run may have been sent while this waited for the lock.
    CALL dueq_now(v_now);
    IF v_is_same THEN
        UPDATE dueq_schedule SET body = v_body WHERE queue = p_queue AND name = v_name;
    ELSEIF v_next_ms <= v_now THEN
        SET v_status = $(TOO_LATE);
    ELSEIF v_is_same IS NULL THEN
        INSERT INTO dueq_schedule (queue, name, cron, time_zone, body, next_ms, token)
        VALUES (p_queue, v_name, v_cron, v_zone, v_body, v_next_ms, v_token);
    ELSE
        -- A run that is due stays due.
        UPDATE dueq_schedule
        SET cron = v_cron, time_zone = v_zone, body = v_body, next_ms = IF(next_ms <= v_now, next_ms, v_next_ms), token = v_token
        WHERE queue = p_queue AND name = v_name;
    END IF;
    CALL dueq_answer(v_status);
    COMMIT;
END
