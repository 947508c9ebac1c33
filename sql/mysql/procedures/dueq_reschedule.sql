-- Public. Makes a message fall due in p_delay_ms, inside the caller's transaction if there is one.
-- p_status is 0, -4 if there is no such message, or -6 if it has been leased.
-- Part: queues
CREATE PROCEDURE dueq_reschedule(p_queue LONGBLOB, p_key LONGBLOB, p_delay_ms BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now, v_due_ms BIGINT;

    CALL dueq_check_writable();
    CALL dueq_check_names(p_queue, COALESCE(p_key, ''));
    CALL dueq_add_wait(p_delay_ms, v_now, v_due_ms);
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL dueq_reschedule_one(p_queue, p_key, v_due_ms, FALSE, FALSE, v_now, p_status);
END
