-- Internal. Lists a queue, unless it is listed. SELECT INTO takes no lock, where a subquery in an IF would.
-- Part: queues
CREATE PROCEDURE dueq_add_queue(p_queue VARBINARY($(MAX_NAME)))
    MODIFIES SQL DATA
BEGIN
    DECLARE v_known INT;
    DECLARE v_callers_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();

    SELECT COUNT(*) INTO v_known FROM dueq_queue WHERE name = p_queue;
    IF v_known = 0 THEN
        INSERT INTO dueq_queue (name) VALUES (p_queue);
        DO LAST_INSERT_ID(v_callers_id);
    END IF;
END
