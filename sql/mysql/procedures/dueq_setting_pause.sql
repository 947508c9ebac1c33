-- Pauses a queue until a time. Field: delay_ms or due_ms.
-- Part: queues
CREATE PROCEDURE dueq_setting_pause(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_now BIGINT;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    CALL dueq_set_pause(p_queue, COALESCE(v_now + CAST(JSON_VALUE(v_items, '$[0].delay_ms') AS SIGNED),
                                          CAST(JSON_VALUE(v_items, '$[0].due_ms') AS SIGNED)));
    CALL dueq_answer($(OK));
    COMMIT;
END
