-- Internal. Ends a delivery and keeps its message. That is dead if it is buried or on its last attempt.
-- Part: queues
CREATE PROCEDURE dueq_end_one(
    p_id BIGINT, p_receipt BIGINT, p_delay_ms BIGINT, p_is_buried BOOLEAN, p_reason LONGBLOB, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now, v_retry_ms, v_token BIGINT;

    CALL dueq_check_writable();
    IF LENGTH(p_reason) > $(MAX_REASON) OR LOCATE(x'00', p_reason) > 0 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'reason may have $(MAX_REASON) bytes, and no zero byte';
    END IF;
    CALL dueq_add_wait(p_delay_ms, v_now, v_retry_ms);
    CALL dueq_new_token(v_token);
    CALL dueq_narrow_id_gap(p_id);
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    UPDATE dueq_message
    SET visible_ms = IF(p_is_buried OR phase = $(LAST), v_now, v_retry_ms),
        phase      = IF(p_is_buried OR phase = $(LAST), $(LAST), $(WAITING)),
        token = v_token, changed_ms = v_now, reason = NULLIF(p_reason, '')
    WHERE id = p_id AND token = p_receipt AND token <> 0;
    SET p_status = IF(ROW_COUNT() > 0, $(OK), $(LEASE_LOST));
END
