-- It gives one row, with NULLs for what the queue lacks.
SELECT paused_until_ms, limit_count, limit_per_ms, window_start_ms, window_count,
    (SELECT min(next_ms) FROM dueq_schedule WHERE queue = ?1)
FROM (SELECT 1) LEFT JOIN dueq_setting ON queue = ?1;
