-- Internal. Stores a message, or with @replaces changes the one that has its key. It waits for any other transaction
-- that has the key. Call it with the group locked. If another takes the key just after the look, this goes on under
-- XACT_ABORT OFF, and otherwise fails as a duplicate. Range locks would make senders wait for each other.
-- Part: queues
CREATE PROCEDURE dbo.dueq_store
    @queue VARBINARY($(MAX_NAME)), @key VARBINARY($(MAX_KEY)), @body VARBINARY(MAX), @due_ms BIGINT, @now BIGINT,
    @priority SMALLINT, @group VARBINARY($(MAX_KEY)), @replaces BIT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @id BIGINT, @phase TINYINT = $(WAITING);

    IF @group IS NOT NULL
        SELECT TOP (1) @phase = $(BEHIND) FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_group))
        WHERE queue = @queue AND group_key = @group AND group_key IS NOT NULL
        ORDER BY queue, group_key, id;

    WHILE 1 = 1
    BEGIN
        IF @key IS NOT NULL
            EXEC dbo.dueq_find_key @queue, @key, @id OUTPUT;
        IF @id IS NOT NULL AND @replaces = 0
            RETURN $(DUPLICATE);
        IF @id IS NOT NULL
        BEGIN
            UPDATE dbo.dueq_message SET body = @body, visible_ms = @due_ms, due_ms = @due_ms, changed_ms = @now
            WHERE id = @id AND token = 0;
            IF @@ROWCOUNT > 0
                RETURN $(OK);
            IF EXISTS (SELECT * FROM dbo.dueq_message WITH (READCOMMITTEDLOCK) WHERE id = @id)
                RETURN $(TOO_LATE);
        END;

        BEGIN TRY
            INSERT INTO dbo.dueq_message (queue, phase, attempts, token, changed_ms, visible_ms, due_ms, message_key, body, priority, group_key)
            VALUES (@queue, @phase, 0, 0, @now, @due_ms, @due_ms, @key, @body, @priority, @group);
            RETURN $(OK);
        END TRY
        BEGIN CATCH
            IF ERROR_NUMBER() NOT IN (2601, 2627) OR XACT_STATE() = -1
                THROW;
        END CATCH;
    END;
END;
