UPDATE dueq_message
SET visible_ms = ?2, due_ms = CASE WHEN receipt = 0 THEN ?2 ELSE due_ms END, changed_ms = ?3
WHERE id = ?1;
