-- Selects up to max messages of one phase that come after (after_ms, after_id). If lapsed is 1 they
-- are those whose visible time has come, and otherwise the rest. Fields: those five.
-- It gives a result for each priority, and the library merges them.
-- Part: queues
CREATE PROCEDURE dueq_look_list(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_phase BIGINT DEFAULT JSON_VALUE(v_items, '$[0].phase');
    DECLARE v_lapsed BIGINT DEFAULT JSON_VALUE(v_items, '$[0].lapsed');
    DECLARE v_after_ms BIGINT DEFAULT JSON_VALUE(v_items, '$[0].after_ms');
    DECLARE v_after_id BIGINT DEFAULT JSON_VALUE(v_items, '$[0].after_id');
    DECLARE v_max BIGINT DEFAULT JSON_VALUE(v_items, '$[0].max');
    DECLARE v_now BIGINT;
    DECLARE v_rank BIGINT DEFAULT -$(MAX_PRIORITY);
    DECLARE v_until BIGINT DEFAULT 9223372036854775807;

    CALL dueq_now(v_now);
    IF v_lapsed THEN
        SET v_until = v_now;
    ELSEIF v_after_ms <= v_now THEN
        SET v_after_ms = v_now, v_after_id = 9223372036854775807;
    END IF;

    WHILE v_rank <= $(MAX_PRIORITY) DO
        SELECT v_now AS now_ms, id, token, phase, visible_ms, due_ms, changed_ms, attempts, body_size, -priority_rank AS priority,
               IF(phase = $(BEHIND), (SELECT head_id FROM dueq_group AS g
                                      WHERE g.queue = p_queue AND g.group_key = m.group_key AND g.message_id = $(GROUP_ROW)), NULL) AS head_id,
               message_key, group_key, reason
        FROM dueq_message AS m FORCE INDEX (dueq_message_by_priority)
        WHERE queue = p_queue AND phase = v_phase AND priority_rank = v_rank AND visible_ms <= v_until
          AND (visible_ms > v_after_ms OR (visible_ms = v_after_ms AND id > v_after_id))
        ORDER BY visible_ms, id
        LIMIT v_max;
        SET v_rank = v_rank + 1;
    END WHILE;
END
