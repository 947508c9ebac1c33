-- Public. Ends a delivery as done, inside the caller's transaction if there is one.
-- p_status is 0, or -7 if the delivery has ended.
-- Part: queues
CREATE PROCEDURE dueq_ack(p_id BIGINT, p_receipt BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    CALL dueq_check_writable();
    CALL dueq_narrow_id_gap(p_id);
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL dueq_remove(p_id, NULLIF(p_receipt, 0), p_status);
    SET p_status = IF(p_status = $(ADVANCED), $(OK), p_status);
END
