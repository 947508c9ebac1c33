-- Public. Stops deliveries for p_duration_ms, or if that is NULL until dueq_resume. p_status is 0.
-- Part: queues
CREATE PROCEDURE dueq_pause(p_queue LONGBLOB, p_duration_ms BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now BIGINT;
    DECLARE v_until_ms BIGINT DEFAULT $(LATEST_MS);

    CALL dueq_check_writable();
    CALL dueq_check_names(p_queue, NULL);
    IF p_duration_ms < 0 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'duration_ms is negative';
    ELSEIF p_duration_ms IS NOT NULL THEN
        CALL dueq_add_wait(p_duration_ms, v_now, v_until_ms);
    END IF;
    CALL dueq_set_pause(p_queue, v_until_ms);
    SET p_status = $(OK);
END
