-- Internal. Locks a group until the transaction ends, and gives it a row if it has none. If another adds that row
-- at the same moment, this goes on under XACT_ABORT OFF, and otherwise fails as a duplicate.
-- Part: queues
CREATE PROCEDURE dbo.dueq_lock_group
    @queue VARBINARY($(MAX_NAME)), @group VARBINARY($(MAX_KEY)), @now BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    WHILE 1 = 1
    BEGIN
        UPDATE g SET locked_ms = @now FROM dbo.dueq_group AS g WITH (FORCESEEK) WHERE queue = @queue AND group_key = @group;
        IF @@ROWCOUNT > 0
            RETURN;
        BEGIN TRY
            INSERT INTO dbo.dueq_group (queue, group_key, locked_ms) VALUES (@queue, @group, @now);
            RETURN;
        END TRY
        BEGIN CATCH
            IF ERROR_NUMBER() NOT IN (2601, 2627) OR XACT_STATE() <> 1
                THROW;
        END CATCH;
    END;
END;
