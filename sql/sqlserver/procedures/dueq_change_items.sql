-- Internal. Makes the changes of a request one by one, and gives their statuses. A set would fail as a whole on a
-- key that another transaction had just taken.
-- Part: queues
CREATE PROCEDURE dbo.dueq_change_items
    @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX), @statuses VARCHAR(2048) OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @now BIGINT = dbo.dueq_now(), @place INT = 0, @width INT = (DATALENGTH(@items) - 1) / @count, @status INT;
    DECLARE @fields VARCHAR(8000), @key VARBINARY($(MAX_KEY)), @group VARBINARY($(MAX_KEY)), @body VARBINARY(MAX);
    DECLARE @due_ms BIGINT, @priority SMALLINT, @replaces BIT, @only_later BIGINT, @even_retrying BIGINT;

    SET @statuses = '';
    WHILE @place < @count
    BEGIN
        SET @fields = CAST(SUBSTRING(@items, @place * @width + 2, @width - 1) AS VARCHAR(8000));
        SELECT @key = SUBSTRING(@data, CAST(JSON_VALUE(@fields, '$.key_at') AS INT), CAST(JSON_VALUE(@fields, '$.key_size') AS INT)),
               @group = SUBSTRING(@data, CAST(JSON_VALUE(@fields, '$.group_at') AS INT), CAST(JSON_VALUE(@fields, '$.group_size') AS INT)),
               @body = SUBSTRING(@data, CAST(JSON_VALUE(@fields, '$.body_at') AS INT), CAST(JSON_VALUE(@fields, '$.body_size') AS INT)),
               @due_ms = COALESCE(CAST(JSON_VALUE(@fields, '$.delay_ms') AS BIGINT) + @now, CAST(JSON_VALUE(@fields, '$.due_ms') AS BIGINT)),
               @priority = COALESCE(CAST(JSON_VALUE(@fields, '$.priority') AS SMALLINT), 0),
               @replaces = COALESCE(CAST(JSON_VALUE(@fields, '$.replaces') AS INT), 0);
        IF JSON_VALUE(@fields, '$.cancels') = '1'
        BEGIN
            EXEC @status = dbo.dueq_cancel @queue, @key;
            -- That does not say whether a group has a new first message.
            SET @status = CASE WHEN @status = $(OK) THEN $(ADVANCED) ELSE @status END;
        END
        ELSE IF JSON_VALUE(@fields, '$.reschedules') = '1'
        BEGIN
            SELECT @only_later = CAST(JSON_VALUE(@fields, '$.only_later') AS BIGINT),
                   @even_retrying = CAST(JSON_VALUE(@fields, '$.even_retrying') AS BIGINT);
            EXEC @status = dbo.dueq_reschedule_one @queue, @key, @due_ms, @only_later, @even_retrying, @now;
        END
        ELSE
            EXEC @status = dbo.dueq_send_one @queue, @key, @body, @due_ms, @now, @priority, @group, @replaces;
        SET @statuses = @statuses + CASE WHEN @place > 0 THEN ',' ELSE '' END + CAST(@status AS VARCHAR(8));
        SET @place += 1;
    END;
END;
