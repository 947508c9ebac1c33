-- Internal. Stores a message, or with @replaces changes the one that has its key. It waits for any other transaction
-- that has the key. Call it with the group locked.
-- Part: queues
CREATE PROCEDURE dbo.dueq_insert
    @queue VARBINARY($(MAX_NAME)), @key VARBINARY($(MAX_KEY)), @body VARBINARY(MAX), @due_ms BIGINT, @now BIGINT,
    @priority SMALLINT, @group VARBINARY($(MAX_KEY)), @replaces BIT
AS
BEGIN
    SET NOCOUNT ON;
    -- A duplicate key must not doom the transaction of the caller. Checking for the key first would
    -- need range locks, which would make senders wait for each other.
    SET XACT_ABORT OFF;
    DECLARE @id BIGINT, @phase TINYINT = $(WAITING);

    IF @group IS NOT NULL
        SELECT TOP (1) @phase = $(BEHIND) FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_group))
        WHERE queue = @queue AND group_key = @group AND group_key IS NOT NULL
        ORDER BY queue, group_key, id;

    WHILE 1 = 1
    BEGIN
        IF @replaces = 1
            EXEC dbo.dueq_find_key @queue, @key, @id OUTPUT;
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
        IF @replaces = 0
            RETURN $(DUPLICATE);
    END;
END;
