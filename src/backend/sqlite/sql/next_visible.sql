-- ?1 holds the names of queues, each followed by a zero byte. For each it gives the columns of setting.sql, the
-- earliest visible time, and its place. Most phases have no messages or one priority, which saves a seek for each priority.
WITH RECURSIVE watched (place, name, next) AS (
    SELECT -1, NULL, 1
    UNION ALL
    SELECT place + 1, substr(?1, next, instr(substr(?1, next, 256), x'00') - 1), next + instr(substr(?1, next, 256), x'00')
    FROM watched WHERE next <= length(?1)
)
SELECT paused_until_ms, limit_count, limit_per_ms, window_start_ms, window_count,
    (SELECT min(next_ms) FROM dueq_schedule WHERE queue = watched.name),
    (SELECT min(CASE
        WHEN NOT EXISTS (SELECT * FROM dueq_message WHERE queue = watched.name AND phase = phases.column1) THEN NULL
        WHEN (SELECT min(priority) FROM dueq_message WHERE queue = watched.name AND phase = phases.column1)
           = (SELECT max(priority) FROM dueq_message WHERE queue = watched.name AND phase = phases.column1)
        THEN (SELECT visible_ms FROM dueq_message WHERE queue = watched.name AND phase = phases.column1
              ORDER BY priority DESC, visible_ms LIMIT 1)
        ELSE (SELECT min((SELECT min(visible_ms) FROM dueq_message
                          WHERE queue = watched.name AND phase = phases.column1 AND priority = priorities.column1))
              FROM (VALUES (3), (2), (1), (0), (-1), (-2), (-3)) AS priorities)
        END)
     FROM (VALUES (?2), (?3)) AS phases),
    place
FROM watched LEFT JOIN dueq_setting ON dueq_setting.queue = watched.name
WHERE place >= 0;
