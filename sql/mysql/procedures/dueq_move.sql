-- Internal. Reschedules the message with this id, which may be NULL.
-- Part: queues
CREATE PROCEDURE dueq_move(
    p_id BIGINT, p_due_ms BIGINT, p_only_later BOOLEAN, p_even_retrying BOOLEAN, p_now BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    WHILE p_status IS NULL DO
        UPDATE dueq_message SET visible_ms = p_due_ms, due_ms = IF(token = 0, p_due_ms, due_ms), changed_ms = p_now
        WHERE id = p_id AND phase <> $(NO_MESSAGE) AND (token = 0 OR (p_even_retrying AND phase = $(WAITING)))
          AND (p_due_ms > visible_ms OR NOT p_only_later);
        IF ROW_COUNT() > 0 THEN
            SET p_status = $(OK);
        ELSE
            -- Outside a transaction the message may have changed since that, so that it can be moved after all.
            SELECT CASE WHEN COUNT(*) = 0 THEN $(NOT_FOUND)
                        WHEN NOT MAX(token = 0 OR (p_even_retrying AND phase = $(WAITING))) THEN $(TOO_LATE)
                        WHEN MAX(visible_ms) = p_due_ms OR (p_only_later AND MAX(visible_ms) > p_due_ms) THEN $(OK) END
            INTO p_status FROM dueq_message WHERE id = p_id AND phase <> $(NO_MESSAGE) FOR UPDATE;
        END IF;
    END WHILE;
END
