-- Selects the name of every queue that has been sent to. A name may repeat.
-- Part: queues
CREATE PROCEDURE dueq_look_queues(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    SELECT name FROM dueq_queue
    UNION ALL
    -- A send in a SERIALIZABLE transaction lists no queue.
    SELECT queue FROM (SELECT queue, MAX(phase) AS phase FROM dueq_message GROUP BY queue) AS used WHERE phase <> $(NO_MESSAGE);
END
