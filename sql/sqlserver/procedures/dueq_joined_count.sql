-- As dueq_sequence_change, in the transaction of a joined store.
-- Part: sequences
CREATE PROCEDURE dbo.dueq_joined_count
    @library BIGINT, @key VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    -- Without these options, a key or a number that does not fit its column would be cut or made NULL.
    SET ANSI_PADDING, ANSI_WARNINGS, ARITHABORT, CONCAT_NULL_YIELDS_NULL ON;
    SET NUMERIC_ROUNDABORT OFF;
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @floor BIGINT = CAST(JSON_VALUE(@json, '$[0].floor') AS BIGINT),
            @add BIGINT = CAST(JSON_VALUE(@json, '$[0].add') AS BIGINT),
            @raise_to BIGINT = CAST(JSON_VALUE(@json, '$[0].raise_to') AS BIGINT),
            @end BIGINT = CAST(JSON_VALUE(@json, '$[0].end') AS BIGINT),
            @start BIGINT = CAST(JSON_VALUE(@json, '$[0].start') AS BIGINT);
    DECLARE @name VARCHAR($(MAX_SEQUENCE_KEY)) = CAST(@key AS VARCHAR($(MAX_SEQUENCE_KEY)));
    DECLARE @status INT, @before BIGINT;

    -- Outside a TRY, some errors would let it run on to the answer.
    BEGIN TRY
        EXEC dbo.dueq_check_library @library, @count;
        EXEC dbo.dueq_check_synced;
        EXEC @status = dbo.dueq_change_counter @name, @floor, @add, @raise_to, @end, @start, 0, @before OUTPUT;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    SELECT CASE WHEN @status <= 0 THEN CAST(@status AS VARCHAR(8)) + ',' + CAST(COALESCE(@before, 0) AS VARCHAR(20)) END AS answer;
END;
