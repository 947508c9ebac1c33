DELETE FROM dueq_schedule WHERE queue = ?1 AND name = ?2;
