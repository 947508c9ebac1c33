-- Moves messages that have never been leased. Fields: key, delay_ms or due_ms, only_later, even_retrying.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_reschedule
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @now BIGINT = dbo.dueq_now();
    DECLARE @expected INT;
    DECLARE @found TABLE (
        place INT NOT NULL, id BIGINT NULL, token BIGINT NULL, old_ms BIGINT NULL, may_move INT NULL,
        only_later INT NOT NULL, even_retrying INT NOT NULL, due_ms BIGINT NOT NULL);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        -- APPLY makes one seek for each key. A join could read, and lock, every key of the queue.
        INSERT INTO @found (place, id, only_later, even_retrying, due_ms)
        SELECT item.place, m.id, CAST(JSON_VALUE(item.fields, '$.only_later') AS INT), CAST(JSON_VALUE(item.fields, '$.even_retrying') AS INT),
               COALESCE(CAST(JSON_VALUE(item.fields, '$.delay_ms') AS BIGINT) + @now,
                        CAST(JSON_VALUE(item.fields, '$.due_ms') AS BIGINT))
        FROM dbo.dueq_items(@count, @items, @data) AS item
        OUTER APPLY (SELECT TOP (1) id FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_key))
                     WHERE queue = @queue AND message_key = item.message_key AND message_key IS NOT NULL) AS m;

        -- This is apart from the look above, since holding the key while waiting for the row could deadlock.
        UPDATE found
        SET token = m.token, old_ms = m.visible_ms,
            may_move = CASE WHEN m.token = 0 OR (found.even_retrying = 1 AND m.phase = $(WAITING)) THEN 1 ELSE 0 END
        FROM @found AS found
        JOIN dbo.dueq_message AS m WITH (UPDLOCK, FORCESEEK) ON m.id = found.id;
        IF EXISTS (SELECT * FROM @found WHERE id IS NOT NULL AND token IS NULL)
            THROW 51205, 'Another transaction changed a message first', 1;
        SET @expected = (SELECT COUNT(*) FROM @found AS found
                         WHERE found.may_move = 1 AND (found.only_later = 0 OR found.old_ms < found.due_ms));

        -- The library repeats the batch if a message has changed since that look.
        UPDATE m
        SET visible_ms = found.due_ms, due_ms = CASE WHEN m.token = 0 THEN found.due_ms ELSE m.due_ms END, changed_ms = @now
        FROM @found AS found
        JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = found.id
        WHERE found.may_move = 1 AND (found.only_later = 0 OR found.old_ms < found.due_ms)
          AND m.token = found.token AND m.visible_ms = found.old_ms;
        IF @@ROWCOUNT <> @expected
            THROW 51205, 'Another transaction changed a message first', 1;

        SELECT CASE WHEN id IS NULL THEN $(NOT_FOUND) WHEN may_move = 0 THEN $(TOO_LATE) ELSE $(OK) END AS status
        FROM @found ORDER BY place;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
