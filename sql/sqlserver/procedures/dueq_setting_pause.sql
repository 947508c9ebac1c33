-- Pauses a queue until a time. Field: delay_ms or due_ms.
-- Part: queues
CREATE PROCEDURE dbo.dueq_setting_pause
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @until_ms BIGINT = COALESCE(dbo.dueq_now() + CAST(JSON_VALUE(@json, '$[0].delay_ms') AS BIGINT),
                                        CAST(JSON_VALUE(@json, '$[0].due_ms') AS BIGINT));

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        EXEC dbo.dueq_change_setting @queue, @until_ms, NULL, NULL;
        SELECT $(OK) AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
