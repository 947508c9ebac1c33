-- Stores messages in the transaction of a joined store: all of them, or none.
-- Fields: key (optional), body, delay_ms or due_ms, and optionally group, priority and replaces.
-- Part: queues
CREATE PROCEDURE dbo.dueq_joined_send
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @statuses VARCHAR(2048);
    -- It stays NULL for one message, which is atomic by itself.
    DECLARE @in_transaction BIT;

    WHILE 1 = 1
    BEGIN
        BEGIN TRY
            EXEC dbo.dueq_check_library @library, @count;
            IF @count > 1 AND @@TRANCOUNT > 0
            BEGIN
                SAVE TRANSACTION dueq_joined_send;
                SET @in_transaction = 1;
            END
            ELSE IF @count > 1
            BEGIN
                -- With this, a call that is cancelled leaves no transaction open.
                SET XACT_ABORT ON;
                BEGIN TRANSACTION;
                SET @in_transaction = 0;
            END;

            EXEC dbo.dueq_change_items @queue, @count, @items, @data, @statuses OUTPUT;
            SELECT @statuses AS answer;
            IF @in_transaction = 0
                COMMIT TRANSACTION;
            BREAK;
        END TRY
        BEGIN CATCH
            IF @in_transaction = 0 AND @@TRANCOUNT > 0
                ROLLBACK TRANSACTION;
            IF @in_transaction = 1 AND XACT_STATE() = 1
                ROLLBACK TRANSACTION dueq_joined_send;
            -- Under XACT_ABORT, a row that another transaction added first has cost ours, so it starts again.
            IF COALESCE(@in_transaction, 1) = 1 OR ERROR_NUMBER() NOT IN (2601, 2627)
                THROW;
        END CATCH;
    END;
END;
