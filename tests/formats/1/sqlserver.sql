-- A database of format version 1: its whole schema, and then its rows.
-- dueq for SQL Server 2016 and later, and Azure SQL: schema version 1.
-- Run it with `sqlcmd -b`, in the database to be used. It is one transaction, and may be run again.
SET ANSI_NULLS ON;
SET QUOTED_IDENTIFIER ON;
GO
SET XACT_ABORT ON;
BEGIN TRANSACTION;

DECLARE @locked INT;
EXEC @locked = sp_getapplock 'dueq_schema', 'Exclusive', 'Transaction', 60000;
IF @locked < 0
    THROW 50000, 'dueq: another migration has been running for a minute', 1;

IF OBJECT_ID('dbo.dueq_schema') IS NULL
    CREATE TABLE dbo.dueq_schema (version INT NOT NULL CONSTRAINT dueq_schema_key PRIMARY KEY);
GO
SELECT COALESCE(MAX(version), 0) AS installed_version FROM dbo.dueq_schema;
GO
-- The checks share a batch with the drops, so a client that runs on after an error replaces nothing.
IF EXISTS (SELECT * FROM dbo.dueq_schema WHERE version > 1)
    THROW 50000, 'dueq: this database has a newer schema', 1;

IF EXISTS (SELECT * FROM sys.objects
           WHERE object_id IN (OBJECT_ID('dbo.enqueue'), OBJECT_ID('dbo.dequeue'))
             AND COALESCE(OBJECT_DEFINITION(object_id), '') NOT LIKE '%Installed by dueq%')
    THROW 50000, 'dueq: dbo.enqueue or dbo.dequeue exists and is not ours. Rename it, or run `dueq migrate --replace-procedures`', 1;

DROP PROCEDURE IF EXISTS dbo.enqueue;
DROP PROCEDURE IF EXISTS dbo.dequeue;
DROP PROCEDURE IF EXISTS dbo.dueq_classic;
DROP PROCEDURE IF EXISTS dbo.dueq_send;
DROP PROCEDURE IF EXISTS dbo.dueq_cancel;
DROP PROCEDURE IF EXISTS dbo.dueq_insert;
DROP PROCEDURE IF EXISTS dbo.dueq_change_key;
DROP PROCEDURE IF EXISTS dbo.dueq_apply;
DROP PROCEDURE IF EXISTS dbo.dueq_claim;
DROP PROCEDURE IF EXISTS dbo.dueq_next_visible;
DROP PROCEDURE IF EXISTS dbo.dueq_find;
DROP PROCEDURE IF EXISTS dbo.dueq_list;
DROP PROCEDURE IF EXISTS dbo.dueq_census;
DROP PROCEDURE IF EXISTS dbo.dueq_queues;
DROP PROCEDURE IF EXISTS dbo.dueq_counter;
DROP PROCEDURE IF EXISTS dbo.dueq_check_counter;
DROP PROCEDURE IF EXISTS dbo.dueq_info;
DROP FUNCTION IF EXISTS dbo.dueq_now;
GO
-- Names and keys are binary, so no collation or padding merges them.
-- READPAST skips only row locks, so page locks and lock escalation are off.
IF OBJECT_ID('dbo.dueq_message') IS NULL
BEGIN
    CREATE TABLE dbo.dueq_message (
        id          BIGINT IDENTITY(1, 1) NOT NULL,
        queue       VARBINARY(128) NOT NULL,
        -- 0 waiting, 1 leased, 2 on its last lease or dead.
        phase       TINYINT NOT NULL,
        -- Due time, lease end or retry time, in Unix milliseconds.
        visible_ms  BIGINT NOT NULL,
        due_ms      BIGINT NOT NULL,
        attempts    BIGINT NOT NULL,
        -- 0 until the first delivery. It changes when a delivery starts or ends.
        token       BIGINT NOT NULL,
        message_key VARBINARY(255) NULL,
        reason      VARBINARY(4096) NULL,
        body        VARBINARY(MAX) NOT NULL,
        CONSTRAINT dueq_message_key PRIMARY KEY CLUSTERED (id) WITH (ALLOW_PAGE_LOCKS = OFF)
    );
    ALTER TABLE dbo.dueq_message SET (LOCK_ESCALATION = DISABLE);

    CREATE INDEX dueq_message_by_time ON dbo.dueq_message (queue, phase, visible_ms, id)
    WITH (ALLOW_PAGE_LOCKS = OFF);

    CREATE UNIQUE INDEX dueq_message_by_key ON dbo.dueq_message (queue, message_key)
    WHERE message_key IS NOT NULL
    WITH (ALLOW_PAGE_LOCKS = OFF);
END;

-- Every queue that has been sent to. A name may repeat, so that no first send waits for another.
IF OBJECT_ID('dbo.dueq_queue') IS NULL
BEGIN
    CREATE TABLE dbo.dueq_queue (
        id   INT IDENTITY(1, 1) NOT NULL,
        name VARBINARY(128) NOT NULL,
        CONSTRAINT dueq_queue_key PRIMARY KEY (id) WITH (ALLOW_PAGE_LOCKS = OFF)
    );
    CREATE INDEX dueq_queue_by_name ON dbo.dueq_queue (name) WITH (ALLOW_PAGE_LOCKS = OFF);
END;

-- These two are adopted as they are if they exist.
IF OBJECT_ID('dbo.order_sequence') IS NULL
    CREATE TABLE dbo.order_sequence (
        -- The year, and the next number not yet issued.
        sequence_key VARCHAR(32) NOT NULL CONSTRAINT order_sequence_key PRIMARY KEY,
        sequence_id  BIGINT NOT NULL
    );

IF OBJECT_ID('dbo.queue') IS NULL
    CREATE TABLE dbo.[queue] (
        id          BIGINT IDENTITY(1, 1) NOT NULL,
        [value]     INT NOT NULL,
        [timestamp] DATETIME NOT NULL DEFAULT GETDATE(),
        CONSTRAINT queue_key PRIMARY KEY (id) WITH (ALLOW_PAGE_LOCKS = OFF)
    );
GO
CREATE FUNCTION dbo.dueq_now() RETURNS BIGINT AS
BEGIN
    RETURN DATEDIFF_BIG(MILLISECOND, CAST('19700101' AS DATETIME2), SYSUTCDATETIME());
END;
GO
-- Internal. Returns 0, or -5 if the key is taken.
CREATE PROCEDURE dbo.dueq_insert
    @queue VARBINARY(128), @key VARBINARY(255), @body VARBINARY(MAX), @due_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    -- So that a duplicate key does not doom the caller's transaction. Checking for the key first
    -- would need range locks, which would make senders wait for each other's commits.
    SET XACT_ABORT OFF;

    BEGIN TRY
        INSERT INTO dbo.dueq_message
            (queue, phase, visible_ms, due_ms, attempts, token, message_key, body)
        VALUES (@queue, 0, @due_ms, @due_ms, 0, 0, @key, @body);
    END TRY
    BEGIN CATCH
        IF ERROR_NUMBER() IN (2601, 2627)
            RETURN -5;
        THROW;
    END CATCH;
    RETURN 0;
END;
GO
-- Internal. @action is C to cancel, D to delete, R to reschedule, or L to reschedule only later.
-- Returns 0, -4 if there is no such message, or -6 if it has been leased. Call it inside a TRY.
CREATE PROCEDURE dbo.dueq_change_key
    @queue VARBINARY(128), @key VARBINARY(255), @action CHAR(1), @due_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @id BIGINT, @token BIGINT, @changed INT = 0;

    -- No READPAST: a locked row is waited for. If it changes after the look, look again.
    WHILE @changed = 0
    BEGIN
        SELECT @id = NULL, @token = NULL;
        SELECT @id = id
        FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, INDEX (dueq_message_by_key))
        WHERE queue = @queue AND message_key = @key AND message_key IS NOT NULL;
        IF @id IS NULL
            RETURN -4;

        -- Apart from the look above, since holding the key while waiting for the row could deadlock.
        SELECT @token = token FROM dbo.dueq_message WITH (READCOMMITTEDLOCK) WHERE id = @id;
        IF @token <> 0 AND @action <> 'D'
            RETURN -6;

        IF @action IN ('C', 'D')
        BEGIN
            DELETE FROM dbo.dueq_message WHERE id = @id AND token = @token;
            SET @changed = @@ROWCOUNT;
        END
        ELSE
        BEGIN
            UPDATE dbo.dueq_message
            SET visible_ms = CASE WHEN @action = 'L' AND due_ms > @due_ms THEN due_ms ELSE @due_ms END,
                due_ms     = CASE WHEN @action = 'L' AND due_ms > @due_ms THEN due_ms ELSE @due_ms END
            WHERE id = @id AND token = 0;
            SET @changed = @@ROWCOUNT;
        END;
    END;
    RETURN 0;
END;
GO
-- Public. Stores a message that falls due in @delay_ms, inside the caller's transaction if there
-- is one. @key may be NULL. Returns 0, or -5 if a stored message has this key.
-- The parameters are wider than their limits, since a narrow one would be cut silently.
CREATE PROCEDURE dbo.dueq_send
    @queue VARBINARY(8000), @key VARBINARY(8000), @body VARBINARY(MAX), @delay_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    -- A SNAPSHOT transaction must first read data at its own level, or it cannot return to it.
    DECLARE @version INT = (SELECT MAX(version) FROM dbo.dueq_schema);
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @due_ms BIGINT = dbo.dueq_now(), @position INT = 1, @status INT;

    IF @queue IS NULL OR DATALENGTH(@queue) NOT BETWEEN 1 AND 128
        THROW 50000, 'dueq_send: queue must have 1 to 128 bytes', 1;
    IF DATALENGTH(@key) NOT BETWEEN 1 AND 255
        THROW 50000, 'dueq_send: key must be NULL or have 1 to 255 bytes', 1;
    IF @body IS NULL OR DATALENGTH(@body) > 8388608
        THROW 50000, 'dueq_send: body must have 0 to 8388608 bytes', 1;
    IF @delay_ms IS NULL OR @delay_ms >= 253402300799999 - @due_ms
        THROW 50000, 'dueq_send: delay_ms is NULL or ends past the year 9999', 1;

    WHILE @position <= DATALENGTH(@queue) OR @position <= DATALENGTH(@key)
    BEGIN
        IF (@position <= DATALENGTH(@queue) AND SUBSTRING(@queue, @position, 1) = 0x00)
            OR (@position <= DATALENGTH(@key) AND SUBSTRING(@key, @position, 1) = 0x00)
            THROW 50000, 'dueq_send: queue and key may hold no zero byte: cast from VARCHAR, not NVARCHAR', 1;
        SET @position += 1;
    END;

    -- The clock is rounded down, so a delay needs one more millisecond never to be early.
    IF @delay_ms > 0
        SET @due_ms += @delay_ms + 1;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        IF NOT EXISTS (SELECT * FROM dbo.dueq_queue WITH (READCOMMITTEDLOCK, READPAST) WHERE name = @queue)
            INSERT INTO dbo.dueq_queue (name) VALUES (@queue);
        EXEC @status = dbo.dueq_insert @queue, @key, @body, @due_ms;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
GO
-- Public. Withdraws a message, inside the caller's transaction if there is one.
-- Returns 0, -4 if there is no such message, or -6 if it has been leased.
CREATE PROCEDURE dbo.dueq_cancel
    @queue VARBINARY(8000), @key VARBINARY(8000)
AS
BEGIN
    SET NOCOUNT ON;
    -- A SNAPSHOT transaction must first read data at its own level, or it cannot return to it.
    DECLARE @version INT = (SELECT MAX(version) FROM dbo.dueq_schema);
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @status INT;

    IF @queue IS NULL OR DATALENGTH(@queue) NOT BETWEEN 1 AND 128
        OR @key IS NULL OR DATALENGTH(@key) NOT BETWEEN 1 AND 255
        THROW 50000, 'dueq_cancel: queue must have 1 to 128 bytes, and key 1 to 255', 1;

    BEGIN TRY
        EXEC @status = dbo.dueq_change_key @queue, @key, 'C', NULL;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
GO
-- The library's changes, in one transaction. Each op in @batch is a header of 103 characters, a
-- key or reason, and a body. It selects one digit an op: its status, without the sign.
-- Fixed columns work at every compatibility level, which OPENJSON does not.
CREATE PROCEDURE dbo.dueq_apply
    @queue VARBINARY(128), @batch VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @now BIGINT = dbo.dueq_now(), @position INT = 1, @answers VARCHAR(256) = '',
            @header VARCHAR(103), @action CHAR(1), @time BIGINT, @id BIGINT, @token BIGINT,
            @label_size INT, @body_size INT, @label VARBINARY(4096), @body VARBINARY(MAX),
            @status INT;

    BEGIN TRY
        BEGIN TRANSACTION;
        WHILE @position <= DATALENGTH(@batch)
        BEGIN
            SET @header = CAST(SUBSTRING(@batch, @position, 103) AS VARCHAR(103));
            SET @action = SUBSTRING(@header, 1, 1);
            SET @time = CAST(SUBSTRING(@header, 3, 16) AS BIGINT)
                + CASE SUBSTRING(@header, 2, 1) WHEN '+' THEN @now ELSE 0 END;
            SET @id = CAST(SUBSTRING(@header, 19, 20) AS BIGINT);
            SET @token = CAST(SUBSTRING(@header, 39, 20) AS BIGINT);
            SET @label_size = CAST(SUBSTRING(@header, 92, 4) AS INT);
            SET @body_size = CAST(SUBSTRING(@header, 96, 8) AS INT);
            SET @label = CASE WHEN @label_size > 0 THEN SUBSTRING(@batch, @position + 103, @label_size) END;
            SET @status = 0;

            IF @action = 'S'
            BEGIN
                IF @position = 1 AND NOT EXISTS (
                    SELECT * FROM dbo.dueq_queue WITH (READCOMMITTEDLOCK, READPAST) WHERE name = @queue)
                    INSERT INTO dbo.dueq_queue (name) VALUES (@queue);
                SET @body = SUBSTRING(@batch, @position + 103 + @label_size, @body_size);
                EXEC @status = dbo.dueq_insert @queue, @label, @body, @time;
            END
            ELSE IF @action = 'U'
            BEGIN
                UPDATE dbo.dueq_message
                SET visible_ms = @time,
                    token      = CAST(SUBSTRING(@header, 59, 20) AS BIGINT),
                    attempts   = CAST(SUBSTRING(@header, 79, 12) AS BIGINT),
                    phase      = CAST(SUBSTRING(@header, 91, 1) AS TINYINT),
                    reason     = @label
                WHERE id = @id AND token = @token;
                IF @@ROWCOUNT = 0
                    SET @status = -7;
            END
            ELSE IF @action IN ('A', 'P')
            BEGIN
                -- A acknowledges. P does that too, and sends the message again.
                IF @action = 'P'
                    SELECT @label = message_key, @body = body FROM dbo.dueq_message WHERE id = @id;
                DELETE FROM dbo.dueq_message WHERE id = @id AND token = @token;
                IF @@ROWCOUNT = 0
                    SET @status = -7;
                ELSE IF @action = 'P'
                    INSERT INTO dbo.dueq_message
                        (queue, phase, visible_ms, due_ms, attempts, token, message_key, body)
                    VALUES (@queue, 0, @time, @time, 0, 0, @label, @body);
            END
            ELSE
                EXEC @status = dbo.dueq_change_key @queue, @label, @action, @time;

            SET @answers += CAST(-@status AS CHAR(1));
            SET @position += 103 + @label_size + @body_size;
        END;
        SELECT CAST(@answers AS VARBINARY(256)) AS answers;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
GO
-- Leases up to @max visible messages, stopping once their bodies reach 8 MiB, and selects them.
-- The hints let receivers pass each other. Nothing depends on them: the update checks again.
CREATE PROCEDURE dbo.dueq_claim
    @queue VARBINARY(128), @max BIGINT, @lease_ms BIGINT, @last_attempt BIGINT, @token BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @visible TABLE (id BIGINT NOT NULL, visible_ms BIGINT NOT NULL, size BIGINT NOT NULL);
    DECLARE @now BIGINT, @found INT = 1, @leased INT = 0;

    BEGIN TRANSACTION;
    WHILE @found > 0 AND @leased = 0
    BEGIN
        SET @now = dbo.dueq_now();
        DELETE FROM @visible;

        INSERT INTO @visible (id, visible_ms, size)
        SELECT TOP (@max) id, visible_ms, DATALENGTH(body)
        FROM dbo.dueq_message WITH (UPDLOCK, READCOMMITTEDLOCK, READPAST, INDEX (dueq_message_by_time))
        WHERE queue = @queue AND phase = 0 AND visible_ms <= @now
        ORDER BY visible_ms, id;
        SET @found = @@ROWCOUNT;

        INSERT INTO @visible (id, visible_ms, size)
        SELECT TOP (@max) id, visible_ms, DATALENGTH(body)
        FROM dbo.dueq_message WITH (UPDLOCK, READCOMMITTEDLOCK, READPAST, INDEX (dueq_message_by_time))
        WHERE queue = @queue AND phase = 1 AND visible_ms <= @now
        ORDER BY visible_ms, id;
        SET @found += @@ROWCOUNT;

        IF @found > 1
            DELETE FROM @visible WHERE id IN (
                SELECT id
                FROM (SELECT id,
                             ROW_NUMBER() OVER (ORDER BY visible_ms, id) AS place,
                             SUM(size) OVER (ORDER BY visible_ms, id ROWS UNBOUNDED PRECEDING) - size AS ahead
                      FROM @visible) AS ranked
                WHERE place > @max OR ahead >= 8388608);

        IF @found > 0
        BEGIN
            UPDATE m
            SET phase      = CASE WHEN m.attempts + 1 < @last_attempt THEN 1 ELSE 2 END,
                visible_ms = @now + @lease_ms,
                attempts   = m.attempts + 1,
                token      = @token
            FROM @visible AS v
            JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = v.id
            WHERE m.visible_ms = v.visible_ms AND m.phase <> 2;
            SET @leased = @@ROWCOUNT;
        END;
    END;

    SELECT v.visible_ms, m.id, m.due_ms, m.attempts, m.message_key, m.body
    FROM @visible AS v
    JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = v.id
    WHERE m.token = @token;
    COMMIT TRANSACTION;
END;
GO
-- These change nothing. Those that read many rows pass over locked ones, so that a caller's open
-- transaction stalls neither receivers nor monitors.

-- Milliseconds until a claim would find something, or NULL.
CREATE PROCEDURE dbo.dueq_next_visible
    @queue VARBINARY(128)
AS
BEGIN
    SET NOCOUNT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;

    SELECT MIN(visible_ms) - dbo.dueq_now() AS wait_ms
    FROM (SELECT MIN(visible_ms) AS visible_ms FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST)
          WHERE queue = @queue AND phase = 0
          UNION ALL
          SELECT MIN(visible_ms) FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST)
          WHERE queue = @queue AND phase = 1) AS earliest;
END;
GO
-- One message: by @key, or by @id if @key is empty.
CREATE PROCEDURE dbo.dueq_find
    @queue VARBINARY(128), @key VARBINARY(255), @id BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;

    IF DATALENGTH(@key) > 0
        SET @id = (SELECT id FROM dbo.dueq_message WITH (INDEX (dueq_message_by_key))
                   WHERE queue = @queue AND message_key = @key AND message_key IS NOT NULL);

    SELECT dbo.dueq_now() AS now_ms, id, token, phase, visible_ms, due_ms, attempts,
           DATALENGTH(body) AS body_size, message_key, reason, body
    FROM dbo.dueq_message
    WHERE id = @id AND queue = @queue;
END;
GO
-- Up to @max messages of one phase after (@after_ms, @after_id): those whose visible time has
-- come if @lapsed is 1, and otherwise the rest. Two seeks, since one would reread equal times.
CREATE PROCEDURE dbo.dueq_list
    @queue VARBINARY(128), @phase TINYINT, @lapsed BIGINT, @after_ms BIGINT, @after_id BIGINT, @max BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @now BIGINT = dbo.dueq_now(), @until BIGINT = 9223372036854775807;

    IF @lapsed = 1
        SET @until = @now;
    ELSE IF @after_ms <= @now
        SELECT @after_ms = @now, @after_id = 9223372036854775807;

    SELECT TOP (@max) @now AS now_ms, id, token, phase, visible_ms, due_ms, attempts,
           body_size, message_key, reason
    FROM (SELECT * FROM (
              SELECT TOP (@max) id, token, phase, visible_ms, due_ms, attempts,
                     DATALENGTH(body) AS body_size, message_key, reason
              FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST, INDEX (dueq_message_by_time))
              WHERE queue = @queue AND phase = @phase AND visible_ms = @after_ms AND id > @after_id
                AND @after_ms <= @until
              ORDER BY id) AS same_time
          UNION ALL
          SELECT * FROM (
              SELECT TOP (@max) id, token, phase, visible_ms, due_ms, attempts,
                     DATALENGTH(body) AS body_size, message_key, reason
              FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST, INDEX (dueq_message_by_time))
              WHERE queue = @queue AND phase = @phase AND visible_ms > @after_ms AND visible_ms <= @until
              ORDER BY visible_ms, id) AS later) AS page
    ORDER BY visible_ms, id;
END;
GO
CREATE PROCEDURE dbo.dueq_census
    @queue VARBINARY(128)
AS
BEGIN
    SET NOCOUNT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @now BIGINT = dbo.dueq_now();

    SELECT phase, COUNT_BIG(*) AS messages,
           COUNT_BIG(CASE WHEN visible_ms <= @now THEN 1 END) AS lapsed,
           @now - MIN(visible_ms) AS oldest_age_ms
    FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST)
    WHERE queue = @queue
    GROUP BY phase;
END;
GO
CREATE PROCEDURE dbo.dueq_queues
AS
BEGIN
    SET NOCOUNT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;

    SELECT name FROM dbo.dueq_queue WITH (READCOMMITTEDLOCK, READPAST);
END;
GO
-- Refuses an order_sequence in which a year could have two rows. A login with only EXECUTE cannot
-- see the table's indexes, and then relies on the check that this script makes.
CREATE PROCEDURE dbo.dueq_check_counter
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @table INT = OBJECT_ID('dbo.order_sequence');
    DECLARE @column INT = (SELECT column_id FROM sys.columns WHERE object_id = @table AND name = 'sequence_key');

    IF @table IS NOT NULL AND NOT EXISTS (
        SELECT index_id FROM sys.indexes
        WHERE object_id = @table AND is_unique = 1 AND has_filter = 0 AND is_disabled = 0
        INTERSECT
        SELECT index_id FROM sys.index_columns
        WHERE object_id = @table AND key_ordinal > 0
        GROUP BY index_id
        HAVING COUNT(*) = 1 AND MAX(column_id) = @column)
        THROW 50000, 'dueq: order_sequence has no unique key on sequence_key, so a year could get two counters. Add one', 1;
END;
GO
EXEC dbo.dueq_check_counter;
GO
-- Adds @add to a year's counter or raises it to @raise_to, unless it is below @floor, and selects
-- its value from before. With @optimistic it takes no lock first, and selects NULL if it lost.
CREATE PROCEDURE dbo.dueq_counter
    @year BIGINT, @floor BIGINT, @add BIGINT, @raise_to BIGINT, @optimistic BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT ON;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @key VARCHAR(4) = CAST(@year AS VARCHAR(4)), @before BIGINT, @after BIGINT;

    SET @before = (SELECT sequence_id FROM dbo.order_sequence WHERE sequence_key = @key);
    IF @add = 0 AND @raise_to = 0
    BEGIN
        SELECT COALESCE(@before, 1) AS sequence_id;
        RETURN;
    END;

    SET XACT_ABORT OFF;
    IF @before IS NULL
    BEGIN TRY
        INSERT INTO dbo.order_sequence (sequence_key, sequence_id) VALUES (@key, 1);
    END TRY
    BEGIN CATCH
        -- Another service may have started the year at the same moment.
        IF ERROR_NUMBER() NOT IN (2601, 2627)
            THROW;
    END CATCH;

    SET XACT_ABORT ON;
    BEGIN TRANSACTION;
    -- The hints also hold the index key of an adopted table, which the second update needs again.
    IF @optimistic = 0
        UPDATE dbo.order_sequence WITH (UPDLOCK, HOLDLOCK)
        SET sequence_id = sequence_id WHERE sequence_key = @key;

    SET @before = (SELECT sequence_id FROM dbo.order_sequence WHERE sequence_key = @key);
    IF @before >= @floor AND @before < 100000000
    BEGIN
        SET @after = CASE WHEN @before + @add > @raise_to THEN @before + @add ELSE @raise_to END;
        UPDATE dbo.order_sequence
        SET sequence_id = CASE WHEN @after < 100000000 THEN @after ELSE 100000000 END
        WHERE sequence_key = @key AND sequence_id = @before;
        IF @@ROWCOUNT = 0
            SET @before = NULL;
    END;
    SELECT @before AS sequence_id;
    COMMIT TRANSACTION;
END;
GO
-- Public. Adds @value to the classic table. Returns 0, or -1 on failure.
CREATE PROCEDURE dbo.enqueue
    @value INT, @id BIGINT = NULL OUTPUT
AS
BEGIN
    -- Installed by dueq.
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    IF @value IS NULL
        RETURN -1;

    INSERT INTO dbo.[queue] ([value], [timestamp]) VALUES (@value, GETDATE());
    IF @@ERROR <> 0
        RETURN -1;
    SET @id = SCOPE_IDENTITY();
    RETURN 0;
END;
GO
-- Public. Takes the oldest value. Returns 0, or -1 on failure or if the table is empty.
CREATE PROCEDURE dbo.dequeue
    @value INT OUTPUT
AS
BEGIN
    -- Installed by dueq.
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    -- A SNAPSHOT transaction must first read data at its own level, or it cannot return to it.
    DECLARE @version INT = (SELECT MAX(version) FROM dbo.dueq_schema);
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    DECLARE @id BIGINT, @front INT, @error INT, @deleted INT = 0;

    -- The row goes to whoever deletes it. The others try the next.
    WHILE @deleted = 0
    BEGIN
        SET @id = NULL;
        SELECT TOP (1) @id = id, @front = [value]
        FROM dbo.[queue] WITH (UPDLOCK, READCOMMITTEDLOCK, READPAST)
        WHERE [value] IS NOT NULL
        ORDER BY id;
        IF @id IS NULL
            RETURN -1;

        DELETE FROM dbo.[queue] WHERE id = @id;
        SELECT @error = @@ERROR, @deleted = @@ROWCOUNT;
        IF @error <> 0
            RETURN -1;
    END;
    SET @value = @front;
    RETURN 0;
END;
GO
-- The library's way to the two above: selects the value enqueued or dequeued, or NULL.
CREATE PROCEDURE dbo.dueq_classic
    @enqueue BIGINT, @value INT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT ON;
    DECLARE @status INT;

    BEGIN TRY
        BEGIN TRANSACTION;
        IF @enqueue = 1
            EXEC @status = dbo.enqueue @value;
        ELSE
            EXEC @status = dbo.dequeue @value OUTPUT;
        SELECT CASE WHEN @status = 0 THEN @value END AS [value];
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
GO
-- What the library checks on each connection.
CREATE PROCEDURE dbo.dueq_info
AS
BEGIN
    SET NOCOUNT ON;

    SELECT (SELECT MAX(version) FROM dbo.dueq_schema) AS version,
           dbo.dueq_now() AS now_ms,
           CASE WHEN EXISTS (SELECT * FROM sys.databases WHERE name = DB_NAME() AND delayed_durability = 2)
                THEN 0 ELSE 1 END AS syncs_commits;
END;
GO
-- Add a service's user to this role. It needs nothing else.
IF DATABASE_PRINCIPAL_ID('dueq_user') IS NULL
    CREATE ROLE dueq_user;
GO
GRANT EXECUTE ON dbo.enqueue TO dueq_user;
GRANT EXECUTE ON dbo.dequeue TO dueq_user;
GRANT EXECUTE ON dbo.dueq_classic TO dueq_user;
GRANT EXECUTE ON dbo.dueq_send TO dueq_user;
GRANT EXECUTE ON dbo.dueq_cancel TO dueq_user;
GRANT EXECUTE ON dbo.dueq_apply TO dueq_user;
GRANT EXECUTE ON dbo.dueq_claim TO dueq_user;
GRANT EXECUTE ON dbo.dueq_next_visible TO dueq_user;
GRANT EXECUTE ON dbo.dueq_find TO dueq_user;
GRANT EXECUTE ON dbo.dueq_list TO dueq_user;
GRANT EXECUTE ON dbo.dueq_census TO dueq_user;
GRANT EXECUTE ON dbo.dueq_queues TO dueq_user;
GRANT EXECUTE ON dbo.dueq_counter TO dueq_user;
GRANT EXECUTE ON dbo.dueq_check_counter TO dueq_user;
GRANT EXECUTE ON dbo.dueq_info TO dueq_user;
GO
IF @@TRANCOUNT = 0
    THROW 50000, 'dueq: the migration failed: see the first error', 1;
IF NOT EXISTS (SELECT * FROM dbo.dueq_schema WHERE version = 1)
    INSERT INTO dbo.dueq_schema (version) VALUES (1);
COMMIT TRANSACTION;
GO
SET IDENTITY_INSERT dbo.dueq_message ON;
GO
INSERT INTO dueq_message (id, queue, phase, visible_ms, due_ms, attempts, token, message_key, reason, body) VALUES
(1, 0x73616D706C65, 2, 1798695604427, 1000, 1, 2610743386836, 0x627572696564, 0x776879, 0x627572696564),
(2, 0x73616D706C65, 2, 1798695604432, 2000, 1, 1195370360751014, 0x657868617573746564, NULL, 0x657868617573746564),
(3, 0x73616D706C65, 1, 201798695604435, 3000, 1, 1357860757067955, 0x6C6561736564, NULL, 0x6C6561736564),
(4, 0x73616D706C65, 0, 201798695604441, 4000, 1, 287959892608854, 0x7265747279696E67, NULL, 0x7265747279696E67),
(5, 0x73616D706C65, 1, 1798695604444, 5000, 1, 442554282019379, 0x6C6170736564, NULL, 0x6C6170736564),
(6, 0x73616D706C65, 0, 253402300799999, 253402300799999, 0, 0, 0x64656C61796564, NULL, 0x64656C61796564),
(7, 0x73616D706C65, 0, 7000, 7000, 0, 0, NULL, NULL, 0x00FF0A),
(9, 0x00, 0, 0, 0, 0, 0, NULL, NULL, 0x00);
GO
SET IDENTITY_INSERT dbo.dueq_message OFF;
GO
DELETE FROM dueq_message WHERE id = 9;
GO
INSERT INTO dueq_queue (name) VALUES (0x73616D706C65), (0x656D7074696564);
GO
INSERT INTO order_sequence (sequence_key, sequence_id) VALUES ('2026', 4);
GO
INSERT INTO queue ([value], [timestamp]) VALUES (-1, '20261231'), (7, '20261231');
GO
