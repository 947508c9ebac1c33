SELECT id, receipt, phase, visible_ms FROM dueq_message WHERE queue = ?1 AND message_key = ?2;
