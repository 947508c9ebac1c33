-- As dueq_batch_send, with more fields, each optional: group, priority and replaces. Two items may have one key.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_send_with
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @statuses VARCHAR(2048);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        EXEC dbo.dueq_send_items @queue, @count, @items, @data, @statuses OUTPUT;
        SELECT @statuses AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
