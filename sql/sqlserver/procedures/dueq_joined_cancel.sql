-- A joined store's way to dueq_cancel. Field: key.
-- Part: queues
CREATE PROCEDURE dbo.dueq_joined_cancel
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @key_at BIGINT = CAST(JSON_VALUE(@json, '$[0].key_at') AS BIGINT),
            @key_size BIGINT = CAST(JSON_VALUE(@json, '$[0].key_size') AS BIGINT);
    DECLARE @key VARBINARY($(MAX_KEY)) = SUBSTRING(@data, CAST(@key_at AS INT), CAST(@key_size AS INT));
    DECLARE @status INT;

    -- Outside a TRY, some errors would let it run on to the answer.
    BEGIN TRY
        EXEC dbo.dueq_check_library @library, @count;
        EXEC @status = dbo.dueq_cancel @queue, @key;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    SELECT @status AS answer;
END;
