-- Selects one message, with its body unless that is larger than room. Fields: id or key, room.
-- It selects a copy, so that a client that stops reading holds no lock.
-- Part: queues
CREATE PROCEDURE dbo.dueq_look_find
    @library BIGINT, @queue VARBINARY($(MAX_NAME)), @count BIGINT, @items VARBINARY(MAX), @data VARBINARY(MAX)
AS
BEGIN
    SET NOCOUNT ON;
    $(include set_index_options)
    $(include set_read_committed)
    DECLARE @json VARCHAR(8000) = CAST(@items AS VARCHAR(8000));
    DECLARE @id BIGINT = CAST(JSON_VALUE(@json, '$[0].id') AS BIGINT),
            @room BIGINT = CAST(JSON_VALUE(@json, '$[0].room') AS BIGINT),
            @key_at BIGINT = CAST(JSON_VALUE(@json, '$[0].key_at') AS BIGINT),
            @key_size BIGINT = CAST(JSON_VALUE(@json, '$[0].key_size') AS BIGINT);
    DECLARE @key VARBINARY($(MAX_KEY)) = SUBSTRING(@data, CAST(@key_at AS INT), CAST(@key_size AS INT));
    DECLARE @copy TABLE (
        id BIGINT, token BIGINT, phase TINYINT, visible_ms BIGINT, due_ms BIGINT, changed_ms BIGINT, attempts BIGINT,
        body_size BIGINT, priority SMALLINT, head_id BIGINT NULL, message_key VARBINARY($(MAX_KEY)) NULL,
        group_key VARBINARY($(MAX_KEY)) NULL, reason VARBINARY($(MAX_REASON)) NULL, body VARBINARY(MAX) NULL);

    IF @id IS NULL
        EXEC dbo.dueq_find_key @queue, @key, @id OUTPUT;

    INSERT INTO @copy
    SELECT id, token, phase, visible_ms, due_ms, changed_ms, attempts, DATALENGTH(body), priority,
           CASE WHEN m.phase = $(BEHIND) THEN
               (SELECT TOP (1) head.id FROM dbo.dueq_message AS head WITH (READUNCOMMITTED)
                WHERE head.queue = @queue AND head.group_key = m.group_key AND head.group_key IS NOT NULL
                ORDER BY head.queue, head.group_key, head.id)
           END,
           message_key, group_key, reason, CASE WHEN DATALENGTH(body) <= @room THEN body END
    FROM dbo.dueq_message AS m
    WHERE id = @id AND queue = @queue;

    SELECT dbo.dueq_now() AS now_ms, id, token, phase, visible_ms, due_ms, changed_ms, attempts, body_size,
           priority, head_id, message_key, group_key, reason, body
    FROM @copy;
END;
