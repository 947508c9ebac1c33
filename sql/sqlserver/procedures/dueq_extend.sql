-- Public. Makes a lease end @lease_ms from now, inside the caller's transaction if there is one.
-- Returns 0, or -7 if the delivery has ended.
-- Part: queues
CREATE PROCEDURE dbo.dueq_extend
    @id BIGINT, @receipt BIGINT, @lease_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @now BIGINT, @end_ms BIGINT, @changed INT;

    IF @lease_ms < 0
        THROW 50000, 'lease_ms is negative', 1;
    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_add_wait @lease_ms, @now OUTPUT, @end_ms OUTPUT;
        UPDATE dbo.dueq_message SET visible_ms = @end_ms WHERE id = @id AND token = @receipt AND token <> 0;
        SET @changed = @@ROWCOUNT;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN CASE WHEN @changed > 0 THEN $(OK) ELSE $(LEASE_LOST) END;
END;
