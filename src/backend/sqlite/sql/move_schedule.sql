UPDATE dueq_schedule SET next_ms = ?3, token = ?4 WHERE queue = ?1 AND name = ?2;
