-- Extends leases. It never lowers the phase or the attempts. Fields: id, token, lease_ms, phase, attempts.
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_extend
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @now BIGINT = dbo.dueq_now();

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        UPDATE m
        SET visible_ms = item.lease_ms + @now,
            phase      = CASE WHEN item.phase > m.phase THEN item.phase ELSE m.phase END,
            attempts   = CASE WHEN item.attempts > m.attempts THEN item.attempts ELSE m.attempts END
        FROM (SELECT id, token,
                     CAST(JSON_VALUE(fields, '$.lease_ms') AS BIGINT) AS lease_ms,
                     CAST(JSON_VALUE(fields, '$.phase') AS TINYINT) AS phase,
                     CAST(JSON_VALUE(fields, '$.attempts') AS BIGINT) AS attempts
              FROM dbo.dueq_items(@count, @items, @data)) AS item
        JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = item.id
        WHERE m.token = item.token;

        -- A token never comes back, so a message that has it now had it for the update.
        SELECT CASE WHEN m.id IS NULL THEN $(LEASE_LOST) ELSE $(OK) END AS status
        FROM dbo.dueq_items(@count, @items, @data) AS item
        LEFT JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = item.id AND m.token = item.token
        ORDER BY item.place;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
