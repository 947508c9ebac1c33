-- Public. Ends a delivery by making its message dead, inside the caller's transaction if there is one.
-- p_reason may be NULL.
-- p_status is 0, or -7 if the delivery has ended.
-- Part: queues
CREATE PROCEDURE dueq_bury(p_id BIGINT, p_receipt BIGINT, p_reason LONGBLOB, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    CALL dueq_end_one(p_id, p_receipt, 0, TRUE, p_reason, p_status);
END
