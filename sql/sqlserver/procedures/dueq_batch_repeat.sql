-- Replaces messages by new ones with the same key, body, priority and group. Fields: id, token, and delay_ms or due_ms.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_repeat
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @now BIGINT = dbo.dueq_now();
    DECLARE @expected INT, @status INT, @done INT = $(OK), @group VARBINARY($(MAX_KEY));
    DECLARE @held TABLE (
        place INT NOT NULL, group_key VARBINARY($(MAX_KEY)) NULL, id BIGINT NOT NULL, token BIGINT NOT NULL,
        message_key VARBINARY($(MAX_KEY)) NULL, body VARBINARY(MAX) NOT NULL, priority SMALLINT NOT NULL, due_ms BIGINT NOT NULL);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        INSERT INTO @held (place, group_key, id, token, message_key, body, priority, due_ms)
        SELECT item.place, m.group_key, m.id, m.token, m.message_key, m.body, m.priority,
               COALESCE(CAST(JSON_VALUE(item.fields, '$.delay_ms') AS BIGINT) + @now,
                        CAST(JSON_VALUE(item.fields, '$.due_ms') AS BIGINT))
        FROM dbo.dueq_items(@count, @items, @data) AS item
        JOIN dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, FORCESEEK) ON m.id = item.id
        WHERE m.token = item.token;
        SET @expected = @@ROWCOUNT;

        -- Groups are locked before their messages, as by a send, so that the two cannot deadlock.
        UPDATE g SET locked_ms = @now
        FROM @held AS held
        JOIN dbo.dueq_group AS g WITH (FORCESEEK) ON g.queue = @queue AND g.group_key = held.group_key;

        -- The delete checks again, and the library repeats a batch that differs.
        DELETE m
        FROM @held AS held
        JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = held.id
        WHERE m.token = held.token;
        IF @@ROWCOUNT <> @expected
            THROW 51205, 'Another transaction changed a message first', 1;

        INSERT INTO dbo.dueq_message (queue, phase, attempts, token, changed_ms, visible_ms, due_ms, message_key, body, priority, group_key)
        SELECT @queue, CASE WHEN group_key IS NULL THEN $(WAITING) ELSE $(BEHIND) END, 0, 0, @now, due_ms, due_ms, message_key, body,
               priority, group_key
        FROM @held ORDER BY place;

        SET @group = (SELECT TOP (1) group_key FROM @held WHERE group_key IS NOT NULL ORDER BY group_key);
        WHILE @group IS NOT NULL
        BEGIN
            EXEC @status = dbo.dueq_advance_group @queue, @group, @now;
            SET @done = CASE WHEN @status = $(ADVANCED) THEN @status ELSE @done END;
            SET @group = (SELECT TOP (1) group_key FROM @held WHERE group_key > @group ORDER BY group_key);
        END;

        SELECT CASE WHEN held.id IS NULL THEN $(LEASE_LOST) ELSE @done END AS status
        FROM dbo.dueq_items(@count, @items, @data) AS item
        LEFT JOIN @held AS held ON held.place = item.place
        ORDER BY item.place;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
