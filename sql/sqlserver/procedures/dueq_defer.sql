-- Public. Hands a message back to come again in @delay_ms, inside the caller's transaction if there is one. The attempt
-- is not counted. Returns 0, or -7 if the delivery has ended.
-- Part: queues
CREATE PROCEDURE dbo.dueq_defer
    @id BIGINT, @receipt BIGINT, @delay_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @now BIGINT, @again_ms BIGINT, @token BIGINT, @changed INT;

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_add_wait @delay_ms, @now OUTPUT, @again_ms OUTPUT;
        EXEC dbo.dueq_new_token @token OUTPUT;
        UPDATE dbo.dueq_message
        SET visible_ms = @again_ms, phase = $(WAITING), attempts = CASE WHEN attempts > 0 THEN attempts - 1 ELSE 0 END,
            token = @token, changed_ms = @now
        WHERE id = @id AND token = @receipt AND token <> 0;
        SET @changed = @@ROWCOUNT;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN CASE WHEN @changed > 0 THEN $(OK) ELSE $(LEASE_LOST) END;
END;
