-- Naming the index makes this fail if the index has been dropped, rather than store a key twice.
INSERT INTO dueq_message (queue, visible_ms, due_ms, changed_ms, message_key, small_body, body_id, phase, priority, group_key)
VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
ON CONFLICT (queue, message_key) WHERE message_key IS NOT NULL DO NOTHING;
