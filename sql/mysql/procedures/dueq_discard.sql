-- Internal. Deletes a row that is no message, and what belongs to it. The row goes last, so that dueq_clear_leftover
-- finds whatever a killed call has left.
-- Part: queues
CREATE PROCEDURE dueq_discard(p_id BIGINT, p_queue VARBINARY($(MAX_NAME)), p_group VARBINARY($(MAX_KEY)), p_may_end_group BOOLEAN)
    MODIFIES SQL DATA
BEGIN
    DELETE FROM dueq_group WHERE queue = p_queue AND group_key = p_group AND message_id = p_id;
    IF p_may_end_group THEN
        DELETE FROM dueq_group WHERE queue = p_queue AND group_key = p_group AND message_id = $(GROUP_ROW) AND head_id = 0;
    END IF;
    DELETE FROM dueq_message WHERE id = p_id AND phase = $(NO_MESSAGE) AND body_size <= $(SMALL_BODY);
    IF ROW_COUNT() = 0 THEN
        DELETE m, b FROM dueq_message AS m LEFT JOIN dueq_body AS b ON b.id = m.id WHERE m.id = p_id AND m.phase = $(NO_MESSAGE);
    END IF;
END
