-- Internal. Call it with the group locked, after adding or removing a message. It makes sure that the group's first
-- message is not behind, and returns 1 if it was. It deletes the row of a group that is empty.
-- Part: queues
CREATE PROCEDURE dbo.dueq_advance_group
    @queue VARBINARY($(MAX_NAME)), @group VARBINARY($(MAX_KEY)), @now BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @id BIGINT, @phase TINYINT;

    -- The library deletes a message before it locks the group, so the first may go while this looks.
    WHILE 1 = 1
    BEGIN
        SET @id = NULL;
        SELECT TOP (1) @id = id, @phase = phase FROM dbo.dueq_message WITH (READCOMMITTEDLOCK, FORCESEEK, INDEX (dueq_message_by_group))
        WHERE queue = @queue AND group_key = @group AND group_key IS NOT NULL
        ORDER BY queue, group_key, id;
        IF @id IS NULL
            DELETE g FROM dbo.dueq_group AS g WITH (FORCESEEK) WHERE queue = @queue AND group_key = @group;
        IF @id IS NULL OR @phase <> $(BEHIND)
            RETURN $(OK);

        UPDATE dbo.dueq_message SET phase = $(WAITING), changed_ms = @now WHERE id = @id AND phase = $(BEHIND);
        IF @@ROWCOUNT > 0
            RETURN $(ADVANCED);
    END;
END;
