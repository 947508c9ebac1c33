-- Internal. Counts deliveries against the limit, if it and the pause still allow that many. It returns 1 if it did.
-- Part: queues
CREATE PROCEDURE dbo.dueq_spend
    @queue VARBINARY($(MAX_NAME)), @count BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @now BIGINT, @start_ms BIGINT;

    WHILE 1 = 1
    BEGIN
        -- The clock is read after any wait, and after the window. An older reading would seem to be in another one.
        UPDATE dbo.dueq_setting SET window_count = window_count WHERE queue = @queue;
        SET @start_ms = (SELECT window_start_ms FROM dbo.dueq_setting WHERE queue = @queue);
        SET @now = dbo.dueq_now();
        UPDATE dbo.dueq_setting
        SET window_count    = CASE WHEN ABS(@now - @start_ms) >= limit_per_ms THEN 0 ELSE window_count END + @count,
            window_start_ms = CASE WHEN ABS(@now - @start_ms) >= limit_per_ms THEN @now ELSE @start_ms END
        WHERE queue = @queue AND window_start_ms = @start_ms AND paused_until_ms <= @now
          AND (ABS(@now - @start_ms) >= limit_per_ms OR window_count + @count <= limit_count);
        IF @@ROWCOUNT > 0
            RETURN 1;
        IF NOT EXISTS (SELECT * FROM dbo.dueq_setting WHERE queue = @queue AND window_start_ms <> @start_ms)
            RETURN 0;
    END;
END;
