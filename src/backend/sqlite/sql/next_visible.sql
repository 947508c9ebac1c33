SELECT min((SELECT min(visible_ms) FROM dueq_message WHERE queue = ?1 AND phase = phases.column1 AND priority = priorities.column1))
FROM (VALUES (?2), (?3)) AS phases, (VALUES (3), (2), (1), (0), (-1), (-2), (-3)) AS priorities;
