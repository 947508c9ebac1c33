-- Internal. Stores a message in one of the library's transactions. It fails at once if the group is locked.
-- Part: queues
CREATE PROCEDURE dueq_insert(
    p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), p_body MEDIUMBLOB, p_due_ms BIGINT, p_now BIGINT,
    p_priority BIGINT, p_group VARBINARY($(MAX_KEY)))
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id, v_head_id BIGINT;

    IF p_group IS NOT NULL THEN
        /*!80000 SELECT COUNT(*) INTO v_head_id FROM dueq_group
                 WHERE queue = p_queue AND group_key = p_group AND message_id = $(GROUP_ROW) FOR UPDATE NOWAIT; */
        CALL dueq_lock_group(p_queue, p_group, v_head_id);
    END IF;
    INSERT INTO dueq_message (queue, phase, priority_rank, visible_ms, due_ms, changed_ms, message_key, group_key, body_size, body)
    VALUES (p_queue, IF(v_head_id > 0, $(BEHIND), $(WAITING)), -p_priority, p_due_ms, p_due_ms, p_now, p_key, p_group,
            LENGTH(p_body), IF(LENGTH(p_body) > $(SMALL_BODY), '', p_body));
    SET v_id = LAST_INSERT_ID();
    -- A TRUNCATE of dueq_message leaves the rows of other tables behind, and starts the ids again.
    IF LENGTH(p_body) > $(SMALL_BODY) THEN
        REPLACE INTO dueq_body (id, body) VALUES (v_id, p_body);
    END IF;
    IF p_group IS NOT NULL THEN
        INSERT INTO dueq_group (queue, group_key, message_id) VALUES (p_queue, p_group, v_id), (p_queue, p_group, $(GROUP_ROW))
        ON DUPLICATE KEY UPDATE head_id = IF(v_head_id > 0, v_head_id, v_id), tail_id = v_id;
    END IF;
END
