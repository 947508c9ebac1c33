-- Public. As dueq_send, with a group, a priority, or p_replace true to give a stored message with this key the new
-- body and due time. Each of the three may be NULL. p_status is 0, -5 if a stored message has this key, or -6 if the
-- message to replace has been leased.
-- Part: queues
CREATE PROCEDURE dueq_send_with(
    p_queue LONGBLOB, p_key LONGBLOB, p_body LONGBLOB, p_delay_ms BIGINT,
    p_group LONGBLOB, p_priority BIGINT, p_replace BOOLEAN, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now, v_due_ms BIGINT;

    CALL dueq_check_writable();
    CALL dueq_check_names(p_queue, IF(p_replace, COALESCE(p_key, ''), p_key));
    CALL dueq_add_wait(p_delay_ms, v_now, v_due_ms);
    IF p_body IS NULL OR LENGTH(p_body) > $(MAX_BODY) THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'body must have 0 to $(MAX_BODY) bytes';
    ELSEIF LENGTH(p_group) NOT BETWEEN 1 AND $(MAX_KEY) OR LOCATE(x'00', p_group) > 0 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'group must have 1 to $(MAX_KEY) bytes, and no zero byte';
    ELSEIF p_priority NOT BETWEEN -$(MAX_PRIORITY) AND $(MAX_PRIORITY) THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'priority must be from -$(MAX_PRIORITY) to $(MAX_PRIORITY)';
    END IF;
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL dueq_send_one(p_queue, p_key, p_body, v_due_ms, v_now, COALESCE(p_priority, 0), p_group, p_replace IS TRUE, p_status);
END
