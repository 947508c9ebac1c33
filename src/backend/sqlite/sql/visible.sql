-- The messages of priority ?2 or less, visible or not. SQLite merges the two index ranges row by row, so
-- reading only the first rows sorts nothing.
SELECT priority, visible_ms, id, due_ms, attempts, phase, message_key, group_key, reason, small_body, body_id
FROM dueq_message WHERE queue = ?1 AND phase = ?3 AND priority <= ?2
UNION ALL
SELECT priority, visible_ms, id, due_ms, attempts, phase, message_key, group_key, reason, small_body, body_id
FROM dueq_message WHERE queue = ?1 AND phase = ?4 AND priority <= ?2
ORDER BY priority DESC, visible_ms, id;
