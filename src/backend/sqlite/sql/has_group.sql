SELECT 1 FROM dueq_message WHERE queue = ?1 AND group_key = ?2;
