-- A database of format version 1: its whole schema, and then its rows.
-- dueq for MySQL 8.0.29 and MariaDB 10.6, and later: schema version 1.
-- Run it with `mysql DATABASE < FILE`. It only adds what is missing, and may be run again.
DELIMITER //
-- Procedures keep the mode under which they were created.
SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'//
DO GET_LOCK('dueq_schema', 60)//
CREATE TABLE IF NOT EXISTS dueq_schema (version INT NOT NULL PRIMARY KEY) ENGINE = InnoDB//
SELECT COALESCE(MAX(version), 0) AS installed_version FROM dueq_schema//
CREATE PROCEDURE IF NOT EXISTS dueq_preflight()
    READS SQL DATA
BEGIN
    IF EXISTS (SELECT * FROM dueq_schema WHERE version > 1) THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq: this database has a newer schema';
    END IF;
    IF EXISTS (SELECT * FROM information_schema.routines
               WHERE routine_schema = DATABASE() AND routine_type = 'PROCEDURE'
                 AND routine_name IN ('enqueue', 'dequeue')
                 AND routine_comment <> 'Installed by dueq') THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT =
            'dueq: enqueue or dequeue exists and is not ours. Rename it, or run `dueq migrate --replace-procedures`';
    END IF;
END//

CALL dueq_preflight()//
DROP PROCEDURE dueq_preflight//

-- Names and keys are binary, so no collation or padding merges them.
CREATE TABLE IF NOT EXISTS dueq_message (
    id          BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    queue       VARBINARY(128) NOT NULL,
    -- 0 waiting, 1 leased, 2 on its last lease or dead.
    phase       TINYINT NOT NULL DEFAULT 0,
    -- Due time, lease end or retry time, in Unix milliseconds.
    visible_ms  BIGINT NOT NULL,
    due_ms      BIGINT NOT NULL,
    attempts    BIGINT NOT NULL DEFAULT 0,
    -- 0 until the first delivery. It changes when a delivery starts or ends.
    token       BIGINT NOT NULL DEFAULT 0,
    message_key VARBINARY(255) NULL,
    reason      VARBINARY(4096) NULL,
    -- LENGTH(body) would read the whole body.
    body_size   INT NOT NULL,
    body        MEDIUMBLOB NOT NULL,
    KEY dueq_message_by_time (queue, phase, visible_ms, id),
    UNIQUE KEY dueq_message_by_key (queue, message_key)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC//

-- Every queue that has been sent to. A name may repeat, so that no first send waits for another.
CREATE TABLE IF NOT EXISTS dueq_queue (
    id   INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name VARBINARY(128) NOT NULL,
    KEY dueq_queue_by_name (name)
) ENGINE = InnoDB//

-- These two are adopted as they are if they exist.
CREATE TABLE IF NOT EXISTS order_sequence (
    -- The year, and the next number not yet issued.
    sequence_key VARCHAR(32) NOT NULL PRIMARY KEY,
    sequence_id  BIGINT NOT NULL
) ENGINE = InnoDB//

CREATE TABLE IF NOT EXISTS queue (
    id          BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    `value`     INT NOT NULL,
    `timestamp` DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
) ENGINE = InnoDB//

-- A procedure, since creating a function needs SUPER where there is a binary log.
CREATE PROCEDURE IF NOT EXISTS dueq_now(OUT p_now BIGINT)
    NO SQL
    SET p_now = TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000//

-- Internal. SELECT INTO takes no lock, where a subquery in an IF would.
CREATE PROCEDURE IF NOT EXISTS dueq_add_queue(p_queue VARBINARY(128))
    MODIFIES SQL DATA
BEGIN
    DECLARE v_known INT;

    SELECT COUNT(*) INTO v_known FROM dueq_queue WHERE name = p_queue;
    IF v_known = 0 THEN
        INSERT INTO dueq_queue (name) VALUES (p_queue);
    END IF;
END//

-- Internal. p_action is C to cancel, D to delete, R to reschedule, or L to reschedule only later.
-- p_status is 0, -4 if there is no such message, or -6 if it has been leased.
CREATE PROCEDURE IF NOT EXISTS dueq_change_key(
    p_queue VARBINARY(128), p_key VARBINARY(255), p_action BINARY(1), p_due_ms BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_id, v_token, v_due_ms BIGINT;
    DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_id = NULL;

    -- Outside a transaction the lock ends with the look, so the change checks the token again.
    SET p_status = NULL;
    WHILE p_status IS NULL DO
        -- A lock by key could deadlock with an ack, and under REPEATABLE READ covers the gap where
        -- others may be sending. It is needed only when a caller's snapshot may be out of date.
        SELECT MAX(id) INTO v_id FROM dueq_message WHERE queue = p_queue AND message_key = p_key;
        IF v_id IS NOT NULL THEN
            SELECT token, due_ms INTO v_token, v_due_ms FROM dueq_message WHERE id = v_id FOR UPDATE;
        END IF;
        IF v_id IS NULL THEN
            SELECT id, token, due_ms INTO v_id, v_token, v_due_ms
            FROM dueq_message FORCE INDEX (dueq_message_by_key)
            WHERE queue = p_queue AND message_key = p_key
            FOR UPDATE;
        END IF;

        IF v_id IS NULL THEN
            SET p_status = -4;
        ELSEIF v_token <> 0 AND p_action <> 'D' THEN
            SET p_status = -6;
        ELSEIF p_action IN ('C', 'D') THEN
            DELETE FROM dueq_message WHERE id = v_id AND token = v_token;
            SET p_status = IF(ROW_COUNT() > 0, 0, NULL);
        ELSE
            -- Only dueq_apply reschedules, and its transaction keeps the lock.
            UPDATE dueq_message SET visible_ms = p_due_ms, due_ms = p_due_ms
            WHERE id = v_id AND (p_action = 'R' OR p_due_ms > v_due_ms);
            SET p_status = 0;
        END IF;
    END WHILE;
END//

-- Public. Stores a message that falls due in p_delay_ms, inside the caller's transaction if there
-- is one. p_key may be NULL. p_status is 0, or -5 if a stored message has this key.
CREATE PROCEDURE IF NOT EXISTS dueq_send(
    p_queue LONGBLOB, p_key LONGBLOB, p_body LONGBLOB, p_delay_ms BIGINT, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_due_ms, v_id BIGINT;
    DECLARE CONTINUE HANDLER FOR 1062 SET p_status = -5;

    CALL dueq_now(v_due_ms);
    IF p_queue IS NULL OR LENGTH(p_queue) NOT BETWEEN 1 AND 128 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq_send: queue must have 1 to 128 bytes';
    ELSEIF LENGTH(p_key) NOT BETWEEN 1 AND 255 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq_send: key must be NULL or have 1 to 255 bytes';
    ELSEIF p_body IS NULL OR LENGTH(p_body) > 8388608 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq_send: body must have 0 to 8388608 bytes';
    ELSEIF p_delay_ms IS NULL OR p_delay_ms >= 253402300799999 - v_due_ms THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq_send: delay_ms is NULL or ends past the year 9999';
    ELSEIF LOCATE(x'00', p_queue) > 0 OR LOCATE(x'00', p_key) > 0 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq_send: queue and key may hold no zero byte';
    END IF;

    -- The clock is rounded down, so a delay needs one more millisecond never to be early.
    SET v_due_ms = v_due_ms + IF(p_delay_ms > 0, p_delay_ms + 1, 0);

    -- An insert that meets a duplicate locks the gaps beside it until the caller commits.
    SELECT MAX(id) INTO v_id FROM dueq_message WHERE queue = p_queue AND message_key = p_key;
    SET p_status = 0;
    IF v_id IS NOT NULL THEN
        SELECT IF(COUNT(*) > 0, -5, 0) INTO p_status FROM dueq_message WHERE id = v_id LOCK IN SHARE MODE;
    END IF;
    IF p_status = 0 THEN
        CALL dueq_add_queue(p_queue);
        INSERT INTO dueq_message (queue, visible_ms, due_ms, message_key, body_size, body)
        VALUES (p_queue, v_due_ms, v_due_ms, p_key, LENGTH(p_body), p_body);
    END IF;
END//

-- Public. Withdraws a message, inside the caller's transaction if there is one.
-- p_status is 0, -4 if there is no such message, or -6 if it has been leased.
CREATE PROCEDURE IF NOT EXISTS dueq_cancel(p_queue LONGBLOB, p_key LONGBLOB, OUT p_status INT)
    MODIFIES SQL DATA
BEGIN
    IF p_queue IS NULL OR LENGTH(p_queue) NOT BETWEEN 1 AND 128
        OR p_key IS NULL OR LENGTH(p_key) NOT BETWEEN 1 AND 255 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq_cancel: queue must have 1 to 128 bytes, and key 1 to 255';
    END IF;
    CALL dueq_change_key(p_queue, p_key, 'C', NULL, p_status);
END//

-- The library's changes, in one transaction. Each op in p_batch is a header of 103 characters, a
-- key or reason, and a body. It selects one digit an op: its status, without the sign.
-- Rows are inserted one by one, since INSERT ... SELECT would take the table's AUTO-INC lock.
CREATE PROCEDURE IF NOT EXISTS dueq_apply(p_queue VARBINARY(128), p_batch LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now, v_time, v_id, v_token BIGINT;
    DECLARE v_position INT DEFAULT 1;
    DECLARE v_label_size, v_body_size, v_status, v_held INT;
    DECLARE v_answers VARBINARY(256) DEFAULT '';
    DECLARE v_header VARBINARY(103);
    DECLARE v_action BINARY(1);
    DECLARE v_label VARBINARY(4096);
    DECLARE v_body MEDIUMBLOB;
    DECLARE CONTINUE HANDLER FOR 1062 SET v_status = -5;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_now(v_now);
    START TRANSACTION;
    WHILE v_position <= LENGTH(p_batch) DO
        SET v_header = SUBSTRING(p_batch, v_position, 103),
            v_action = LEFT(v_header, 1),
            v_time = CAST(SUBSTRING(v_header, 3, 16) AS SIGNED) + IF(SUBSTRING(v_header, 2, 1) = '+', v_now, 0),
            v_id = CAST(SUBSTRING(v_header, 19, 20) AS SIGNED),
            v_token = CAST(SUBSTRING(v_header, 39, 20) AS SIGNED),
            v_label_size = CAST(SUBSTRING(v_header, 92, 4) AS SIGNED),
            v_body_size = CAST(SUBSTRING(v_header, 96, 8) AS SIGNED),
            v_label = IF(v_label_size > 0, SUBSTRING(p_batch, v_position + 103, v_label_size), NULL),
            v_status = 0;

        IF v_action = 'S' THEN
            IF v_position = 1 THEN
                CALL dueq_add_queue(p_queue);
            END IF;
            INSERT INTO dueq_message (queue, visible_ms, due_ms, message_key, body_size, body)
            VALUES (p_queue, v_time, v_time, v_label, v_body_size,
                    SUBSTRING(p_batch, v_position + 103 + v_label_size, v_body_size));
        ELSEIF v_action = 'A' THEN
            DELETE FROM dueq_message WHERE id = v_id AND token = v_token;
            SET v_status = IF(ROW_COUNT() > 0, 0, -7);
        ELSEIF v_action IN ('U', 'P') THEN
            -- ROW_COUNT() would not count an update that changes no value.
            SELECT COUNT(*) INTO v_held FROM dueq_message WHERE id = v_id AND token = v_token FOR UPDATE;
            IF v_held = 0 THEN
                SET v_status = -7;
            ELSEIF v_action = 'U' THEN
                UPDATE dueq_message
                SET visible_ms = v_time,
                    token      = CAST(SUBSTRING(v_header, 59, 20) AS SIGNED),
                    attempts   = CAST(SUBSTRING(v_header, 79, 12) AS SIGNED),
                    phase      = CAST(SUBSTRING(v_header, 91, 1) AS SIGNED),
                    reason     = v_label
                WHERE id = v_id;
            ELSE
                -- P acknowledges the message and sends it again.
                SELECT message_key, body INTO v_label, v_body FROM dueq_message WHERE id = v_id;
                DELETE FROM dueq_message WHERE id = v_id;
                INSERT INTO dueq_message (queue, visible_ms, due_ms, message_key, body_size, body)
                VALUES (p_queue, v_time, v_time, v_label, LENGTH(v_body), v_body);
            END IF;
        ELSE
            CALL dueq_change_key(p_queue, v_label, v_action, v_time, v_status);
        END IF;

        SET v_answers = CONCAT(v_answers, -v_status),
            v_position = v_position + 103 + v_label_size + v_body_size;
    END WHILE;
    SELECT v_answers AS answers;
    COMMIT;
END//

-- Leases up to p_max visible messages, stopping once their bodies reach 8 MiB, and selects them.
-- It finds them without locks and then locks each by id. A locking scan would also lock the row
-- just past its range, and so hide the first message of the next queue from that queue's receivers.
CREATE PROCEDURE IF NOT EXISTS dueq_claim(
    p_queue VARBINARY(128), p_max BIGINT, p_lease_ms BIGINT, p_last_attempt BIGINT, p_token BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_now, v_id, v_visible_ms, v_attempt, v_size BIGINT;
    DECLARE v_seen, v_count, v_bytes BIGINT DEFAULT 0;
    DECLARE v_look BIGINT DEFAULT p_max;
    DECLARE v_found BOOLEAN;
    -- JSON: [id, visible time], ...
    DECLARE v_leased TEXT CHARACTER SET utf8mb4;
    DECLARE candidates CURSOR FOR
        (SELECT visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_time)
         WHERE queue = p_queue AND phase = 0 AND visible_ms <= v_now ORDER BY visible_ms, id LIMIT v_look)
        UNION ALL
        (SELECT visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_time)
         WHERE queue = p_queue AND phase = 1 AND visible_ms <= v_now ORDER BY visible_ms, id LIMIT v_look)
        ORDER BY visible_ms, id LIMIT v_look;
    DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_found = FALSE;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_now(v_now);
    START TRANSACTION;
    looking: LOOP
        OPEN candidates;
        taking: WHILE v_count < p_max AND v_bytes < 8388608 DO
            SET v_found = TRUE;
            FETCH candidates INTO v_visible_ms, v_id;
            IF NOT v_found THEN
                LEAVE taking;
            END IF;
            SET v_seen = v_seen + 1;

            SELECT attempts + 1, body_size INTO v_attempt, v_size FROM dueq_message
            WHERE id = v_id AND visible_ms = v_visible_ms AND phase <> 2
            FOR UPDATE SKIP LOCKED;
            IF v_found THEN
                UPDATE dueq_message
                SET phase = IF(v_attempt < p_last_attempt, 1, 2), visible_ms = v_now + p_lease_ms,
                    attempts = v_attempt, token = p_token
                WHERE id = v_id;
                SET v_count = v_count + 1, v_bytes = v_bytes + v_size,
                    v_leased = CONCAT_WS(',', v_leased, CONCAT('[', v_id, ',', v_visible_ms, ']'));
            END IF;
        END WHILE;
        CLOSE candidates;

        -- If other receivers had some of them and there may be more, look further.
        IF v_count = p_max OR v_bytes >= 8388608 OR v_seen < v_look THEN
            LEAVE looking;
        END IF;
        SET v_look = v_look * 4, v_seen = 0;
    END LOOP;

    IF v_count > 0 THEN
        SELECT leased.visible_ms, m.id, m.due_ms, m.attempts, m.message_key, m.body
        FROM JSON_TABLE(CONCAT('[', v_leased, ']'), '$[*]'
                        COLUMNS (id BIGINT PATH '$[0]', visible_ms BIGINT PATH '$[1]')) AS leased
        STRAIGHT_JOIN dueq_message AS m FORCE INDEX (PRIMARY) ON m.id = leased.id;
    END IF;
    COMMIT;
END//

-- These change nothing and take no locks.

-- Milliseconds until a claim would find something, or NULL.
CREATE PROCEDURE IF NOT EXISTS dueq_next_visible(p_queue VARBINARY(128))
    READS SQL DATA
BEGIN
    DECLARE v_now, v_waiting, v_leased BIGINT;

    SELECT MIN(visible_ms) INTO v_waiting FROM dueq_message WHERE queue = p_queue AND phase = 0;
    SELECT MIN(visible_ms) INTO v_leased FROM dueq_message WHERE queue = p_queue AND phase = 1;
    CALL dueq_now(v_now);
    SELECT COALESCE(LEAST(v_waiting, v_leased), v_waiting, v_leased) - v_now AS wait_ms;
END//

-- One message: by p_key, or by p_id if p_key is empty.
CREATE PROCEDURE IF NOT EXISTS dueq_find(p_queue VARBINARY(128), p_key VARBINARY(255), p_id BIGINT)
    READS SQL DATA
BEGIN
    DECLARE v_now BIGINT;

    IF LENGTH(p_key) > 0 THEN
        SELECT MAX(id) INTO p_id FROM dueq_message WHERE queue = p_queue AND message_key = p_key;
    END IF;
    CALL dueq_now(v_now);
    SELECT v_now AS now_ms, id, token, phase, visible_ms, due_ms, attempts, body_size, message_key, reason, body
    FROM dueq_message
    WHERE id = p_id AND queue = p_queue;
END//

-- Up to p_max messages of one phase after (p_after_ms, p_after_id): those whose visible time has
-- come if p_lapsed is 1, and otherwise the rest.
CREATE PROCEDURE IF NOT EXISTS dueq_list(
    p_queue VARBINARY(128), p_phase TINYINT, p_lapsed BIGINT, p_after_ms BIGINT, p_after_id BIGINT, p_max BIGINT)
    READS SQL DATA
BEGIN
    DECLARE v_now BIGINT;
    DECLARE v_until BIGINT DEFAULT 9223372036854775807;

    CALL dueq_now(v_now);
    IF p_lapsed THEN
        SET v_until = v_now;
    ELSEIF p_after_ms <= v_now THEN
        SET p_after_ms = v_now, p_after_id = 9223372036854775807;
    END IF;

    SELECT v_now AS now_ms, id, token, phase, visible_ms, due_ms, attempts, body_size, message_key, reason
    FROM dueq_message FORCE INDEX (dueq_message_by_time)
    WHERE queue = p_queue AND phase = p_phase AND visible_ms <= v_until
      AND (visible_ms > p_after_ms OR (visible_ms = p_after_ms AND id > p_after_id))
    ORDER BY visible_ms, id
    LIMIT p_max;
END//

CREATE PROCEDURE IF NOT EXISTS dueq_census(p_queue VARBINARY(128))
    READS SQL DATA
BEGIN
    DECLARE v_now BIGINT;

    CALL dueq_now(v_now);
    SELECT phase, COUNT(*) AS messages, COUNT(IF(visible_ms <= v_now, 1, NULL)) AS lapsed,
           v_now - MIN(visible_ms) AS oldest_age_ms
    FROM dueq_message FORCE INDEX (dueq_message_by_time)
    WHERE queue = p_queue
    GROUP BY phase;
END//

CREATE PROCEDURE IF NOT EXISTS dueq_queues()
    READS SQL DATA
    SELECT name FROM dueq_queue//

-- Refuses an order_sequence in which a year could have two rows, or a crash could lose a change.
CREATE PROCEDURE IF NOT EXISTS dueq_check_counter()
    READS SQL DATA
BEGIN
    IF NOT EXISTS (SELECT * FROM information_schema.tables
                   WHERE table_schema = DATABASE() AND table_name = 'order_sequence' AND engine = 'InnoDB') THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'dueq: order_sequence must be an InnoDB table';
    END IF;
    IF NOT EXISTS (SELECT index_name FROM information_schema.statistics
                   WHERE table_schema = DATABASE() AND table_name = 'order_sequence' AND non_unique = 0
                   GROUP BY index_name
                   HAVING COUNT(*) = 1 AND MAX(LOWER(column_name)) = 'sequence_key') THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT =
            'dueq: order_sequence has no unique key on sequence_key, so a year could get two counters. Add one';
    END IF;
END//

CALL dueq_check_counter()//

-- Adds p_add to a year's counter or raises it to p_raise_to, unless it is below p_floor, and selects
-- its value from before. With p_optimistic it takes no lock first, and selects NULL if it lost.
-- Each try is a new transaction, so it never rereads an old snapshot.
CREATE PROCEDURE IF NOT EXISTS dueq_counter(
    p_year BIGINT, p_floor BIGINT, p_add BIGINT, p_raise_to BIGINT, p_optimistic BIGINT)
    MODIFIES SQL DATA
BEGIN
    -- ASCII converts to whatever character set an adopted table has.
    DECLARE v_key VARCHAR(4) CHARACTER SET ascii DEFAULT p_year;
    DECLARE v_before BIGINT;
    DECLARE v_changes INT DEFAULT p_add > 0 OR p_raise_to > 0;
    -- Another service may start the year at the same moment.
    DECLARE CONTINUE HANDLER FOR NOT FOUND, 1062 BEGIN END;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    START TRANSACTION;
    IF p_optimistic OR NOT v_changes THEN
        SELECT sequence_id INTO v_before FROM order_sequence WHERE sequence_key = v_key;
    ELSE
        SELECT sequence_id INTO v_before FROM order_sequence WHERE sequence_key = v_key FOR UPDATE;
    END IF;

    IF NOT v_changes THEN
        SET v_before = COALESCE(v_before, 1);
    ELSEIF v_before IS NULL THEN
        -- It selects NULL, and the next try finds the row.
        INSERT INTO order_sequence (sequence_key, sequence_id) VALUES (v_key, 1);
    ELSEIF v_before >= p_floor AND v_before < LEAST(GREATEST(v_before + p_add, p_raise_to), 100000000) THEN
        UPDATE order_sequence SET sequence_id = LEAST(GREATEST(v_before + p_add, p_raise_to), 100000000)
        WHERE sequence_key = v_key AND sequence_id = v_before;
        SET v_before = IF(ROW_COUNT() > 0, v_before, NULL);
    END IF;
    SELECT v_before AS sequence_id;
    COMMIT;
END//

-- Public. Adds p_value to the classic table. p_status is 0, or -1 for NULL. Other failures are errors.
CREATE PROCEDURE IF NOT EXISTS enqueue(p_value INT, OUT p_status INT, OUT p_id BIGINT)
    MODIFIES SQL DATA
    COMMENT 'Installed by dueq'
BEGIN
    SET p_status = -1;
    IF p_value IS NOT NULL THEN
        INSERT INTO queue (`value`, `timestamp`) VALUES (p_value, NOW());
        SET p_status = 0, p_id = LAST_INSERT_ID();
    END IF;
END//

-- Public. Takes the oldest value. p_status is 0, or -1 if the table is empty.
CREATE PROCEDURE IF NOT EXISTS dequeue(OUT p_value INT, OUT p_status INT)
    MODIFIES SQL DATA
    COMMENT 'Installed by dueq'
BEGIN
    DECLARE v_id BIGINT;
    DECLARE EXIT HANDLER FOR NOT FOUND SET p_value = NULL, p_status = -1;

    -- The row goes to whoever deletes it. The others try the next.
    REPEAT
        SELECT id, `value` INTO v_id, p_value FROM queue
        WHERE `value` IS NOT NULL
        ORDER BY id LIMIT 1
        FOR UPDATE SKIP LOCKED;
        DELETE FROM queue WHERE id = v_id;
    UNTIL ROW_COUNT() > 0 END REPEAT;
    SET p_status = 0;
END//

-- The library's way to the two above: selects the value enqueued or dequeued, or NULL.
CREATE PROCEDURE IF NOT EXISTS dueq_classic(p_enqueue BIGINT, p_value INT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_status INT;
    DECLARE v_id BIGINT;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    START TRANSACTION;
    IF p_enqueue THEN
        CALL enqueue(p_value, v_status, v_id);
    ELSE
        CALL dequeue(p_value, v_status);
    END IF;
    SELECT IF(v_status = 0, p_value, NULL) AS `value`;
    COMMIT;
END//

-- What the library checks on each connection. With a binary log, recovery rolls back a commit that
-- the log lacks, so the log must be synced too.
CREATE PROCEDURE IF NOT EXISTS dueq_info()
    READS SQL DATA
BEGIN
    DECLARE v_now BIGINT;

    CALL dueq_now(v_now);
    SELECT MAX(version) AS version, v_now AS now_ms,
           @@innodb_flush_log_at_trx_commit IN (1, 3) AND (NOT @@log_bin OR @@sync_binlog = 1) AS syncs_commits
    FROM dueq_schema;
END//

INSERT INTO dueq_schema (version) VALUES (1) ON DUPLICATE KEY UPDATE version = version//
DO RELEASE_LOCK('dueq_schema')//
INSERT INTO dueq_message (id, queue, phase, visible_ms, due_ms, attempts, token, message_key, reason, body, body_size) VALUES
(1, 0x73616D706C65, 2, 1798695598732, 1000, 1, 1497505345079797, 0x627572696564, 0x776879, 0x627572696564, 6),
(2, 0x73616D706C65, 2, 1798695598735, 2000, 1, 886594982569407, 0x657868617573746564, NULL, 0x657868617573746564, 9),
(3, 0x73616D706C65, 1, 201798695598735, 3000, 1, 1102691922133780, 0x6C6561736564, NULL, 0x6C6561736564, 6),
(4, 0x73616D706C65, 0, 201798695598737, 4000, 1, 600575723590061, 0x7265747279696E67, NULL, 0x7265747279696E67, 8),
(5, 0x73616D706C65, 1, 1798695598739, 5000, 1, 1587628690652654, 0x6C6170736564, NULL, 0x6C6170736564, 6),
(6, 0x73616D706C65, 0, 253402300799999, 253402300799999, 0, 0, 0x64656C61796564, NULL, 0x64656C61796564, 7),
(7, 0x73616D706C65, 0, 7000, 7000, 0, 0, NULL, NULL, 0x00FF0A, 3)//
ALTER TABLE dueq_message AUTO_INCREMENT = 10//
INSERT INTO dueq_queue (name) VALUES (0x73616D706C65), (0x656D7074696564)//
INSERT INTO order_sequence (sequence_key, sequence_id) VALUES ('2026', 4)//
INSERT INTO queue (`value`, `timestamp`) VALUES (-1, '20261231'), (7, '20261231')//
DELIMITER ;
