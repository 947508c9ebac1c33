-- Public. Makes a message ready that is delayed or waiting to come again, inside the caller's transaction if there is one.
-- p_status is 0, -4 if there is no such message, or -6 if it is leased or dead.
-- Part: queues
CREATE PROCEDURE dueq_retry_now(p_queue LONGBLOB, p_key LONGBLOB, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now BIGINT;

    CALL dueq_check_writable();
    CALL dueq_check_names(p_queue, COALESCE(p_key, ''));
    CALL dueq_now(v_now);
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL dueq_reschedule_one(p_queue, p_key, v_now, FALSE, TRUE, v_now, p_status);
END
