-- The keys are between ?2 and ?3, and have ?4 bytes.
DELETE FROM dueq_message WHERE id IN (
    SELECT id FROM dueq_message
    WHERE queue = ?1 AND message_key > ?2 AND message_key < ?3 AND length(message_key) = ?4 AND receipt = 0 AND group_key IS NULL
    LIMIT ?5);
