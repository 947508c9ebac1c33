-- Internal. Does the work of dueq_remove for a message that has a group. p_status is NULL if the group changed meanwhile.
-- One statement makes the row no message and the next one the first, so a call that is killed strands nothing.
-- Part: queues
CREATE PROCEDURE dueq_leave_group(
    p_id BIGINT, p_token BIGINT, p_phase BIGINT, p_queue VARBINARY($(MAX_NAME)), p_group VARBINARY($(MAX_KEY)), OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_tail_id, v_next_id, v_now BIGINT;

    IF p_phase <> $(BEHIND) THEN
        SELECT MAX(tail_id) INTO v_tail_id FROM dueq_group
        WHERE queue = p_queue AND group_key = p_group AND message_id = $(GROUP_ROW) AND head_id = p_id FOR UPDATE;
    END IF;
    IF v_tail_id > p_id THEN
        CALL dueq_next_in_group(p_queue, p_group, p_id, v_tail_id, v_next_id);
    END IF;

    IF v_tail_id IS NULL THEN
        UPDATE dueq_message AS m
        SET m.phase = $(NO_MESSAGE), m.token = 0, m.message_key = NULL, m.visible_ms = 0
        WHERE m.id = p_id AND m.token = p_token AND m.phase = p_phase;
    ELSEIF v_next_id IS NULL THEN
        UPDATE dueq_message AS m STRAIGHT_JOIN dueq_group AS g
        SET m.phase = $(NO_MESSAGE), m.token = 0, m.message_key = NULL, m.visible_ms = 0, g.head_id = 0, g.tail_id = 0
        WHERE m.id = p_id AND m.token = p_token
          AND g.queue = p_queue AND g.group_key = p_group AND g.message_id = $(GROUP_ROW) AND g.head_id = p_id AND g.tail_id = v_tail_id;
    ELSE
        CALL dueq_now(v_now);
        UPDATE dueq_message AS m STRAIGHT_JOIN dueq_group AS g STRAIGHT_JOIN dueq_message AS n
        SET m.phase = $(NO_MESSAGE), m.token = 0, m.message_key = NULL, m.visible_ms = 0, g.head_id = v_next_id,
            n.phase = $(WAITING), n.changed_ms = v_now
        WHERE m.id = p_id AND m.token = p_token AND n.id = v_next_id AND n.phase = $(BEHIND)
          AND g.queue = p_queue AND g.group_key = p_group AND g.message_id = $(GROUP_ROW) AND g.head_id = p_id;
    END IF;

    IF ROW_COUNT() > 0 THEN
        CALL dueq_discard(p_id, p_queue, p_group, v_tail_id IS NOT NULL AND v_next_id IS NULL);
        SET p_status = IF(v_next_id IS NULL, $(OK), $(ADVANCED));
    END IF;
END
