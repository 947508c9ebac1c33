-- Public. Withdraws a message, inside the caller's transaction if there is one.
-- Returns 0, -4 if there is no such message, or -6 if it has been leased.
-- Part: queues
CREATE PROCEDURE dbo.dueq_cancel
    @queue VARBINARY(8000), @key VARBINARY(8000)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @id BIGINT, @token BIGINT, @status INT = $(LEASE_LOST);

    IF @key IS NULL
        THROW 50000, 'key must have 1 to $(MAX_KEY) bytes', 1;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, @key;
        -- There is no READPAST, so a locked row is waited for. If it changes after the look, look again.
        WHILE @status <> $(OK)
        BEGIN
            SET @token = NULL;
            EXEC dbo.dueq_find_key @queue, @key, @id OUTPUT;
            IF @id IS NULL
                RETURN $(NOT_FOUND);

            -- This is apart from the look above, since holding the key while waiting for the row could deadlock.
            SELECT @token = token FROM dbo.dueq_message WITH (READCOMMITTEDLOCK) WHERE id = @id;
            IF @token <> 0
                RETURN $(TOO_LATE);

            EXEC @status = dbo.dueq_remove @id, 0;
        END;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN $(OK);
END;
