-- Internal. Does the work of dueq_send_with. It waits for any other transaction that has the key or the group.
-- Part: queues
CREATE PROCEDURE dbo.dueq_send_one
    @queue VARBINARY($(MAX_NAME)), @key VARBINARY($(MAX_KEY)), @body VARBINARY(MAX), @due_ms BIGINT, @now BIGINT,
    @priority SMALLINT, @group VARBINARY($(MAX_KEY)), @replaces BIT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @status INT;
    DECLARE @in_transaction BIT = CASE WHEN @@TRANCOUNT > 0 THEN 1 ELSE 0 END;

    EXEC dbo.dueq_add_queue @queue;
    IF @group IS NULL
    BEGIN
        EXEC @status = dbo.dueq_store @queue, @key, @body, @due_ms, @now, @priority, @group, @replaces;
        RETURN @status;
    END;

    WHILE 1 = 1
    BEGIN
        BEGIN TRY
            IF @in_transaction = 1
                SAVE TRANSACTION dueq_send_one;
            ELSE
            BEGIN
                -- With this, a call that is cancelled leaves no transaction open.
                SET XACT_ABORT ON;
                BEGIN TRANSACTION;
            END;
            -- The id is drawn under the lock, so ids rise in the order of the commits.
            EXEC dbo.dueq_lock_group @queue, @group, @now;
            EXEC @status = dbo.dueq_store @queue, @key, @body, @due_ms, @now, @priority, @group, @replaces;
            EXEC dbo.dueq_advance_group @queue, @group, @now;
            IF @in_transaction = 0
                COMMIT TRANSACTION;
            BREAK;
        END TRY
        BEGIN CATCH
            IF @in_transaction = 0 AND @@TRANCOUNT > 0
                ROLLBACK TRANSACTION;
            IF @in_transaction = 1 AND XACT_STATE() = 1
                ROLLBACK TRANSACTION dueq_send_one;
            -- Under XACT_ABORT, a row that another transaction added first has cost ours, so it starts again.
            IF @in_transaction = 1 OR ERROR_NUMBER() NOT IN (2601, 2627)
                THROW;
        END CATCH;
    END;
    RETURN @status;
END;
