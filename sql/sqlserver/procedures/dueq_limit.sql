-- Public. Allows @count deliveries in each window of @per_ms. A count of 0 removes the limit. Returns 0.
-- Part: queues
CREATE PROCEDURE dbo.dueq_limit
    @queue VARBINARY(8000), @count BIGINT, @per_ms BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_read_committed)

    IF @count = 0
        SET @per_ms = 0;
    ELSE IF @count IS NULL OR @per_ms IS NULL OR @count NOT BETWEEN 1 AND 4294967295 OR @per_ms NOT BETWEEN 1 AND $(LATEST_MS)
        THROW 50000, 'count must be from 0 to 4294967295, and per_ms above zero', 1;
    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        EXEC dbo.dueq_check_names @queue, NULL;
        EXEC dbo.dueq_change_setting @queue, NULL, @count, @per_ms;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN $(OK);
END;
