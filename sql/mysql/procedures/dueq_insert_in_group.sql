-- Internal. Stores a caller's message at the end of its group. It needs no transaction, and begins none.
-- The row is no message until one statement makes it one and moves the end of the group, so a call that is killed
-- strands nothing. Outside a transaction another send may get in first, and this then tries again with a later id,
-- for as long as the caller would wait for a lock.
-- Part: queues
CREATE PROCEDURE dueq_insert_in_group(
    OUT p_id BIGINT, p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT,
    p_priority BIGINT, p_group VARBINARY($(MAX_KEY)), p_in_transaction BOOLEAN)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_head_id BIGINT;
    DECLARE v_below, v_above VARBINARY($(MAX_MADE_UP_KEY));
    DECLARE v_is_stored, v_is_free BOOLEAN DEFAULT FALSE;
    DECLARE v_give_up_at DATETIME(3) DEFAULT UTC_TIMESTAMP(3) + INTERVAL @@innodb_lock_wait_timeout SECOND;

    IF p_in_transaction THEN
        -- If this waits for a send that is rolled back, InnoDB locks a gap. As in dueq_narrow_key_gap, deleted rows bound it.
        CALL dueq_keys_beside(p_group, v_below, v_above);
        INSERT INTO dueq_group (queue, group_key, message_id) VALUES (p_queue, v_below, 0), (p_queue, v_above, 0);
        DELETE FROM dueq_group WHERE queue = p_queue AND group_key = v_below AND message_id = 0;
        DELETE FROM dueq_group WHERE queue = p_queue AND group_key = v_above AND message_id = 0;
    END IF;
    WHILE NOT v_is_stored DO
        SET p_id = NULL, v_head_id = NULL;
        BEGIN
            -- A deadlock has undone it all, or leaves it to dueq_clear_leftover.
            DECLARE EXIT HANDLER FOR 1213 RESIGNAL;
            DECLARE EXIT HANDLER FOR SQLEXCEPTION
            BEGIN
                -- So does a failure to lock the group, whose row this could only wait for again.
                IF p_id IS NOT NULL AND v_head_id IS NOT NULL THEN
                    CALL dueq_discard(p_id, p_queue, p_group, v_head_id = 0);
                ELSEIF v_head_id = 0 THEN
                    DELETE FROM dueq_group WHERE queue = p_queue AND group_key = p_group AND message_id = $(GROUP_ROW) AND head_id = 0;
                END IF;
                RESIGNAL;
            END;

            -- A lock that lasts comes before the id, which is then the highest of the group.
            IF p_in_transaction THEN
                CALL dueq_lock_group(p_queue, p_group, v_head_id);
            END IF;
            -- MariaDB runs no handler if the last statement gives up waiting for the key, so any wait comes here.
            IF p_key IS NOT NULL AND p_in_transaction THEN
                CALL dueq_try_key(p_queue, p_key, v_is_free);
                IF NOT v_is_free THEN
                    SIGNAL SQLSTATE '23000' SET MYSQL_ERRNO = 1062;
                END IF;
            ELSEIF p_key IS NOT NULL THEN
                CALL dueq_narrow_key_gap(p_queue, p_key, p_id);
            END IF;
            INSERT INTO dueq_message (id, queue, phase, priority_rank, visible_ms, due_ms, changed_ms, group_key, body_size, body)
            VALUES (p_id, p_queue, $(NO_MESSAGE), -p_priority, p_now, p_due_ms, p_now, p_group, LENGTH(p_body), p_body);
            SET p_id = COALESCE(p_id, LAST_INSERT_ID());
            IF NOT p_in_transaction THEN
                CALL dueq_lock_group(p_queue, p_group, v_head_id);
            END IF;
            INSERT INTO dueq_group (queue, group_key, message_id, tail_id) VALUES (p_queue, p_group, p_id, $(NO_MESSAGE))
            ON DUPLICATE KEY UPDATE tail_id = $(NO_MESSAGE);

            -- The message comes first, since MariaDB runs no handler for a duplicate in a later table.
            UPDATE dueq_message AS m STRAIGHT_JOIN dueq_group AS g STRAIGHT_JOIN dueq_group AS entry
            SET g.head_id = IF(v_head_id > 0, v_head_id, p_id), g.tail_id = p_id, entry.tail_id = 0,
                m.phase = IF(v_head_id > 0, $(BEHIND), $(WAITING)), m.visible_ms = p_due_ms, m.message_key = p_key
            WHERE g.queue = p_queue AND g.group_key = p_group AND g.message_id = $(GROUP_ROW) AND g.head_id = v_head_id AND g.tail_id < p_id
              AND entry.queue = p_queue AND entry.group_key = p_group AND entry.message_id = p_id AND m.id = p_id;
            SET v_is_stored = ROW_COUNT() > 0;
        END;
        IF NOT v_is_stored THEN
            CALL dueq_discard(p_id, p_queue, p_group, TRUE);
            IF UTC_TIMESTAMP(3) > v_give_up_at THEN
                SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205, MESSAGE_TEXT = 'Other sends to the group kept getting in first';
            END IF;
        END IF;
    END WHILE;
END
