-- The library's way to enqueue. It answers with the status. Field: value.
-- Part: classic
CREATE PROCEDURE dbo.dueq_classic_enqueue
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @status INT, @value INT = CAST(JSON_VALUE(CAST(@items AS VARCHAR(8000)), '$[0].value') AS INT);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        EXEC @status = dbo.enqueue @value;

        SELECT @status AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
