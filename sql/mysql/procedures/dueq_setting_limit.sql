-- The library's way to dueq_limit. Fields: count, per_ms.
-- Part: queues
CREATE PROCEDURE dueq_setting_limit(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_now, v_status BIGINT;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    CALL dueq_limit(p_queue, JSON_VALUE(v_items, '$[0].count'), JSON_VALUE(v_items, '$[0].per_ms'), v_status);
    CALL dueq_answer(v_status);
    COMMIT;
END
