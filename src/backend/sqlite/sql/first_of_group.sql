SELECT id, phase FROM dueq_message WHERE queue = ?1 AND group_key = ?2 ORDER BY id LIMIT 1;
