UPDATE dueq_message SET small_body = ?2, body_id = NULL WHERE id = ?1;
