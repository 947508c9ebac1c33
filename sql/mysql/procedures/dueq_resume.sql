-- Public. Ends a pause, if there is one. p_status is 0.
-- Part: queues
CREATE PROCEDURE dueq_resume(p_queue LONGBLOB, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    CALL dueq_check_writable();
    CALL dueq_check_names(p_queue, NULL);
    CALL dueq_set_pause(p_queue, 0);
    SET p_status = $(OK);
END
