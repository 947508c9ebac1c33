SELECT 1 FROM dueq_message WHERE id = ?1 AND changed_ms = ?2 AND (visible_ms <= ?3) = ?4;
