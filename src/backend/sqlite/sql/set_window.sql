UPDATE dueq_setting SET window_start_ms = ?2, window_count = ?3 WHERE queue = ?1;
