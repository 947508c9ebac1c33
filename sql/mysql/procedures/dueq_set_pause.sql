-- Internal. Makes claims take nothing until a time.
-- Part: queues
CREATE PROCEDURE dueq_set_pause(p_queue VARBINARY($(MAX_NAME)), p_until_ms BIGINT)
    MODIFIES SQL DATA
BEGIN
    CALL dueq_add_queue(p_queue);
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    INSERT INTO dueq_setting (queue, paused_until_ms) VALUES (p_queue, p_until_ms)
    ON DUPLICATE KEY UPDATE paused_until_ms = p_until_ms;
END
