-- Internal. Does the work of dueq_reschedule and dueq_retry_now. It waits for any other transaction that has the message.
-- Part: queues
CREATE PROCEDURE dbo.dueq_reschedule_one
    @queue VARBINARY($(MAX_NAME)), @key VARBINARY($(MAX_KEY)), @due_ms BIGINT, @only_later BIGINT, @even_retrying BIGINT, @now BIGINT
AS
BEGIN
    SET NOCOUNT ON;
    DECLARE @id BIGINT, @status INT;

    -- The transaction that it waited for may have changed or replaced the message. If so, look again.
    WHILE @status IS NULL
    BEGIN
        EXEC dbo.dueq_find_key @queue, @key, @id OUTPUT;
        IF @id IS NULL
            RETURN $(NOT_FOUND);

        UPDATE dbo.dueq_message
        SET visible_ms = @due_ms, due_ms = CASE WHEN token = 0 THEN @due_ms ELSE due_ms END, changed_ms = @now
        WHERE id = @id AND (token = 0 OR (@even_retrying = 1 AND phase = $(WAITING))) AND (@due_ms > visible_ms OR @only_later = 0);
        IF @@ROWCOUNT > 0
            RETURN $(OK);
        SET @status = (SELECT CASE WHEN token <> 0 AND (@even_retrying = 0 OR phase <> $(WAITING)) THEN $(TOO_LATE)
                                   WHEN @only_later = 1 AND visible_ms >= @due_ms THEN $(OK) END
                       FROM dbo.dueq_message WITH (READCOMMITTEDLOCK) WHERE id = @id);
    END;
    RETURN @status;
END;
