SELECT group_key FROM dueq_message WHERE id = ?1 AND receipt = ?2;
