INSERT INTO dueq_setting (queue, paused_until_ms) VALUES (?1, ?2)
ON CONFLICT (queue) DO UPDATE SET paused_until_ms = ?2;
