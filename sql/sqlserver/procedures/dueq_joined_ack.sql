-- A joined store's way to dueq_ack. Fields: id, token.
-- Part: queues
CREATE PROCEDURE dbo.dueq_joined_ack
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @id BIGINT = CAST(JSON_VALUE(@json, '$[0].id') AS BIGINT),
            @token BIGINT = CAST(JSON_VALUE(@json, '$[0].token') AS BIGINT);
    DECLARE @status INT;

    -- Outside a TRY, some errors would let it run on to the answer.
    BEGIN TRY
        EXEC dbo.dueq_check_library @library, @count;
        EXEC @status = dbo.dueq_ack @id, @token;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    SELECT @status AS answer;
END;
