-- Selects the time, the end of the pause, and the limit.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_setting
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include set_read_committed)

    -- A caller's open transaction may have the row, and must not stall this.
    SELECT dbo.dueq_now() AS now_ms, MAX(paused_until_ms) AS paused_until_ms, MAX(limit_count) AS limit_count, MAX(limit_per_ms) AS limit_per_ms
    FROM dbo.dueq_setting WITH (READUNCOMMITTED) WHERE queue = @queue;
END;
