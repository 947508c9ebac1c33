-- Leases up to max visible messages, and stops once their bodies reach the limit of one body.
-- Fields: max, lease_ms, last_attempt, counts_suspects, token, room.
-- It answers with the bytes of the bodies and whether a schedule is due, and leases nothing if the bytes are
-- more than room. Then it selects copies of the messages, after its commit, so that a client that stops reading
-- holds no lock.
--
-- The hints let receivers pass each other. Nothing depends on them: the update checks again.
-- A plan for many rows would read ahead of TOP, and hide from others rows that nobody takes.
-- Babelfish reads an index in order only if ORDER BY names all its columns.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_claim
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @max BIGINT = CAST(JSON_VALUE(@json, '$[0].max') AS BIGINT),
            @lease_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].lease_ms') AS BIGINT),
            @last_attempt BIGINT = CAST(JSON_VALUE(@json, '$[0].last_attempt') AS BIGINT),
            @counts_suspects BIGINT = CAST(JSON_VALUE(@json, '$[0].counts_suspects') AS BIGINT),
            @token BIGINT = CAST(JSON_VALUE(@json, '$[0].token') AS BIGINT),
            @room BIGINT = CAST(JSON_VALUE(@json, '$[0].room') AS BIGINT);
    DECLARE @now BIGINT, @found INT = 1, @leased INT = 0, @bytes BIGINT = 0;
    DECLARE @priority SMALLINT, @wanted BIGINT, @starts_ms BIGINT, @allowed BIGINT, @resumes_ms BIGINT, @next_run_ms BIGINT;
    DECLARE @visible TABLE (
        id BIGINT NOT NULL, priority SMALLINT NOT NULL, phase TINYINT NOT NULL, visible_ms BIGINT NOT NULL, size BIGINT NOT NULL,
        -- These are filled in for the messages that were leased.
        due_ms BIGINT NULL, attempts BIGINT NULL, message_key VARBINARY($(MAX_KEY)) NULL,
        group_key VARBINARY($(MAX_KEY)) NULL, reason VARBINARY($(MAX_REASON)) NULL, body VARBINARY(MAX) NULL);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        SET @now = dbo.dueq_now();
        SET @next_run_ms = (SELECT MIN(next_ms) FROM dbo.dueq_schedule WITH (READCOMMITTEDLOCK, READPAST) WHERE queue = @queue);
        EXEC dbo.dueq_allowance @queue, @now, @starts_ms OUTPUT, @allowed OUTPUT, @resumes_ms OUTPUT;
        -- The receivers of a limited queue take turns.
        IF @allowed > 0
        BEGIN
            UPDATE dbo.dueq_setting SET window_count = window_count WHERE queue = @queue;
            SET @now = dbo.dueq_now();
            EXEC dbo.dueq_allowance @queue, @now, @starts_ms OUTPUT, @allowed OUTPUT, @resumes_ms OUTPUT;
        END;
        IF @allowed < @max
            SET @max = @allowed;

        WHILE @max > 0 AND @found > 0 AND @leased = 0 AND @bytes <= @room
        BEGIN
            SELECT @now = dbo.dueq_now(), @found = 0, @priority = $(MAX_PRIORITY) + 1;
            DELETE FROM @visible;

            WHILE @found < @max
            BEGIN
                EXEC dbo.dueq_next_priority @queue, @now, @priority OUTPUT;
                IF @priority IS NULL
                    BREAK;
                SET @wanted = @max - @found;

                INSERT INTO @visible (id, priority, phase, visible_ms, size)
                SELECT TOP (@wanted) id, priority, phase, visible_ms, DATALENGTH(body)
                FROM dbo.dueq_message WITH (UPDLOCK, READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                WHERE queue = @queue AND phase = $(WAITING) AND priority = @priority AND visible_ms <= @now
                ORDER BY queue, phase, priority, visible_ms, id
                OPTION (OPTIMIZE FOR (@wanted = 1));
                SET @found += @@ROWCOUNT;

                INSERT INTO @visible (id, priority, phase, visible_ms, size)
                SELECT TOP (@wanted) id, priority, phase, visible_ms, DATALENGTH(body)
                FROM dbo.dueq_message WITH (UPDLOCK, READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
                WHERE queue = @queue AND phase = $(LEASED) AND priority = @priority AND visible_ms <= @now
                ORDER BY queue, phase, priority, visible_ms, id
                OPTION (OPTIMIZE FOR (@wanted = 1));
                SET @found += @@ROWCOUNT;
            END;

            -- Both searches find a message whose lease began and lapsed between them. It is left for the next look.
            IF @found > 1
                DELETE FROM @visible WHERE id IN (
                    SELECT id
                    FROM (SELECT id, COUNT(*) OVER (PARTITION BY id) AS copies,
                                 ROW_NUMBER() OVER (ORDER BY priority DESC, visible_ms, id) AS place,
                                 SUM(size) OVER (ORDER BY priority DESC, visible_ms, id ROWS UNBOUNDED PRECEDING) - size AS ahead
                          FROM @visible) AS ranked
                    WHERE copies > 1 OR place > @max OR ahead >= $(MAX_BODY));
            SET @bytes = (SELECT COALESCE(SUM(size), 0) FROM @visible);

            IF @found > 0 AND @bytes <= @room
            BEGIN
                UPDATE m
                SET attempts   = m.attempts + CASE WHEN m.phase = $(WAITING) THEN 1 ELSE @counts_suspects END,
                    phase      = CASE WHEN m.attempts + CASE WHEN m.phase = $(WAITING) THEN 1 ELSE @counts_suspects END
                                           < @last_attempt THEN $(LEASED) ELSE $(LAST) END,
                    visible_ms = @now + @lease_ms,
                    changed_ms = @now,
                    token      = @token
                FROM @visible AS v
                JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = v.id
                WHERE m.visible_ms = v.visible_ms AND m.phase = v.phase;
                SET @leased = @@ROWCOUNT;
            END;
        END;

        IF @leased > 0 AND @allowed > 0
            EXEC dbo.dueq_spend @queue, @leased;
        IF @leased > 0
            UPDATE v
            SET due_ms = m.due_ms, attempts = m.attempts, message_key = m.message_key, group_key = m.group_key, reason = m.reason, body = m.body
            FROM @visible AS v
            JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = v.id
            WHERE m.token = @token;

        SELECT CAST(@bytes AS VARCHAR(20)) + CASE WHEN @resumes_ms <= @now AND @next_run_ms <= @now THEN ',1' ELSE ',0' END AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;

    IF @leased > 0
        SELECT priority, visible_ms, id, due_ms, attempts, phase, message_key, group_key, reason, body
        FROM @visible WHERE attempts IS NOT NULL;
END;
