-- Stores a schedule, or only its body if it has this rule and a next time up to latest_ms. Otherwise it answers -6 if
-- next_ms has passed. Fields: name, cron, time_zone, body, next_ms, latest_ms, new_token.
-- Part: queues
CREATE PROCEDURE dbo.dueq_schedule_set
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include refuse_transaction)
    SET XACT_ABORT ON;
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @name VARBINARY($(MAX_NAME)) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].name_at') AS INT), CAST(JSON_VALUE(@json, '$[0].name_size') AS INT));
    DECLARE @cron VARBINARY(255) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].cron_at') AS INT), CAST(JSON_VALUE(@json, '$[0].cron_size') AS INT));
    DECLARE @zone VARBINARY(64) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].time_zone_at') AS INT), CAST(JSON_VALUE(@json, '$[0].time_zone_size') AS INT));
    DECLARE @body VARBINARY(MAX) = SUBSTRING(@data, CAST(JSON_VALUE(@json, '$[0].body_at') AS INT), CAST(JSON_VALUE(@json, '$[0].body_size') AS INT));
    DECLARE @next_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].next_ms') AS BIGINT), @token BIGINT = CAST(JSON_VALUE(@json, '$[0].new_token') AS BIGINT);
    DECLARE @latest_ms BIGINT = CAST(JSON_VALUE(@json, '$[0].latest_ms') AS BIGINT);
    DECLARE @now BIGINT, @is_stored INT, @status INT = $(OK);

    BEGIN TRY
        BEGIN TRANSACTION;
        EXEC dbo.dueq_check_library @library, @count;

        EXEC dbo.dueq_add_queue @queue;
        -- This locks the row, so that no run is sent between the look at the clock and the commit.
        UPDATE dbo.dueq_schedule SET token = token WHERE queue = @queue AND name = @name;
        SET @is_stored = @@ROWCOUNT;
        SET @now = dbo.dueq_now();
        IF EXISTS (SELECT * FROM dbo.dueq_schedule WHERE queue = @queue AND name = @name AND cron = @cron AND time_zone = @zone
                                                    AND next_ms <= @latest_ms)
            UPDATE dbo.dueq_schedule SET body = @body WHERE queue = @queue AND name = @name;
        ELSE IF @next_ms <= @now
            SET @status = $(TOO_LATE);
        ELSE IF @is_stored = 0
            INSERT INTO dbo.dueq_schedule (queue, name, cron, time_zone, body, next_ms, token)
            VALUES (@queue, @name, @cron, @zone, @body, @next_ms, @token);
        ELSE
            -- A run that is due stays due.
            UPDATE dbo.dueq_schedule
            SET cron = @cron, time_zone = @zone, body = @body, token = @token,
                next_ms = CASE WHEN next_ms <= @now THEN next_ms ELSE @next_ms END
            WHERE queue = @queue AND name = @name;
        SELECT @status AS answer;
        COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @@TRANCOUNT > 0
            ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
