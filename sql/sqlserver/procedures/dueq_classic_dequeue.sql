-- The library's way to dequeue. It answers with the value, or with nothing.
-- Part: classic
CREATE PROCEDURE dbo.dueq_classic_dequeue
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @status INT, @value INT;

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        EXEC @status = dbo.dequeue @value OUTPUT;

        SELECT CASE WHEN @status = 0 THEN @value END AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
