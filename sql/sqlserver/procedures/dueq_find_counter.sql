-- Internal. Reads a counter, and gives NULL if it has no row. Collations differ in which keys they take
-- for one, so it refuses a key that the table has in another letter case or form.
-- Part: sequences
CREATE PROCEDURE dbo.dueq_find_counter
    @name VARCHAR($(MAX_SEQUENCE_KEY)), @value BIGINT OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @rows INT, @stored VARCHAR(64), @started VARBINARY($(MAX_SEQUENCE_KEY)), @problem NVARCHAR(400);

    SELECT @rows = COUNT(*), @value = MAX(COALESCE(CAST(sequence_id AS BIGINT), -1)), @stored = MAX(RTRIM(CAST(sequence_key AS VARCHAR(64))))
    FROM dbo.order_sequence WITH (FORCESEEK) WHERE sequence_key = @name;
    -- This reads every key, and must not wait for the transactions of other sequences.
    IF @rows = 0
    BEGIN
        SELECT @stored = RTRIM(CAST(sequence_key AS VARCHAR(64))) FROM dbo.order_sequence WITH (READUNCOMMITTED)
        WHERE RTRIM(CAST(sequence_key AS VARCHAR(64))) COLLATE Latin1_General_CI_AS = @name;
        SELECT @started = name FROM dbo.dueq_sequence WITH (READUNCOMMITTED)
        WHERE lower_name = CAST(LOWER(@name COLLATE Latin1_General_CI_AS) AS VARBINARY($(MAX_SEQUENCE_KEY)));
    END;

    SET @problem = CASE WHEN CAST(@stored AS VARBINARY(64)) <> CAST(@name AS VARBINARY(64))
                            THEN 'order_sequence spells the key ' + @name + ' as ' + @stored
                        WHEN @started <> CAST(@name AS VARBINARY(64))
                            THEN 'dueq_sequence spells the key ' + @name + ' as ' + CAST(@started AS VARCHAR(64))
                        WHEN @rows > 1 THEN 'order_sequence has more than one row for ' + @name
                        WHEN @value < 0 THEN 'order_sequence has a sequence_id that is NULL or negative for ' + @name END;
    IF @problem IS NOT NULL
    BEGIN
        SET @problem = 'dueq: ' + REPLACE(@problem, '%', '%%');
        THROW 50000, @problem, 1;
    END;
END;
