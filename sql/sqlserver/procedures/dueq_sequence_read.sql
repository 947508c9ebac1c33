-- Selects the counter with this key, which is NULL where there is no row. Field: joined.
-- Part: sequences
CREATE PROCEDURE dbo.dueq_sequence_read
    @library BIGINT, @key VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @joined BIGINT = CAST(JSON_VALUE(@json, '$[0].joined') AS BIGINT);
    -- Services take turns at one row here, which is worth a longer wait than a message is.
    IF @joined = 0
        SET LOCK_TIMEOUT 250;
    DECLARE @name VARCHAR($(MAX_SEQUENCE_KEY)) = CAST(@key AS VARCHAR($(MAX_SEQUENCE_KEY)));
    DECLARE @value BIGINT;

    EXEC dbo.dueq_check_key_type @name;
    -- Outside a TRY, some errors would let it run on to the answer.
    BEGIN TRY
        EXEC dbo.dueq_find_counter @name, @value OUTPUT;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    SELECT @value AS sequence_id;
END;
