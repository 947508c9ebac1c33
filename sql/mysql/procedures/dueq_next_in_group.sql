-- Internal. Locks the first message that is behind in a group, after one id and up to another. It gives NULL if there is none,
-- and 0, which is no message's id, if the caller must look again.
-- Part: queues
CREATE PROCEDURE dueq_next_in_group(
    p_queue VARBINARY($(MAX_NAME)), p_group VARBINARY($(MAX_KEY)), p_after_id BIGINT, p_tail_id BIGINT, OUT p_id BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id, v_is_sent BIGINT;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    -- A join would go on past the group's own row, and lock gaps there.
    WHILE p_id IS NULL AND p_after_id < p_tail_id DO
        SET v_id = NULL;
        SELECT message_id, tail_id <> $(NO_MESSAGE) INTO v_id, v_is_sent FROM dueq_group FORCE INDEX (PRIMARY)
        WHERE queue = p_queue AND group_key = p_group AND message_id > p_after_id
        ORDER BY message_id LIMIT 1 FOR UPDATE;
        IF v_id IS NULL THEN
            -- The group has ended meanwhile, or MariaDB has made a search that was killed seem to find nothing.
            SET p_id = 0;
        -- A send that is going on holds its row, and may be waiting for the group.
        ELSEIF v_id <= p_tail_id AND v_is_sent THEN
            SELECT id INTO p_id FROM dueq_message
            WHERE id = v_id AND phase = $(BEHIND) AND queue = p_queue AND group_key = p_group FOR UPDATE;
        END IF;
        SET p_after_id = v_id;
    END WHILE;
END
