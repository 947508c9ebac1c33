DELETE FROM dueq_body WHERE id = (SELECT body_id FROM dueq_message WHERE id = ?1);
