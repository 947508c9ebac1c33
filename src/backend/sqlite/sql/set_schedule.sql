-- A run that is due by ?8 stays due.
REPLACE INTO dueq_schedule (queue, name, cron, time_zone, body, next_ms, token)
VALUES (?1, ?2, ?3, ?4, ?5, coalesce((SELECT next_ms FROM dueq_schedule WHERE queue = ?1 AND name = ?2 AND next_ms <= ?8), ?6), ?7);
