-- Internal. Says when the pause and the limit next allow a delivery, and how many they allow now. That is NULL for any number.
-- Part: queues
CREATE PROCEDURE dbo.dueq_allowance
    @queue VARBINARY($(MAX_NAME)), @now BIGINT, @starts_ms BIGINT OUTPUT, @allowed BIGINT OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @window_end_ms BIGINT;

    SELECT @starts_ms = 0, @allowed = NULL;
    SELECT @starts_ms = paused_until_ms, @window_end_ms = window_start_ms + limit_per_ms,
           @allowed = CASE WHEN limit_count > 0 THEN limit_count - CASE WHEN ABS(@now - window_start_ms) >= limit_per_ms THEN 0 ELSE window_count END END
    FROM dbo.dueq_setting WITH (FORCESEEK) WHERE queue = @queue;
    IF @allowed <= 0 AND @window_end_ms > @starts_ms
        SET @starts_ms = @window_end_ms;
    IF @starts_ms > @now
        SET @allowed = 0;
END;
