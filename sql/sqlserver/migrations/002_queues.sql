-- The tables of format 2.
-- Part: queues
-- Creates: dueq_group, dueq_setting, dueq_schedule, dueq_items, dueq_message_by_priority, dueq_message_by_key, dueq_message_by_group

-- When it was last sent, rescheduled, claimed, ended or made the first of its group. It is 0 if that was in format 1.
IF COL_LENGTH('dbo.dueq_message', 'changed_ms') IS NULL
    ALTER TABLE dbo.dueq_message ADD changed_ms BIGINT NOT NULL CONSTRAINT dueq_message_changed DEFAULT 0;
GO
IF COL_LENGTH('dbo.dueq_message', 'priority') IS NULL
    ALTER TABLE dbo.dueq_message ADD priority SMALLINT NOT NULL CONSTRAINT dueq_message_priority DEFAULT 0;
GO
-- A message that waits behind another of its group has phase 3.
IF COL_LENGTH('dbo.dueq_message', 'group_key') IS NULL
    ALTER TABLE dbo.dueq_message ADD group_key VARBINARY(255) NULL;
GO
-- Babelfish lengthens the names of indexes.
IF NOT EXISTS (SELECT * FROM sys.indexes WHERE object_id = OBJECT_ID('dbo.dueq_message') AND name LIKE 'dueq_message_by_priority%')
BEGIN
    ALTER TABLE dbo.dueq_message SET (LOCK_ESCALATION = DISABLE);
    CREATE INDEX dueq_message_by_priority ON dbo.dueq_message (queue, phase, priority, visible_ms, id)
    WITH (ALLOW_PAGE_LOCKS = OFF);
END;
GO
IF EXISTS (SELECT * FROM sys.indexes WHERE object_id = OBJECT_ID('dbo.dueq_message') AND name LIKE 'dueq_message_by_time%')
    DROP INDEX dueq_message_by_time ON dbo.dueq_message;
GO
IF NOT EXISTS (SELECT * FROM sys.indexes WHERE object_id = OBJECT_ID('dbo.dueq_message') AND name LIKE 'dueq_message_by_group%')
    CREATE INDEX dueq_message_by_group ON dbo.dueq_message (queue, group_key, id)
    WHERE group_key IS NOT NULL
    WITH (ALLOW_PAGE_LOCKS = OFF);
GO
-- Format 1 has this index too, but a bulk load may have left it out.
IF NOT EXISTS (SELECT * FROM sys.indexes WHERE object_id = OBJECT_ID('dbo.dueq_message') AND name LIKE 'dueq_message_by_key%')
    CREATE UNIQUE INDEX dueq_message_by_key ON dbo.dueq_message (queue, message_key)
    WHERE message_key IS NOT NULL
    WITH (ALLOW_PAGE_LOCKS = OFF);
GO
-- A row for each group that has messages. Whoever adds or removes one of them locks it.
IF OBJECT_ID('dbo.dueq_group') IS NULL
BEGIN
    BEGIN TRANSACTION;
    CREATE TABLE dbo.dueq_group (
        queue      VARBINARY(128) NOT NULL,
        group_key  VARBINARY(255) NOT NULL,
        -- When it was last locked.
        locked_ms  BIGINT NOT NULL,
        CONSTRAINT dueq_group_key PRIMARY KEY (queue, group_key) WITH (ALLOW_PAGE_LOCKS = OFF)
    );
    ALTER TABLE dbo.dueq_group SET (LOCK_ESCALATION = DISABLE);
    COMMIT TRANSACTION;
END;

-- A queue has a row only if it has been paused or limited.
IF OBJECT_ID('dbo.dueq_setting') IS NULL
    CREATE TABLE dbo.dueq_setting (
        queue           VARBINARY(128) NOT NULL CONSTRAINT dueq_setting_key PRIMARY KEY,
        paused_until_ms BIGINT NOT NULL,
        limit_count     BIGINT NOT NULL,
        limit_per_ms    BIGINT NOT NULL,
        window_start_ms BIGINT NOT NULL,
        window_count    BIGINT NOT NULL
    );

IF OBJECT_ID('dbo.dueq_schedule') IS NULL
BEGIN
    BEGIN TRANSACTION;
    CREATE TABLE dbo.dueq_schedule (
        queue      VARBINARY(128) NOT NULL,
        name       VARBINARY(128) NOT NULL,
        cron       VARBINARY(255) NOT NULL,
        time_zone  VARBINARY(64) NOT NULL,
        body       VARBINARY(MAX) NOT NULL,
        next_ms    BIGINT NOT NULL,
        -- It changes whenever the rule or the time of the next run does.
        token      BIGINT NOT NULL,
        CONSTRAINT dueq_schedule_key PRIMARY KEY (queue, name)
    );
    CREATE INDEX dueq_schedule_by_time ON dbo.dueq_schedule (queue, next_ms);
    COMMIT TRANSACTION;
END;
GO
-- Turns a request into one row for each item, with the fields that name its message read out.
-- It cuts the JSON array into its items of equal length, since OPENJSON needs compatibility level 130
-- and JSON_VALUE does not. NULLIF keeps JSON_VALUE from failing on a row that the filter has yet to drop.
IF OBJECT_ID('dbo.dueq_items') IS NULL
    EXEC (N'CREATE FUNCTION dbo.dueq_items(@count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX))
    RETURNS TABLE AS RETURN
    SELECT place, fields,
           CAST(JSON_VALUE(fields, ''$.id'') AS BIGINT) AS id,
           CAST(JSON_VALUE(fields, ''$.token'') AS BIGINT) AS token,
           CAST(SUBSTRING(@data, CAST(JSON_VALUE(fields, ''$.key_at'') AS INT),
                                 CAST(JSON_VALUE(fields, ''$.key_size'') AS INT)) AS VARBINARY(255)) AS message_key
    FROM (SELECT place, NULLIF(CAST(SUBSTRING(@items, place * width + 2, width - 1) AS VARCHAR(8000)), '''') AS fields
          FROM (SELECT high.digit * 16 + low.digit AS place, CAST((DATALENGTH(@items) - 1) / @count AS INT) AS width
                FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11), (12), (13), (14), (15)) AS high (digit)
                CROSS JOIN (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11), (12), (13), (14), (15)) AS low (digit)
               ) AS places
          WHERE place < @count) AS item');
GO
