-- Public. Hands a message back to come again in p_delay_ms, inside the caller's transaction if there is one. The attempt
-- is not counted. p_status is 0, or -7 if the delivery has ended.
-- Part: queues
CREATE PROCEDURE dueq_defer(p_id BIGINT, p_receipt BIGINT, p_delay_ms BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now, v_again_ms, v_token BIGINT;

    CALL dueq_check_writable();
    CALL dueq_add_wait(p_delay_ms, v_now, v_again_ms);
    CALL dueq_new_token(v_token);
    CALL dueq_narrow_id_gap(p_id);
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    UPDATE dueq_message
    SET visible_ms = v_again_ms, phase = $(WAITING), attempts = GREATEST(attempts - 1, 0), token = v_token, changed_ms = v_now
    WHERE id = p_id AND token = p_receipt AND token <> 0;
    SET p_status = IF(ROW_COUNT() > 0, $(OK), $(LEASE_LOST));
END
