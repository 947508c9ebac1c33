-- Public. Leases the next visible message, inside the caller's transaction if there is one. It does not
-- wait for one. It selects one row or none, and returns 0 or -1 accordingly. NULL stands for a lease of
-- 30 s, and for 20 attempts.
--
-- It finds a message without keeping a lock, so that the caller holds only the one that it leases.
-- The update checks again, and passes over a row that another receiver has locked since.
-- Part: queues
CREATE PROCEDURE dbo.dueq_receive
    @queue VARBINARY(8000), @lease_ms BIGINT = NULL, @max_attempts BIGINT = NULL
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @name VARBINARY($(MAX_NAME)), @now BIGINT, @end_ms BIGINT, @token BIGINT, @status INT;
    DECLARE @id BIGINT, @visible_ms BIGINT, @lapsed_id BIGINT, @lapsed_ms BIGINT, @unused BIGINT;
    DECLARE @old_token BIGINT, @attempt BIGINT, @due_ms BIGINT, @key VARBINARY($(MAX_KEY)), @body VARBINARY(MAX);
    DECLARE @group VARBINARY($(MAX_KEY)), @reason VARBINARY($(MAX_REASON)), @priority SMALLINT = $(MAX_PRIORITY) + 1;
    DECLARE @starts_ms BIGINT, @allowed BIGINT, @resumes_ms BIGINT, @is_counted INT;
    DECLARE @after_ms BIGINT = -1, @after_id BIGINT = 0;

    IF @lease_ms < 1 OR @max_attempts < 1
        THROW 50000, 'lease_ms and max_attempts must be above zero', 1;
    SET @lease_ms = COALESCE(@lease_ms, $(DEFAULT_LEASE_MS));
    SET @max_attempts = COALESCE(@max_attempts, $(DEFAULT_MAX_ATTEMPTS));

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, NULL;
        EXEC dbo.dueq_new_token @token OUTPUT;
        SET @name = @queue;
        SET @now = dbo.dueq_now();
        EXEC dbo.dueq_allowance @name, @now, @starts_ms OUTPUT, @allowed OUTPUT, @resumes_ms OUTPUT;
        SELECT @status = CASE WHEN @allowed = 0 THEN $(EMPTY) END, @is_counted = CASE WHEN @allowed IS NULL THEN 1 ELSE 0 END;
        IF @status IS NULL
            EXEC dbo.dueq_next_priority @name, @now, @priority OUTPUT;
        WHILE @status IS NULL
        BEGIN
            EXEC dbo.dueq_add_wait @lease_ms, @now OUTPUT, @end_ms OUTPUT;
            SELECT @id = NULL, @lapsed_id = NULL, @old_token = NULL;
            -- The token is not in the index. Reading it makes READPAST pass over a row whose index entry is not locked.
            SELECT TOP (1) @id = id, @visible_ms = visible_ms, @unused = token
            FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
            WHERE queue = @name AND phase = $(WAITING) AND priority = @priority AND visible_ms <= @now
              AND visible_ms >= @after_ms AND (visible_ms > @after_ms OR id > @after_id)
            ORDER BY queue, phase, priority, visible_ms, id;
            SELECT TOP (1) @lapsed_id = id, @lapsed_ms = visible_ms, @unused = token
            FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST, FORCESEEK, INDEX (dueq_message_by_priority))
            WHERE queue = @name AND phase = $(LEASED) AND priority = @priority AND visible_ms <= @now
              AND visible_ms >= @after_ms AND (visible_ms > @after_ms OR id > @after_id)
            ORDER BY queue, phase, priority, visible_ms, id;
            IF @id IS NULL OR (@lapsed_id IS NOT NULL AND (@lapsed_ms < @visible_ms OR (@lapsed_ms = @visible_ms AND @lapsed_id < @id)))
                SELECT @id = @lapsed_id, @visible_ms = @lapsed_ms;
            -- The search finds a row that has only an update lock, and the update passes over it. So the next search starts after it.
            SELECT @after_ms = CASE WHEN @id IS NULL THEN -1 ELSE @visible_ms END, @after_id = COALESCE(@id, 0);

            -- The delivery is counted first, so that a call that is cancelled cannot pass the limit.
            IF @id IS NOT NULL AND @is_counted = 0
            BEGIN
                EXEC @is_counted = dbo.dueq_spend @name, 1;
                EXEC dbo.dueq_add_wait @lease_ms, @now OUTPUT, @end_ms OUTPUT;
            END;
            IF @priority IS NULL OR (@id IS NOT NULL AND @is_counted = 0)
                SET @status = $(EMPTY);
            ELSE IF @id IS NULL
                EXEC dbo.dueq_next_priority @name, @now, @priority OUTPUT;
            ELSE
            BEGIN
                SELECT @old_token = token, @attempt = attempts + 1
                FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST) WHERE id = @id;

                UPDATE dbo.dueq_message WITH (READCOMMITTEDLOCK, READPAST)
                SET phase = CASE WHEN @attempt < @max_attempts THEN $(LEASED) ELSE $(LAST) END, visible_ms = @end_ms,
                    attempts = @attempt, token = @token, changed_ms = @now
                WHERE id = @id AND token = @old_token AND visible_ms = @visible_ms AND phase <> $(LAST);
                -- Until that update, the body could be replaced.
                IF @@ROWCOUNT > 0
                    SELECT @status = $(OK), @due_ms = due_ms, @key = message_key, @group = group_key, @reason = reason, @body = body
                    FROM dbo.dueq_message WITH (READCOMMITTEDLOCK) WHERE id = @id AND token = @token;
            END;
        END;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;

    SELECT @id AS id, @token AS receipt, @key AS message_key, @body AS body, @attempt AS attempt, @due_ms AS due_unix_ms,
           @group AS group_key, @priority AS priority, @reason AS reason
    WHERE @status = $(OK);
    RETURN @status;
END;
