-- Internal. Does the work of dueq_send_with. It waits for any other transaction that has the key or the group.
-- Part: queues
CREATE PROCEDURE dueq_send_one(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT,
    p_priority BIGINT, p_group VARBINARY($(MAX_KEY)), p_replaces BOOLEAN, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id, v_token BIGINT;
    DECLARE v_in_transaction, v_reads_lock BOOLEAN;
    DECLARE v_callers_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();

    CALL dueq_reads_lock(v_reads_lock);
    CALL dueq_in_transaction(v_in_transaction);
    WHILE p_status IS NULL DO
        -- An insert that meets a duplicate would lock the key before the message, and could deadlock with an ack.
        IF p_replaces THEN
            CALL dueq_wait_for_key(p_queue, p_key, v_id, v_token);
        ELSEIF p_key IS NOT NULL AND NOT v_reads_lock THEN
            CALL dueq_lock_seen_key(p_queue, p_key, v_id, v_token);
        END IF;

        IF v_id IS NOT NULL AND p_replaces THEN
            CALL dueq_replace(v_id, p_body, p_due_ms, p_now, v_in_transaction, p_status);
        ELSEIF v_id IS NOT NULL THEN
            SET p_status = $(DUPLICATE);
        ELSE
            BEGIN
                DECLARE EXIT HANDLER FOR 1062 SET p_status = IF(p_replaces, NULL, $(DUPLICATE));

                -- Its read would hold up the first sends of other queues. dueq_look_queues finds this one by its messages.
                IF NOT (v_reads_lock AND v_in_transaction) THEN
                    CALL dueq_add_queue(p_queue);
                END IF;
                IF p_group IS NOT NULL THEN
                    CALL dueq_insert_in_group(v_id, p_queue, p_key, p_body, p_due_ms, p_now, p_priority, p_group, v_in_transaction);
                ELSEIF v_in_transaction THEN
                    IF p_key IS NOT NULL THEN
                        CALL dueq_narrow_key_gap(p_queue, p_key, v_id);
                    END IF;
                    CALL dueq_insert_whole(v_id, p_queue, p_key, p_body, p_due_ms, p_now, p_priority);
                ELSE
                    CALL dueq_insert_alone(v_id, p_queue, p_key, p_body, p_due_ms, p_now, p_priority);
                END IF;
                IF LENGTH(p_body) > $(SMALL_BODY) THEN
                    CALL dueq_move_body(v_id, v_in_transaction);
                END IF;
                SET p_status = $(OK);
            END;
        END IF;
    END WHILE;
    -- The caller may be about to ask for the id of its own row.
    DO LAST_INSERT_ID(v_callers_id);
END
