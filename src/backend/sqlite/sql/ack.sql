DELETE FROM dueq_message WHERE id = ?1 AND receipt = ?2 AND group_key IS ?3;
