-- Internal. Adds to a counter or raises it, up to p_end, unless it is below p_floor. It gives the value
-- from before. A missing counter is started, for order numbers if p_start is 1. If p_start is NULL it is
-- not, and p_status is -4. If p_optimistic is 1 it takes no lock first, and p_status is NULL if another
-- service was quicker. It is atomic with or without a transaction, and locks no other counter.
-- Part: sequences
CREATE PROCEDURE dueq_change_counter(
    p_key VARCHAR($(MAX_SEQUENCE_KEY)) CHARACTER SET ascii, p_floor BIGINT, p_add BIGINT, p_raise_to BIGINT, p_end BIGINT,
    p_start BIGINT, p_optimistic BIGINT, OUT p_status INT, OUT p_before BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_tries BIGINT DEFAULT IF(p_optimistic, 1, 1000);
    DECLARE v_after BIGINT;
    DECLARE v_reads_lock BOOLEAN;

    -- Two callers whose reads shared a lock on the row would deadlock.
    CALL dueq_reads_lock(v_reads_lock);
    IF v_reads_lock THEN
        SELECT MAX(sequence_id) INTO p_before FROM order_sequence WHERE sequence_key = p_key FOR UPDATE;
    END IF;
    -- Under REPEATABLE READ, a locking read of a missing row would lock the gap where others may start.
    CALL dueq_find_counter(p_key, p_before);
    IF p_before IS NULL AND p_start IS NULL THEN
        SET p_status = $(NOT_FOUND);
    ELSEIF p_before IS NULL THEN
        CALL dueq_start_counter(p_key, p_start);
    END IF;

    WHILE p_status IS NULL AND v_tries > 0 DO
        IF p_before IS NULL OR NOT p_optimistic THEN
            SELECT IF(COUNT(*) = 1, MAX(sequence_id), NULL) INTO p_before FROM order_sequence
            WHERE sequence_key = p_key AND CAST(RTRIM(CONVERT(sequence_key USING utf8mb4)) AS BINARY) = p_key
            FOR UPDATE;
        END IF;
        SET v_after = LEAST(GREATEST(LEAST(p_before, p_end) + p_add, p_raise_to), p_end), v_tries = v_tries - 1;
        IF p_before IS NULL THEN
            SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq: order_sequence did not keep one row with this key as it is spelt';
        ELSEIF p_before < p_floor OR p_before >= v_after THEN
            SET p_status = $(OK);
        ELSE
            -- Outside a transaction the lock has ended, so this checks again.
            UPDATE order_sequence SET sequence_id = v_after WHERE sequence_key = p_key AND sequence_id = p_before;
            SET p_status = IF(ROW_COUNT() > 0, $(OK), NULL);
        END IF;
    END WHILE;
END
