-- Internal. Counts deliveries against the limit, if it still allows that many. It returns 1 if it did.
-- Part: queues
CREATE PROCEDURE dbo.dueq_spend
    @queue VARBINARY($(MAX_NAME)), @now BIGINT, @count BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    UPDATE dbo.dueq_setting
    SET window_count    = CASE WHEN ABS(@now - window_start_ms) >= limit_per_ms THEN 0 ELSE window_count END + @count,
        window_start_ms = CASE WHEN ABS(@now - window_start_ms) >= limit_per_ms THEN @now ELSE window_start_ms END
    WHERE queue = @queue
      AND (limit_count = 0 OR CASE WHEN ABS(@now - window_start_ms) >= limit_per_ms THEN 0 ELSE window_count END + @count <= limit_count);
    RETURN @@ROWCOUNT;
END;
