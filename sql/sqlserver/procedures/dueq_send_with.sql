-- Public. As dueq_send, with a group, a priority, or @replace 1 to give a stored message with this key the new body
-- and due time. Returns 0, -5 if a stored message has this key, or -6 if the message to replace has been leased.
-- Part: queues
CREATE PROCEDURE dbo.dueq_send_with
    @queue VARBINARY(8000), @key VARBINARY(8000), @body VARBINARY(MAX), @delay_ms BIGINT,
    @group VARBINARY(8000) = NULL, @priority BIGINT = NULL, @replace BIT = NULL
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @now BIGINT, @due_ms BIGINT, @status INT, @position INT = 1;

    IF @body IS NULL OR DATALENGTH(@body) > $(MAX_BODY)
        THROW 50000, 'body must have 0 to $(MAX_BODY) bytes', 1;
    IF @priority NOT BETWEEN -$(MAX_PRIORITY) AND $(MAX_PRIORITY)
        THROW 50000, 'priority must be from -$(MAX_PRIORITY) to $(MAX_PRIORITY)', 1;
    IF @replace = 1 AND @key IS NULL
        THROW 50000, 'key must have 1 to $(MAX_KEY) bytes', 1;
    IF DATALENGTH(@group) NOT BETWEEN 1 AND $(MAX_KEY)
        THROW 50000, 'group must have 1 to $(MAX_KEY) bytes', 1;
    WHILE @position <= DATALENGTH(@group)
    BEGIN
        IF SUBSTRING(@group, @position, 1) = 0x00
            THROW 50000, 'group may hold no zero byte: cast from VARCHAR, not NVARCHAR', 1;
        SET @position += 1;
    END;
    SELECT @priority = COALESCE(@priority, 0), @replace = COALESCE(@replace, 0);

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, @key;
        EXEC dbo.dueq_add_wait @delay_ms, @now OUTPUT, @due_ms OUTPUT;
        EXEC @status = dbo.dueq_send_one @queue, @key, @body, @due_ms, @now, @priority, @group, @replace;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
