-- Changes a counter as dueq_change_counter does. It answers with the status and the value from before,
-- or with nothing if another service was quicker. Fields: floor, add, raise_to, end, start (optional), optimistic.
-- Part: sequences
CREATE PROCEDURE dbo.dueq_sequence_change
    @library BIGINT, @key VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    -- Services take turns at one row here, which is worth a longer wait than a message is.
    SET LOCK_TIMEOUT 250;
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @floor BIGINT = CAST(JSON_VALUE(@json, '$[0].floor') AS BIGINT),
            @add BIGINT = CAST(JSON_VALUE(@json, '$[0].add') AS BIGINT),
            @raise_to BIGINT = CAST(JSON_VALUE(@json, '$[0].raise_to') AS BIGINT),
            @end BIGINT = CAST(JSON_VALUE(@json, '$[0].end') AS BIGINT),
            @start BIGINT = CAST(JSON_VALUE(@json, '$[0].start') AS BIGINT),
            @optimistic BIGINT = CAST(JSON_VALUE(@json, '$[0].optimistic') AS BIGINT);
    DECLARE @name VARCHAR($(MAX_SEQUENCE_KEY)) = CAST(@key AS VARCHAR($(MAX_SEQUENCE_KEY)));
    DECLARE @status INT, @before BIGINT;

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;
        EXEC @status = dbo.dueq_change_counter @name, @floor, @add, @raise_to, @end, @start, @optimistic, @before OUTPUT;

        SELECT CASE WHEN @status <= 0 THEN CAST(@status AS VARCHAR(8)) + ',' + CAST(COALESCE(@before, 0) AS VARCHAR(20)) END AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
