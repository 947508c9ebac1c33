-- Internal. Says when the pause and the limit next allow a delivery, and how many they allow now. That is NULL for any number.
-- It also gives the end of the pause, which holds back a schedule's runs. A limit does not.
-- Part: queues
CREATE PROCEDURE dbo.dueq_allowance
    @queue VARBINARY($(MAX_NAME)), @now BIGINT, @starts_ms BIGINT OUTPUT, @allowed BIGINT OUTPUT, @resumes_ms BIGINT OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @count BIGINT, @per_ms BIGINT, @start_ms BIGINT, @used BIGINT;

    SET @starts_ms = 0;
    SELECT @starts_ms = paused_until_ms, @count = limit_count, @per_ms = limit_per_ms, @start_ms = window_start_ms, @used = window_count
    FROM dbo.dueq_setting WITH (FORCESEEK) WHERE queue = @queue;
    SET @resumes_ms = @starts_ms;
    SET @allowed = CASE WHEN @count > 0 THEN @count - CASE WHEN ABS(@now - @start_ms) >= @per_ms THEN 0 ELSE @used END END;
    IF @allowed <= 0 AND @start_ms + @per_ms > @starts_ms
        SET @starts_ms = @start_ms + @per_ms;
    IF @starts_ms > @now
        SET @allowed = 0;
END;
