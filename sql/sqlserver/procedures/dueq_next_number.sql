-- Public. Takes the next number of the sequence with this key, inside the caller's transaction if there
-- is one. Returns 0, or -22 once @last has been issued. NULL stands for a last of $(DEFAULT_LAST).
-- Part: sequences
CREATE PROCEDURE dbo.dueq_next_number
    @sequence_key NVARCHAR(4000), @last BIGINT, @number BIGINT OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    -- Without these options, a key or a number that does not fit its column would be cut or made NULL.
    SET ANSI_PADDING, ANSI_WARNINGS, ARITHABORT, CONCAT_NULL_YIELDS_NULL ON;
    SET NUMERIC_ROUNDABORT OFF;
    $(include set_read_committed)
    DECLARE @name VARCHAR($(MAX_SEQUENCE_KEY)), @end BIGINT, @before BIGINT, @status INT, @position INT = 1;
    DECLARE @year INT = YEAR(SYSUTCDATETIME()), @is_for_orders BIGINT = 0;

    SET @number = NULL;
    WHILE @position <= $(MAX_SEQUENCE_KEY) AND UNICODE(SUBSTRING(@sequence_key, @position, 1)) BETWEEN 32 AND 126
        SET @position += 1;
    SET @name = LTRIM(RTRIM(SUBSTRING(@sequence_key, 1, @position - 1)));
    IF @name IS NULL OR LEN(@name) = 0 OR DATALENGTH(CAST(@name AS NVARCHAR(4000))) <> DATALENGTH(@sequence_key)
        THROW 50000, 'sequence_key must have 1 to $(MAX_SEQUENCE_KEY) printable ASCII characters, and no space at either end', 1;
    IF @last NOT BETWEEN 1 AND $(MAX_LAST)
        THROW 50000, 'last must be from 1 to $(MAX_LAST)', 1;
    SET @end = COALESCE(@last, $(DEFAULT_LAST)) + 1;
    IF @name IN (CAST(@year - 1 AS VARCHAR(4)), CAST(@year AS VARCHAR(4)), CAST(@year + 1 AS VARCHAR(4)))
        SET @is_for_orders = 1;
    EXEC dbo.dueq_check_key_type @name;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_synced;
        IF @is_for_orders = 1
            EXEC dbo.dueq_check_other_keys @name;
        EXEC @status = dbo.dueq_change_counter @name, 1, 1, 0, @end, @is_for_orders, 0, @before OUTPUT;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    IF @status <> $(OK)
        THROW 50000, 'Other services kept changing the counter first', 1;
    IF @before < 1
        THROW 50000, 'dueq: the counter is below 1: run `dueq sequence raise`', 1;
    IF @before >= @end
        RETURN $(EXHAUSTED);
    SET @number = @before;
    RETURN $(OK);
END;
