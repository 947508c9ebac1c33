-- Public. As dueq_retry, and keeps a reason that the next delivery and lists show. p_reason may be NULL.
-- Part: queues
CREATE PROCEDURE dueq_fail(p_id BIGINT, p_receipt BIGINT, p_delay_ms BIGINT, p_reason LONGBLOB, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    CALL dueq_end_one(p_id, p_receipt, p_delay_ms, FALSE, p_reason, p_status);
END
