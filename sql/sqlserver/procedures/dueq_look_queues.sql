-- Selects the name of every queue that has been sent to. A name may repeat.
-- It passes over locked rows, so that a caller's open transaction does not stall it.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_queues
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include set_read_committed)
    SELECT name FROM dbo.dueq_queue WITH (READCOMMITTEDLOCK, READPAST);
END;
