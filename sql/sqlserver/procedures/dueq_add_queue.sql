-- Internal. Lists a queue, unless it is listed.
-- Part: queues
CREATE PROCEDURE dbo.dueq_add_queue
    @queue VARBINARY($(MAX_NAME))
AS
BEGIN
    SET NOCOUNT ON;
    IF NOT EXISTS (SELECT * FROM dbo.dueq_queue WITH (READCOMMITTEDLOCK, READPAST) WHERE name = @queue)
        INSERT INTO dbo.dueq_queue (name) VALUES (@queue);
END;
