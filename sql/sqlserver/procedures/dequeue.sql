-- Public. Takes the oldest value. Returns 0, or -1 on failure or if the table is empty.
-- Part: classic
CREATE PROCEDURE dbo.dequeue
    @value INT OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    -- Installed by dueq.
    SET XACT_ABORT OFF;
    $(include set_read_committed)
    DECLARE @id BIGINT, @front INT, @error INT, @deleted INT = 0;

    -- The row goes to whoever deletes it. The others try the next.
    WHILE @deleted = 0
    BEGIN
        SET @id = NULL;
        SELECT TOP (1) @id = id, @front = [value]
        FROM dbo.[queue] WITH (UPDLOCK, READCOMMITTEDLOCK, READPAST)
        WHERE [value] IS NOT NULL
        ORDER BY id;
        IF @id IS NULL
            RETURN -1;

        DELETE FROM dbo.[queue] WHERE id = @id;
        SELECT @error = @@ERROR, @deleted = @@ROWCOUNT;
        IF @error <> 0
            RETURN -1;
    END;
    SET @value = @front;
    RETURN 0;
END;
