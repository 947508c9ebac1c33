-- Selects one message, with its body unless that is larger than room. Fields: id or key, room.
-- Part: queues
CREATE PROCEDURE dueq_look_find(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_id BIGINT DEFAULT JSON_VALUE(v_items, '$[0].id');
    DECLARE v_room BIGINT DEFAULT JSON_VALUE(v_items, '$[0].room');
    DECLARE v_key VARBINARY($(MAX_KEY))
        DEFAULT SUBSTRING(p_data, JSON_VALUE(v_items, '$[0].key_at'), JSON_VALUE(v_items, '$[0].key_size'));
    DECLARE v_now BIGINT;

    IF v_key IS NOT NULL THEN
        SELECT MAX(id) INTO v_id FROM dueq_message WHERE queue = p_queue AND message_key = v_key;
    END IF;
    CALL dueq_now(v_now);
    SELECT v_now AS now_ms, m.id, token, phase, visible_ms, due_ms, changed_ms, attempts, body_size, -priority_rank AS priority,
           IF(phase = $(BEHIND), (SELECT head_id FROM dueq_group AS g
                                  WHERE g.queue = p_queue AND g.group_key = m.group_key AND g.message_id = $(GROUP_ROW)), NULL) AS head_id,
           message_key, group_key, reason, IF(body_size <= v_room, COALESCE(b.body, m.body), NULL) AS body
    FROM dueq_message AS m LEFT JOIN dueq_body AS b ON b.id = m.id AND m.body_size > LENGTH(m.body)
    WHERE m.id = v_id AND queue = p_queue AND phase <> $(NO_MESSAGE);
END
