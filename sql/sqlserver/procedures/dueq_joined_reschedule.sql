-- Moves a message in the transaction of a joined store. Fields: key, delay_ms or due_ms, only_later, even_retrying.
-- Part: queues
CREATE PROCEDURE dbo.dueq_joined_reschedule
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @key_at BIGINT = CAST(JSON_VALUE(@json, '$[0].key_at') AS BIGINT),
            @key_size BIGINT = CAST(JSON_VALUE(@json, '$[0].key_size') AS BIGINT),
            @delay_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].delay_ms') AS BIGINT),
            @due_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].due_ms') AS BIGINT),
            @only_later BIGINT = CAST(JSON_VALUE(@json, '$[0].only_later') AS BIGINT),
            @even_retrying BIGINT = CAST(JSON_VALUE(@json, '$[0].even_retrying') AS BIGINT);
    DECLARE @key VARBINARY($(MAX_KEY)) = SUBSTRING(@data, CAST(@key_at AS INT), CAST(@key_size AS INT));
    DECLARE @now BIGINT = dbo.dueq_now(), @status INT;

    -- Outside a TRY, some errors would let it run on to the answer.
    BEGIN TRY
        EXEC dbo.dueq_check_library @library, @count;
        SET @due_ms = COALESCE(@now + @delay_ms, @due_ms);
        EXEC @status = dbo.dueq_reschedule_one @queue, @key, @due_ms, @only_later, @even_retrying, @now;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    SELECT @status AS answer;
END;
