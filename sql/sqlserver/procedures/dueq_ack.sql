-- Public. Ends a delivery as done, inside the caller's transaction if there is one.
-- Returns 0, or -7 if the delivery has ended.
-- Part: queues
CREATE PROCEDURE dbo.dueq_ack
    @id BIGINT, @receipt BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    SET XACT_ABORT OFF;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @status INT = $(LEASE_LOST);

    -- Outside a TRY, some errors would let it run on and return 0.
    BEGIN TRY
        IF @receipt <> 0
            EXEC @status = dbo.dueq_remove @id, @receipt;
    END TRY
    BEGIN CATCH
        THROW;
    END CATCH;
    RETURN @status;
END;
