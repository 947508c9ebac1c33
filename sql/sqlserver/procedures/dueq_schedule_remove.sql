-- Deletes a schedule, and its runs that were never leased. After a whole batch of those it stops, and answers -6.
-- Fields: name, and key and past_key, between which the keys of its runs lie.
-- Part: queues
CREATE PROCEDURE dbo.dueq_schedule_remove
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @name VARBINARY($(MAX_NAME)) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].name_at') AS INT), CAST(JSON_VALUE(@json, '$[0].name_size') AS INT));
    DECLARE @key VARBINARY($(MAX_KEY)) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].key_at') AS INT), CAST(JSON_VALUE(@json, '$[0].key_size') AS INT));
    DECLARE @past_key VARBINARY($(MAX_KEY)) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].past_key_at') AS INT), CAST(JSON_VALUE(@json, '$[0].past_key_size') AS INT));
    DECLARE @is_stored INT, @found INT;
    DECLARE @runs TABLE (id BIGINT NOT NULL);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        -- No run can be sent while this lock is held.
        UPDATE dbo.dueq_schedule SET token = token WHERE queue = @queue AND name = @name;
        SET @is_stored = @@ROWCOUNT;

        INSERT INTO @runs (id)
        SELECT TOP ($(MAX_BATCH)) id FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_key))
        WHERE queue = @queue AND message_key > @key AND message_key < @past_key AND message_key IS NOT NULL
          AND DATALENGTH(message_key) = DATALENGTH(@key) + $(RUN_TIME_SIZE) AND token = 0 AND group_key IS NULL;
        SET @found = @@ROWCOUNT;
        DELETE m FROM @runs AS run JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = run.id WHERE m.token = 0;

        IF @found < $(MAX_BATCH)
            DELETE FROM dbo.dueq_schedule WHERE queue = @queue AND name = @name;
        SELECT CASE WHEN @found = $(MAX_BATCH) THEN $(TOO_LATE) WHEN @is_stored = 0 THEN $(NOT_FOUND) ELSE $(OK) END AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
