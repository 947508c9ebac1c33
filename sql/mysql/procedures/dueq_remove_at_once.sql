-- Internal. As dueq_remove, in one of the library's transactions. It fails at once if the group is locked.
-- Part: queues
CREATE PROCEDURE dueq_remove_at_once(p_id BIGINT, p_token BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_rows BIGINT;

    /*!80000 SELECT COUNT(*) INTO v_rows FROM dueq_message AS m
             JOIN dueq_group AS g ON g.queue = m.queue AND g.group_key = m.group_key AND g.message_id = $(GROUP_ROW)
             WHERE m.id = p_id AND m.phase <> $(BEHIND) FOR UPDATE NOWAIT; */
    /*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */
    CALL dueq_remove(p_id, p_token, p_status);
END
