-- Internal. Call it before locking a message by its id. Under REPEATABLE READ, the lock on a missing id covers
-- the gap up to the next row, and every send goes into the gap after the last one. So this ends that gap
-- with a deleted row. An id that is past even that row becomes NULL.
-- Part: queues
CREATE PROCEDURE dueq_narrow_id_gap(INOUT p_id BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_rows BIGINT DEFAULT 0;
    DECLARE v_last_id BIGINT;
    DECLARE v_reads_lock, v_is_needed BOOLEAN DEFAULT FALSE;

    -- InnoDB keeps each row that the caller's snapshot has, and so locks no gap for it.
    CALL dueq_reads_lock(v_reads_lock);
    IF NOT v_reads_lock THEN
        SELECT COUNT(*) INTO v_rows FROM dueq_message WHERE id = p_id;
    END IF;
    IF v_rows = 0 THEN
        CALL dueq_in_transaction(v_is_needed);
    END IF;
    IF v_is_needed THEN
        CALL dueq_add_deleted_row('', NULL, v_last_id);
        SET p_id = IF(p_id < v_last_id, p_id, NULL);
    END IF;
END
