INSERT INTO dueq_setting (queue, limit_count, limit_per_ms) VALUES (?1, ?2, ?3)
ON CONFLICT (queue) DO UPDATE SET limit_count = ?2, limit_per_ms = ?3;
