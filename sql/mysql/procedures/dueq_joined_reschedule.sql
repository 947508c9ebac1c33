-- Moves a message in the transaction of a joined store. Fields: key, delay_ms or due_ms, only_later, even_retrying.
-- Part: queues
CREATE PROCEDURE dueq_joined_reschedule(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_key VARBINARY($(MAX_KEY)) DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].key_at'), JSON_VALUE(v_items, '$[0].key_size'));
    DECLARE v_now, v_due_ms, v_status BIGINT;

    CALL dueq_check_library(p_library, p_count);
    CALL dueq_now(v_now);
    SET v_due_ms = COALESCE(v_now + CAST(JSON_VALUE(v_items, '$[0].delay_ms') AS SIGNED), CAST(JSON_VALUE(v_items, '$[0].due_ms') AS SIGNED));
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL dueq_reschedule_one(p_queue, v_key, v_due_ms, JSON_VALUE(v_items, '$[0].only_later'),
                             JSON_VALUE(v_items, '$[0].even_retrying'), v_now, v_status);
    SELECT v_status AS answer;
END
