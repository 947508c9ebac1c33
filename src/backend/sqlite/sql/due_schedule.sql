SELECT next_ms, body FROM dueq_schedule WHERE queue = ?1 AND name = ?2 AND token = ?3;
