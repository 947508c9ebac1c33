-- Rows of one priority that are after (?4, ?5) and visible by ?6. In two parts, since a row-value comparison
-- seeks by time alone and would reread all the earlier rows that share it.
SELECT visible_ms, id FROM dueq_message
WHERE queue = ?1 AND phase = ?2 AND priority = ?3 AND visible_ms = ?4 AND id > ?5 AND ?4 <= ?6
UNION ALL
SELECT visible_ms, id FROM dueq_message
WHERE queue = ?1 AND phase = ?2 AND priority = ?3 AND visible_ms > ?4 AND visible_ms <= ?6
ORDER BY visible_ms, id
LIMIT ?7;
