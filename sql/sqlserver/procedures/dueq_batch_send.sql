-- Stores messages. Fields: key (optional), body, and delay_ms or due_ms. No two items have one key.
-- If another transaction takes a key between the two statements, the unique index fails the batch,
-- and the library repeats it. Range locks would make senders wait for each other.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_send
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @now BIGINT = dbo.dueq_now();
    DECLARE @taken TABLE (place INT NOT NULL);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        IF NOT EXISTS (SELECT * FROM dbo.dueq_queue WITH (READCOMMITTEDLOCK, READPAST) WHERE name = @queue)
            INSERT INTO dbo.dueq_queue (name) VALUES (@queue);

        -- APPLY makes one seek for each key. A join could read, and lock, every key of the queue.
        INSERT INTO @taken (place)
        SELECT item.place
        FROM dbo.dueq_items(@count, @items, @data) AS item
        CROSS APPLY (SELECT TOP (1) id FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_key))
                     WHERE queue = @queue AND message_key = item.message_key AND message_key IS NOT NULL) AS m;

        INSERT INTO dbo.dueq_message (queue, phase, attempts, token, changed_ms, visible_ms, due_ms, message_key, body)
        SELECT @queue, $(WAITING), 0, 0, @now, due_ms, due_ms, message_key, body
        FROM (SELECT item.place, item.message_key,
                     COALESCE(CAST(JSON_VALUE(item.fields, '$.delay_ms') AS BIGINT) + @now,
                              CAST(JSON_VALUE(item.fields, '$.due_ms') AS BIGINT)) AS due_ms,
                     SUBSTRING(@data, CAST(JSON_VALUE(item.fields, '$.body_at') AS INT),
                                      CAST(JSON_VALUE(item.fields, '$.body_size') AS INT)) AS body
              FROM dbo.dueq_items(@count, @items, @data) AS item) AS sent
        WHERE place NOT IN (SELECT place FROM @taken)
        ORDER BY place;

        SELECT CASE WHEN taken.place IS NULL THEN $(OK) ELSE $(DUPLICATE) END AS status
        FROM dbo.dueq_items(@count, @items, @data) AS item
        LEFT JOIN @taken AS taken ON taken.place = item.place
        ORDER BY item.place;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
