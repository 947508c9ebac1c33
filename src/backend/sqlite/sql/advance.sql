UPDATE dueq_message SET phase = ?2, changed_ms = ?3 WHERE id = ?1;
