-- Fails unless order_sequence could start the counter with this key, and hold its highest value. It tries
-- that and rolls it back, inside a transaction to a savepoint. Fields: highest, joined.
--
-- It also tries to add the key twice, since a login that has only EXECUTE cannot see the indexes.
-- Part: sequences
CREATE PROCEDURE dbo.dueq_sequence_check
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
    DECLARE @highest BIGINT = CAST(JSON_VALUE(@json, '$[0].highest') AS BIGINT),
            @joined BIGINT = CAST(JSON_VALUE(@json, '$[0].joined') AS BIGINT);
    -- Services take turns at one row here, which is worth a longer wait than a message is.
    IF @joined = 0
        SET LOCK_TIMEOUT 250;
    DECLARE @name VARCHAR($(MAX_SEQUENCE_KEY)) = CAST(@key AS VARCHAR($(MAX_SEQUENCE_KEY)));
    DECLARE @lower_key VARBINARY($(MAX_SEQUENCE_KEY)) = CAST(LOWER(@name COLLATE Latin1_General_CI_AS) AS VARBINARY($(MAX_SEQUENCE_KEY)));
    DECLARE @in_transaction BIT, @is_added BIT = 0, @error INT, @problem NVARCHAR(2048);

    -- A read-only database cannot be tried, and issues no numbers either.
    IF CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS VARCHAR(16)) = 'READ_ONLY'
        RETURN;

    BEGIN TRY
        IF @@TRANCOUNT > 0
        BEGIN
            SAVE TRANSACTION dueq_sequence_check;
            SET @in_transaction = 1;
        END
        ELSE
        BEGIN
            BEGIN TRANSACTION;
            SET @in_transaction = 0;
        END;

        IF NOT EXISTS (SELECT * FROM dbo.order_sequence WHERE sequence_key = @name)
        BEGIN
            -- dueq_sequence_list can see the trial, and must not take it for the counter of another service.
            IF NOT EXISTS (SELECT * FROM dbo.dueq_sequence WHERE lower_name = @lower_key)
                INSERT INTO dbo.dueq_sequence (lower_name, name, is_for_orders) VALUES (@lower_key, @key, 0);
            INSERT INTO dbo.order_sequence (sequence_key, sequence_id) VALUES (@name, 1);
        END;
        UPDATE dbo.order_sequence SET sequence_id = @highest WHERE sequence_key = @name;
        IF NOT EXISTS (SELECT * FROM dbo.order_sequence WITH (READUNCOMMITTED)
                       WHERE sequence_key = @name AND CAST(sequence_id AS BIGINT) = @highest
                         AND CAST(RTRIM(CAST(sequence_key AS VARCHAR(64))) AS VARBINARY(64)) = @key)
            THROW 50000, 'the row did not keep its key or its highest value', 1;

        SET @is_added = 1;
        INSERT INTO dbo.order_sequence (sequence_key, sequence_id) VALUES (@name, 1);
        IF (SELECT COUNT(*) FROM dbo.order_sequence WHERE sequence_key = @name) > 1
            THROW 50000, 'it has no unique key on sequence_key, so a key could get two counters. Add one', 1;
    END TRY
    BEGIN CATCH
        SELECT @error = ERROR_NUMBER(), @problem = ERROR_MESSAGE();
        IF @in_transaction = 0 AND @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        IF @in_transaction = 1 AND XACT_STATE() = 1
            ROLLBACK TRANSACTION dueq_sequence_check;
        -- These errors say nothing about the table. Babelfish has no number for the second.
        IF @in_transaction IS NULL OR XACT_STATE() = -1 OR @error IN (1205, 1222) OR @problem LIKE '%lock timeout%'
            THROW;
        IF @error IN (2601, 2627) AND @is_added = 1
            RETURN;
        IF @error IN (2601, 2627)
            IF EXISTS (SELECT * FROM dbo.order_sequence WHERE sequence_key = @name)
                THROW 51205, 'Another transaction started the counter first', 1;
        SET @problem = 'dueq: order_sequence cannot count ' + REPLACE(@name + ': ' + @problem, '%', '%%');
        THROW 50000, @problem, 1;
    END CATCH;

    -- An index with IGNORE_DUP_KEY refuses the second row without an error.
    IF @in_transaction = 0
        ROLLBACK TRANSACTION;
    ELSE
        ROLLBACK TRANSACTION dueq_sequence_check;
END;
