-- Internal. Does the work of dueq_send. It waits for any other transaction that has the key.
-- Part: queues
CREATE PROCEDURE dueq_send_one(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT,
    OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id, v_token, v_size BIGINT;
    DECLARE v_in_transaction, v_reads_lock BOOLEAN;
    DECLARE v_callers_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();
    DECLARE CONTINUE HANDLER FOR 1062 SET p_status = $(DUPLICATE);

    CALL dueq_reads_lock(v_reads_lock);
    -- An insert that meets a duplicate would lock the key before the message, and could deadlock with an ack.
    IF p_key IS NOT NULL AND NOT v_reads_lock THEN
        CALL dueq_lock_seen_key(p_queue, p_key, v_id, v_token, v_size);
    END IF;
    SET p_status = IF(v_id IS NULL, $(OK), $(DUPLICATE));

    IF p_status = $(OK) THEN
        CALL dueq_in_transaction(v_in_transaction);
        -- Its read would hold up the first sends of other queues. dueq_look_queues finds this one by its messages.
        IF NOT (v_reads_lock AND v_in_transaction) THEN
            CALL dueq_add_queue(p_queue);
        END IF;
        IF v_in_transaction THEN
            IF p_key IS NOT NULL THEN
                CALL dueq_narrow_key_gap(p_queue, p_key, v_id);
            END IF;
            CALL dueq_insert_whole(v_id, p_queue, p_key, p_body, p_due_ms, p_now);
        ELSE
            CALL dueq_insert_alone(v_id, p_queue, p_key, p_body, p_due_ms, p_now);
        END IF;
        IF p_status = $(OK) AND LENGTH(p_body) > $(SMALL_BODY) THEN
            CALL dueq_move_body(v_id, v_in_transaction);
        END IF;
        -- The caller may be about to ask for the id of its own row.
        DO LAST_INSERT_ID(v_callers_id);
    END IF;
END
