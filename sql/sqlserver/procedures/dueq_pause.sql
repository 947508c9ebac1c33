-- Public. Stops deliveries for @duration_ms, or if that is NULL until dueq_resume. Returns 0.
-- Part: queues
CREATE PROCEDURE dbo.dueq_pause
    @queue VARBINARY(8000), @duration_ms BIGINT = NULL
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_read_committed)
    DECLARE @now BIGINT, @until_ms BIGINT = $(LATEST_MS);

    IF @duration_ms < 0
        THROW 50000, 'duration_ms is negative', 1;
    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, NULL;
        IF @duration_ms IS NOT NULL
            EXEC dbo.dueq_add_wait @duration_ms, @now OUTPUT, @until_ms OUTPUT;
        EXEC dbo.dueq_change_setting @queue, @until_ms, NULL, NULL;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN $(OK);
END;
