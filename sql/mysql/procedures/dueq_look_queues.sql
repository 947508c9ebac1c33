-- Selects the name of every queue that has been sent to. A name may repeat.
-- Part: queues
CREATE PROCEDURE dueq_look_queues(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_queue VARBINARY($(MAX_NAME)) DEFAULT '';
    DECLARE v_after VARBINARY($(MAX_NAME));
    DECLARE v_names LONGTEXT CHARACTER SET utf8mb4;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    -- A send in a SERIALIZABLE transaction lists no queue, so this also seeks from one queue's messages to the next's.
    WHILE v_queue IS NOT NULL DO
        SET v_after = v_queue, v_queue = NULL;
        SELECT queue INTO v_queue FROM dueq_message FORCE INDEX (dueq_message_by_priority)
        WHERE queue > v_after AND phase <> $(NO_MESSAGE) ORDER BY queue LIMIT 1;
        SET v_names = CONCAT_WS(',', v_names, CONCAT('"', HEX(v_queue), '"'));
    END WHILE;
    SELECT name FROM dueq_queue
    UNION ALL
    SELECT UNHEX(used.name) FROM JSON_TABLE(CONCAT('[', v_names, ']'), '$[*]' COLUMNS (name VARCHAR(256) PATH '$')) AS used;
END
