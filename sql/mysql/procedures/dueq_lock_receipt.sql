-- Internal. Locks the message with the item's id and token, and gives NULLs if there is none. It fails
-- at once on a row that is locked, so that one message never holds up the rest of a batch.
-- Part: queues
CREATE PROCEDURE dueq_lock_receipt(
    p_item VARCHAR(2048) CHARACTER SET utf8mb4, OUT p_id BIGINT, OUT p_token BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id BIGINT DEFAULT JSON_VALUE(p_item, '$.id');
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    SET p_token = JSON_VALUE(p_item, '$.token');
    -- MariaDB does not allow NOWAIT in a procedure.
    /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
    SELECT id INTO p_id FROM dueq_message
    WHERE id = v_id AND token = p_token
    FOR UPDATE /*!80000 NOWAIT */;
END
