-- Internal. Locks a group, giving it its own row if it has none, and gives its first message or 0. If that message
-- was deleted by hand, the next takes its place.
-- Part: queues
CREATE PROCEDURE dueq_lock_group(p_queue VARBINARY($(MAX_NAME)), p_group VARBINARY($(MAX_KEY)), OUT p_head_id BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_tail_id, v_next_id, v_is_missing, v_now BIGINT;

    WHILE p_head_id IS NULL DO
        -- A plain INSERT would share the lock on a duplicate, and two that waited for it would deadlock.
        INSERT INTO dueq_group (queue, group_key, message_id) VALUES (p_queue, p_group, $(GROUP_ROW))
        ON DUPLICATE KEY UPDATE head_id = head_id;
        SELECT MAX(head_id), MAX(tail_id), 0 INTO p_head_id, v_tail_id, v_is_missing FROM dueq_group
        WHERE queue = p_queue AND group_key = p_group AND message_id = $(GROUP_ROW) FOR UPDATE;

        -- Locking the first message could deadlock with its ack, so that is done only if a plain read misses it.
        IF p_head_id > 0 THEN
            SELECT COUNT(*) INTO v_is_missing FROM dueq_group AS g
            LEFT JOIN dueq_message AS m ON m.id = p_head_id AND m.queue = p_queue AND m.group_key = p_group AND m.phase <> $(NO_MESSAGE)
            WHERE g.queue = p_queue AND g.group_key = p_group AND g.message_id = $(GROUP_ROW) AND g.head_id = p_head_id AND m.id IS NULL;
        END IF;
        IF v_is_missing THEN
            SELECT COUNT(*) = 0 INTO v_is_missing FROM dueq_message
            WHERE id = p_head_id AND queue = p_queue AND group_key = p_group AND phase <> $(NO_MESSAGE) FOR UPDATE;
        END IF;

        IF v_is_missing THEN
            CALL dueq_next_in_group(p_queue, p_group, p_head_id, v_tail_id, v_next_id);
            IF v_next_id IS NULL THEN
                DELETE gone FROM dueq_group AS g STRAIGHT_JOIN dueq_group AS gone
                WHERE g.queue = p_queue AND g.group_key = p_group AND g.message_id = $(GROUP_ROW)
                  AND g.head_id = p_head_id AND g.tail_id = v_tail_id AND gone.queue = p_queue AND gone.group_key = p_group;
            ELSE
                CALL dueq_now(v_now);
                UPDATE dueq_group AS g STRAIGHT_JOIN dueq_message AS n
                SET g.head_id = v_next_id, n.phase = $(WAITING), n.changed_ms = v_now
                WHERE g.queue = p_queue AND g.group_key = p_group AND g.message_id = $(GROUP_ROW) AND g.head_id = p_head_id
                  AND n.id = v_next_id AND n.phase = $(BEHIND);
                IF ROW_COUNT() > 0 THEN
                    DELETE FROM dueq_group WHERE queue = p_queue AND group_key = p_group AND message_id < v_next_id;
                END IF;
            END IF;
            SET p_head_id = NULL;
        END IF;
    END WHILE;
END
