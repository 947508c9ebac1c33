-- Internal. Deletes a caller's message if it still has this token, and advances its group in the same step.
-- It returns 0, or -7 if it has not.
-- Part: queues
CREATE PROCEDURE dbo.dueq_remove
    @id BIGINT, @token BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @queue VARBINARY($(MAX_NAME)), @group VARBINARY($(MAX_KEY)), @now BIGINT, @deleted INT, @phase TINYINT, @unused BIGINT;
    DECLARE @in_transaction BIT = CASE WHEN @@TRANCOUNT > 0 THEN 1 ELSE 0 END;

    SELECT @queue = queue, @group = group_key FROM dbo.dueq_message WITH (READCOMMITTEDLOCK) WHERE id = @id AND token = @token;
    IF @group IS NULL
    BEGIN
        DELETE FROM dbo.dueq_message WHERE id = @id AND token = @token AND group_key IS NULL;
        RETURN CASE WHEN @@ROWCOUNT > 0 THEN $(OK) ELSE $(LEASE_LOST) END;
    END;

    SET @now = dbo.dueq_now();
    WHILE 1 = 1
    BEGIN
        BEGIN TRY
            IF @in_transaction = 1
                SAVE TRANSACTION dueq_remove;
            ELSE
            BEGIN
                -- With this, a call that is cancelled leaves no transaction open.
                SET XACT_ABORT ON;
                BEGIN TRANSACTION;
            END;
            -- The group is locked first, as by a send, so that the two cannot deadlock.
            EXEC dbo.dueq_lock_group @queue, @group, @now;
            -- The waits come here, where giving up leaves the caller's transaction usable.
            SET @phase = (SELECT phase FROM dbo.dueq_message WITH (UPDLOCK) WHERE id = @id);
            IF @phase <> $(BEHIND)
                SELECT TOP (1) @unused = token FROM dbo.dueq_message WITH (UPDLOCK, FORCESEEK, INDEX (dueq_message_by_group))
                WHERE queue = @queue AND group_key = @group AND group_key IS NOT NULL AND id > @id
                ORDER BY queue, group_key, id;
            -- A call that is cancelled between the next two steps must not be committed.
            SET XACT_ABORT ON;
            DELETE FROM dbo.dueq_message WHERE id = @id AND token = @token;
            SET @deleted = @@ROWCOUNT;
            EXEC dbo.dueq_advance_group @queue, @group, @now;
            IF @in_transaction = 0
                COMMIT TRANSACTION;
            BREAK;
        END TRY
        BEGIN CATCH
            IF @in_transaction = 0 AND @@TRANCOUNT > 0
                ROLLBACK TRANSACTION;
            IF @in_transaction = 1 AND XACT_STATE() = 1
                ROLLBACK TRANSACTION dueq_remove;
            -- Under XACT_ABORT, a row that another transaction added first has cost ours, so it starts again.
            IF @in_transaction = 1 OR ERROR_NUMBER() NOT IN (2601, 2627)
                THROW;
        END CATCH;
    END;
    RETURN CASE WHEN @deleted > 0 THEN $(OK) ELSE $(LEASE_LOST) END;
END;
