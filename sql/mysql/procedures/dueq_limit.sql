-- Public. Allows p_count deliveries in each window of p_per_ms. A count of 0 removes the limit. p_status is 0.
-- Part: queues
CREATE PROCEDURE dueq_limit(p_queue LONGBLOB, p_count BIGINT, p_per_ms BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    CALL dueq_check_writable();
    CALL dueq_check_names(p_queue, NULL);
    IF (p_count = 0 OR (p_count BETWEEN 1 AND 4294967295 AND p_per_ms BETWEEN 1 AND $(LATEST_MS))) IS NOT TRUE THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'count must be from 0 to 4294967295, and per_ms above zero';
    END IF;
    SET p_per_ms = IF(p_count = 0, 0, p_per_ms);
    CALL dueq_add_queue(p_queue);
    -- MariaDB would otherwise roll the caller back if it met a row that is newer than its snapshot.
    /*M!110402 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    INSERT INTO dueq_setting (queue, limit_count, limit_per_ms) VALUES (p_queue, p_count, p_per_ms)
    ON DUPLICATE KEY UPDATE limit_count = p_count, limit_per_ms = p_per_ms;
    SET p_status = $(OK);
END
