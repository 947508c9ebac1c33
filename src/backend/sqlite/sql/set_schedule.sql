REPLACE INTO dueq_schedule (queue, name, cron, time_zone, body, next_ms, token) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7);
