SELECT message_key, small_body, body_id, priority, group_key FROM dueq_message WHERE id = ?1 AND receipt = ?2;
