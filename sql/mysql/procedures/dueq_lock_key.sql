-- Internal. As dueq_lock_receipt, for the message with this key.
-- Part: queues
CREATE PROCEDURE dueq_lock_key(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), OUT p_id BIGINT, OUT p_token BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    -- MariaDB does not allow NOWAIT in a procedure.
    /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
    SELECT id, token INTO p_id, p_token
    FROM dueq_message FORCE INDEX (dueq_message_by_key)
    WHERE queue = p_queue AND message_key = p_key
    FOR UPDATE /*!80000 NOWAIT */;
END
