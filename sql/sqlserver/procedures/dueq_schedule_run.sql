-- Sends a schedule's run and moves it on, if it still has the token. Fields: name, token, key, next_ms, new_token.
-- Part: queues
CREATE PROCEDURE dbo.dueq_schedule_run
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @name VARBINARY($(MAX_NAME)) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].name_at') AS INT), CAST(JSON_VALUE(@json, '$[0].name_size') AS INT));
    DECLARE @key VARBINARY($(MAX_KEY)) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].key_at') AS INT), CAST(JSON_VALUE(@json, '$[0].key_size') AS INT));
    DECLARE @token BIGINT = CAST(JSON_VALUE(@json, '$[0].token') AS BIGINT), @new_token BIGINT = CAST(JSON_VALUE(@json, '$[0].new_token') AS BIGINT);
    DECLARE @next_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].next_ms') AS BIGINT);
    DECLARE @now BIGINT = dbo.dueq_now(), @due_ms BIGINT, @body VARBINARY(MAX);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        UPDATE dbo.dueq_schedule SET token = @new_token WHERE queue = @queue AND name = @name AND token = @token;
        IF @@ROWCOUNT > 0
        BEGIN
            SELECT @due_ms = next_ms, @body = body FROM dbo.dueq_schedule WHERE queue = @queue AND name = @name;
            UPDATE dbo.dueq_schedule SET next_ms = @next_ms WHERE queue = @queue AND name = @name;
            EXEC dbo.dueq_store @queue, @key, @body, @due_ms, @now, 0, NULL, 0;
        END;
        SELECT CASE WHEN @due_ms IS NULL THEN $(LEASE_LOST) ELSE $(OK) END AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
