-- Internal. Deletes a row that is no message, and what belongs to it. The row goes last, so that dueq_clear_leftover
-- finds whatever a killed call has left. It leaves a message alone, since a send may be killed just after it was made.
-- Part: queues
CREATE PROCEDURE dueq_discard(p_id BIGINT, p_queue VARBINARY($(MAX_NAME)), p_group VARBINARY($(MAX_KEY)), p_may_end_group BOOLEAN)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_has_body_row BOOLEAN;

    -- In its usual form, a DELETE that is killed on MariaDB can do nothing and raise no error.
    IF p_may_end_group THEN
        DELETE g FROM dueq_group AS g WHERE queue = p_queue AND group_key = p_group AND message_id = $(GROUP_ROW) AND head_id = 0;
    END IF;
    -- A send that was not made has a time, and no row in dueq_body. Looking for that row would lock a gap.
    SELECT MAX(body_size > $(SMALL_BODY) AND visible_ms = 0) INTO v_has_body_row FROM dueq_message
    WHERE id = p_id AND phase = $(NO_MESSAGE) FOR UPDATE;
    IF v_has_body_row THEN
        DELETE b FROM dueq_body AS b WHERE id = p_id;
    END IF;
    DELETE m, entry FROM dueq_message AS m
    LEFT JOIN dueq_group AS entry ON entry.queue = p_queue AND entry.group_key = p_group AND entry.message_id = p_id
    WHERE m.id = p_id AND m.phase = $(NO_MESSAGE);
    -- The row of a slow send may have been cleared away before it added this one.
    IF ROW_COUNT() = 0 THEN
        DELETE FROM dueq_group WHERE queue = p_queue AND group_key = p_group AND message_id = p_id AND tail_id = $(NO_MESSAGE);
    END IF;
END
