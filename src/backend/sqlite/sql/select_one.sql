-- The message with the id ?2, and its body if ?3 is true.
SELECT m.id, receipt, phase, visible_ms, due_ms, changed_ms, attempts, message_key, reason, priority, group_key,
    CASE WHEN phase = ?4 THEN (SELECT min(id) FROM dueq_message WHERE queue = ?1 AND group_key = m.group_key) END,
    coalesce(length(body), length(small_body)), CASE WHEN ?3 THEN coalesce(body, small_body) END
FROM dueq_message AS m LEFT JOIN dueq_body AS b ON b.id = body_id
WHERE queue = ?1 AND m.id = ?2;
