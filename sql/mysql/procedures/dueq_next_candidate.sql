-- Internal. Moves on to the next message in the order of claims, whether or not it is visible. p_id becomes NULL
-- after the last. It takes no lock.
-- Part: queues
CREATE PROCEDURE dueq_next_candidate(p_queue VARBINARY($(MAX_NAME)), INOUT p_rank BIGINT, INOUT p_ms BIGINT, INOUT p_id BIGINT)
    READS SQL DATA
BEGIN
    DECLARE v_after_id BIGINT DEFAULT p_id;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

    SET p_id = NULL;
    SELECT priority_rank, visible_ms, id INTO p_rank, p_ms, p_id
    FROM ((SELECT priority_rank, visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_priority)
           WHERE queue = p_queue AND phase = $(WAITING)
             AND (priority_rank > p_rank OR (priority_rank = p_rank AND (visible_ms > p_ms OR (visible_ms = p_ms AND id > v_after_id))))
           ORDER BY priority_rank, visible_ms, id LIMIT 1)
          UNION ALL
          (SELECT priority_rank, visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_priority)
           WHERE queue = p_queue AND phase = $(LEASED)
             AND (priority_rank > p_rank OR (priority_rank = p_rank AND (visible_ms > p_ms OR (visible_ms = p_ms AND id > v_after_id))))
           ORDER BY priority_rank, visible_ms, id LIMIT 1)) AS candidate
    ORDER BY priority_rank, visible_ms, id LIMIT 1;
END
