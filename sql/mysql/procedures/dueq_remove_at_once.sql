-- Internal. As dueq_remove, in one of the library's transactions. It fails at once if the group or its next
-- message is locked.
-- Part: queues
CREATE PROCEDURE dueq_remove_at_once(p_id BIGINT, p_token BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_rows, v_next_id BIGINT;

    /*!80000 SELECT COUNT(*) INTO v_rows FROM dueq_message AS m
             JOIN dueq_group AS g ON g.queue = m.queue AND g.group_key = m.group_key AND g.message_id = $(GROUP_ROW)
             WHERE m.id = p_id AND m.phase <> $(BEHIND) FOR UPDATE NOWAIT; */
    IF v_rows > 0 THEN
        BEGIN
            DECLARE v_queue VARBINARY($(MAX_NAME));
            DECLARE v_group VARBINARY($(MAX_KEY));
            SELECT queue, group_key INTO v_queue, v_group FROM dueq_message WHERE id = p_id;
            SELECT MIN(message_id) INTO v_next_id FROM dueq_group WHERE queue = v_queue AND group_key = v_group AND message_id > p_id;
            SELECT COUNT(*) INTO v_rows FROM dueq_message WHERE id = v_next_id FOR UPDATE /*!80000 NOWAIT */;
        END;
    END IF;
    /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
    CALL dueq_remove(p_id, p_token, p_status);
END
