SELECT phase, count(*), sum(visible_ms <= ?2), ?2 - min(visible_ms),
    ?2 - min(CASE WHEN phase IN (?3, ?4) AND visible_ms > ?2 THEN nullif(changed_ms, 0) END)
FROM dueq_message
WHERE queue = ?1
GROUP BY phase;
