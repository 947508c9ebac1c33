-- Deletes messages that have never been leased. Field: key.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_cancel
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @now BIGINT = dbo.dueq_now();
    DECLARE @expected INT, @status INT, @done INT = $(OK), @group VARBINARY($(MAX_KEY));
    DECLARE @found TABLE (place INT NOT NULL, group_key VARBINARY($(MAX_KEY)) NULL, id BIGINT NULL, token BIGINT NULL);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        -- APPLY makes one seek for each key. A join could read, and lock, every key of the queue.
        INSERT INTO @found (place, id)
        SELECT item.place, m.id
        FROM dbo.dueq_items(@count, @items, @data) AS item
        OUTER APPLY (SELECT TOP (1) id FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_key))
                     WHERE queue = @queue AND message_key = item.message_key AND message_key IS NOT NULL) AS m;

        -- This is apart from the look above, since holding the key while waiting for the row could deadlock.
        UPDATE found
        SET token = m.token, group_key = CASE WHEN m.token = 0 THEN m.group_key END
        FROM @found AS found
        JOIN dbo.dueq_message AS m WITH (READCOMMITTEDLOCK, FORCESEEK) ON m.id = found.id;
        IF EXISTS (SELECT * FROM @found WHERE id IS NOT NULL AND token IS NULL)
            THROW 51205, 'Another transaction changed a message first', 1;
        SET @expected = (SELECT COUNT(*) FROM @found WHERE token = 0);

        -- Groups are locked before their messages, as by a send, so that the two cannot deadlock.
        UPDATE g SET locked_ms = @now
        FROM @found AS found
        JOIN dbo.dueq_group AS g WITH (FORCESEEK) ON g.queue = @queue AND g.group_key = found.group_key;

        -- The library repeats the batch if a message has changed since that look.
        DELETE m
        FROM @found AS found
        JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = found.id
        WHERE found.token = 0 AND m.token = 0;
        IF @@ROWCOUNT <> @expected
            THROW 51205, 'Another transaction changed a message first', 1;

        SET @group = (SELECT TOP (1) group_key FROM @found WHERE group_key IS NOT NULL ORDER BY group_key);
        WHILE @group IS NOT NULL
        BEGIN
            EXEC @status = dbo.dueq_advance_group @queue, @group, @now;
            SET @done = CASE WHEN @status = $(ADVANCED) THEN @status ELSE @done END;
            SET @group = (SELECT TOP (1) group_key FROM @found WHERE group_key > @group ORDER BY group_key);
        END;

        SELECT CASE WHEN id IS NULL THEN $(NOT_FOUND) WHEN token <> 0 THEN $(TOO_LATE) ELSE @done END AS status
        FROM @found ORDER BY place;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
