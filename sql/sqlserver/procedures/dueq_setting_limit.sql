-- Limits a queue. Fields: count, per_ms.
-- Part: queues
CREATE PROCEDURE dbo.dueq_setting_limit
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @limit BIGINT = CAST(JSON_VALUE(@json, '$[0].count') AS BIGINT), @per_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].per_ms') AS BIGINT);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        EXEC dbo.dueq_change_setting @queue, NULL, @limit, @per_ms;
        SELECT $(OK) AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
