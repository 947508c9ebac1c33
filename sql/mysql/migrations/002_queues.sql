-- The tables of format 2.
-- Part: queues
-- Creates: dueq_body, dueq_group, dueq_setting, dueq_schedule, dueq_message_by_priority, dueq_message_by_key

-- The bodies of more than 8,000 bytes, by the id of their message, whose own body is then empty.
-- A message whose send was killed may have kept its body.
-- Every update of a row copies all of it to the binary log twice.
CREATE TABLE IF NOT EXISTS dueq_body (
    id   BIGINT NOT NULL PRIMARY KEY,
    body MEDIUMBLOB NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC//

-- A row for each message that has a group, since an index on dueq_message would slow those that have none.
-- After them comes the group's own row, with the highest message_id. Locking that locks the group, and a
-- search for the group's next message stops at it, so InnoDB locks no gap outside the group.
CREATE TABLE IF NOT EXISTS dueq_group (
    queue      VARBINARY(128) NOT NULL,
    group_key  VARBINARY(265) NOT NULL,
    message_id BIGINT NOT NULL,
    -- In the group's own row: its first message, and the last that was sent. Both are 0 while it is empty.
    -- In a message's row, tail_id is -1 until its send has been made.
    head_id    BIGINT NOT NULL DEFAULT 0,
    tail_id    BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (queue, group_key, message_id)
) ENGINE = InnoDB//

-- A queue has a row only if it has been paused or limited.
CREATE TABLE IF NOT EXISTS dueq_setting (
    queue           VARBINARY(128) NOT NULL PRIMARY KEY,
    paused_until_ms BIGINT NOT NULL DEFAULT 0,
    limit_count     BIGINT NOT NULL DEFAULT 0,
    limit_per_ms    BIGINT NOT NULL DEFAULT 0,
    window_start_ms BIGINT NOT NULL DEFAULT 0,
    window_count    BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB//

CREATE TABLE IF NOT EXISTS dueq_schedule (
    queue      VARBINARY(128) NOT NULL,
    name       VARBINARY(128) NOT NULL,
    cron       VARBINARY(255) NOT NULL,
    time_zone  VARBINARY(64) NOT NULL,
    body       MEDIUMBLOB NOT NULL,
    next_ms    BIGINT NOT NULL,
    -- It changes whenever the rule or the time of the next run does.
    token      BIGINT NOT NULL,
    PRIMARY KEY (queue, name),
    KEY dueq_schedule_by_time (queue, next_ms)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC//

DROP PROCEDURE IF EXISTS dueq_step//
CREATE PROCEDURE dueq_step()
    SQL SECURITY INVOKER
BEGIN
    DECLARE v_id BIGINT DEFAULT 0;
    DECLARE v_indexes TEXT CHARACTER SET utf8mb4;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    IF NOT EXISTS (SELECT * FROM information_schema.columns
                   WHERE table_schema = DATABASE() AND table_name = 'dueq_message' AND column_name = 'changed_ms') THEN
        ALTER TABLE dueq_message
            -- It has room for the keys that dueq_keys_beside makes up.
            MODIFY message_key VARBINARY(265) NULL,
            -- When it was last sent, rescheduled, claimed, ended or made the first of its group.
            -- It is 0 if that was in format 1.
            ADD changed_ms BIGINT NOT NULL DEFAULT 0,
            -- It is minus the priority, since MariaDB before 10.8 has no descending index.
            ADD priority_rank TINYINT NOT NULL DEFAULT 0,
            -- A message that waits behind another of its group has phase 3.
            ADD group_key VARBINARY(255) NULL;
    END IF;

    -- A bulk load or a restore may have left the indexes out.
    SELECT COALESCE(GROUP_CONCAT(DISTINCT index_name), '') INTO v_indexes FROM information_schema.statistics
    WHERE table_schema = DATABASE() AND table_name = 'dueq_message';
    IF NOT FIND_IN_SET('dueq_message_by_priority', v_indexes) THEN
        CREATE INDEX dueq_message_by_priority ON dueq_message (queue, phase, priority_rank, visible_ms, id);
    END IF;
    IF FIND_IN_SET('dueq_message_by_time', v_indexes) THEN
        DROP INDEX dueq_message_by_time ON dueq_message;
    END IF;
    IF NOT FIND_IN_SET('dueq_message_by_key', v_indexes) THEN
        CREATE UNIQUE INDEX dueq_message_by_key ON dueq_message (queue, message_key);
    END IF;

    -- Each large body of format 1 moves in a transaction of its own.
    IF NOT EXISTS (SELECT * FROM dueq_revision) THEN
        moving: LOOP
            SET v_id = (SELECT id FROM dueq_message WHERE id > v_id AND body_size > 8000 AND LENGTH(body) > 0
                        ORDER BY id LIMIT 1);
            IF v_id IS NULL THEN
                LEAVE moving;
            END IF;
            START TRANSACTION;
            INSERT INTO dueq_body (id, body) SELECT id, body FROM dueq_message WHERE id = v_id FOR UPDATE;
            UPDATE dueq_message SET body = '' WHERE id = v_id;
            COMMIT;
        END LOOP;
    END IF;
END//
CALL dueq_step()//
DROP PROCEDURE dueq_step//
