-- Ends deliveries and keeps their messages. Fields: id, token, new_token, phase, delay_ms, attempts, reason (optional).
-- Part: queues
CREATE PROCEDURE dbo.dueq_batch_end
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
        SET token      = CAST(JSON_VALUE(item.fields, '$.new_token') AS BIGINT),
            changed_ms = @now,
            phase      = CAST(JSON_VALUE(item.fields, '$.phase') AS TINYINT),
            visible_ms = CAST(JSON_VALUE(item.fields, '$.delay_ms') AS BIGINT) + @now,
            attempts   = CAST(JSON_VALUE(item.fields, '$.attempts') AS BIGINT),
            reason     = SUBSTRING(@data, CAST(JSON_VALUE(item.fields, '$.reason_at') AS INT),
                                          CAST(JSON_VALUE(item.fields, '$.reason_size') AS INT))
        FROM dbo.dueq_items(@count, @items, @data) AS item
        JOIN dbo.dueq_message AS m WITH (FORCESEEK) ON m.id = item.id
        WHERE m.token = item.token;

        -- Only the update above can have given a message that token.
        SELECT CASE WHEN m.id IS NULL THEN $(LEASE_LOST) ELSE $(OK) END AS status
        FROM dbo.dueq_items(@count, @items, @data) AS item
        LEFT JOIN dbo.dueq_message AS m WITH (FORCESEEK)
            ON m.id = item.id AND m.token = CAST(JSON_VALUE(item.fields, '$.new_token') AS BIGINT)
        ORDER BY item.place;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
