-- Internal. Ends a delivery and keeps its message. That is dead if it is buried or on its last attempt.
-- Part: queues
CREATE PROCEDURE dbo.dueq_end_one
    @id BIGINT, @receipt BIGINT, @delay_ms BIGINT, @is_buried BIT, @reason VARBINARY(8000)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @now BIGINT, @retry_ms BIGINT, @token BIGINT, @changed INT, @position INT = 1;

    IF DATALENGTH(@reason) = 0
        SET @reason = NULL;
    WHILE @position <= DATALENGTH(@reason)
    BEGIN
        IF DATALENGTH(@reason) > $(MAX_REASON) OR SUBSTRING(@reason, @position, 1) = 0x00
            THROW 50000, 'reason may have $(MAX_REASON) bytes, and no zero byte: cast from VARCHAR, not NVARCHAR', 1;
        SET @position += 1;
    END;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_add_wait @delay_ms, @now OUTPUT, @retry_ms OUTPUT;
        EXEC dbo.dueq_new_token @token OUTPUT;
        UPDATE dbo.dueq_message
        SET visible_ms = CASE WHEN @is_buried = 1 OR phase = $(LAST) THEN @now ELSE @retry_ms END,
            phase      = CASE WHEN @is_buried = 1 OR phase = $(LAST) THEN $(LAST) ELSE $(WAITING) END,
            token = @token, changed_ms = @now, reason = @reason
        WHERE id = @id AND token = @receipt AND token <> 0;
        SET @changed = @@ROWCOUNT;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN CASE WHEN @changed > 0 THEN $(OK) ELSE $(LEASE_LOST) END;
END;
