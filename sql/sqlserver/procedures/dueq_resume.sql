-- Public. Ends a pause, if there is one. Returns 0.
-- Part: queues
CREATE PROCEDURE dbo.dueq_resume
    @queue VARBINARY(8000)
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_read_committed)

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, NULL;
        EXEC dbo.dueq_change_setting @queue, 0, NULL, NULL;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN $(OK);
END;
