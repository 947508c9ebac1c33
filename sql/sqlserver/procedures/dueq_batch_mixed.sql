-- Sends, cancels and reschedules, one by one, so two items may have one key. Each has the fields of its verb's own
-- procedure. A cancel also has cancels, and a reschedule has reschedules. A send may have group, priority and replaces.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_mixed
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

        EXEC dbo.dueq_change_items @queue, @count, @items, @data, @statuses OUTPUT;
        SELECT @statuses AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
