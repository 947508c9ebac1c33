SELECT name, cron, time_zone, next_ms, token, length(body) FROM dueq_schedule
WHERE queue = ?1 AND next_ms <= ?2
ORDER BY next_ms
LIMIT ?3;
