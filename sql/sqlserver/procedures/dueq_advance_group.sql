-- Internal. Call it with the group locked, after adding or removing a message. It makes sure that the group's first
-- message is not behind, and returns 1 if it was. It deletes the row of a group that is empty.
-- Part: queues
CREATE PROCEDURE dbo.dueq_advance_group
    @queue VARBINARY($(MAX_NAME)), @group VARBINARY($(MAX_KEY)), @now BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @id BIGINT, @phase TINYINT;

    SET @id = (SELECT TOP (1) id FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_group))
               WHERE queue = @queue AND group_key = @group AND group_key IS NOT NULL
               ORDER BY queue, group_key, id);
    IF @id IS NULL
        DELETE g FROM dbo.dueq_group AS g WITH (FORCESEEK) WHERE queue = @queue AND group_key = @group;
    -- A handler's transaction may have the row, and go on to wait for the group. Only the holder of the
    -- group can change whether it is behind, so this need not wait.
    SET @phase = (SELECT phase FROM dbo.dueq_message WITH (READUNCOMMITTED) WHERE id = @id);
    IF @phase IS NULL OR @phase <> $(BEHIND)
        RETURN $(OK);

    UPDATE dbo.dueq_message SET phase = $(WAITING), changed_ms = @now WHERE id = @id;
    RETURN $(ADVANCED);
END;
