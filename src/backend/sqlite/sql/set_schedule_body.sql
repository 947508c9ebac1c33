-- It counts as a change if the schedule has this rule.
UPDATE dueq_schedule SET body = ?5 WHERE queue = ?1 AND name = ?2 AND cron = ?3 AND time_zone = ?4 AND next_ms <= ?6;
