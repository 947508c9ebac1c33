-- Selects each part of the schema that one of the user's own objects is in the way of, and why.
SELECT part, MIN(reason) AS reason
FROM (
    SELECT part, reason
    FROM (VALUES
        ('queues', 'dbo.dueq_message', 'visible_ms', 'the table dueq_message was not made by dueq. Rename it'),
        ('queues', 'dbo.dueq_queue', 'name', 'the table dueq_queue was not made by dueq. Rename it'),
        ('queues', 'dbo.dueq_group', 'locked_ms', 'the table dueq_group was not made by dueq. Rename it'),
        ('queues', 'dbo.dueq_setting', 'paused_until_ms', 'the table dueq_setting was not made by dueq. Rename it'),
        ('queues', 'dbo.dueq_schedule', 'cron', 'the table dueq_schedule was not made by dueq. Rename it'),
        ('sequences', 'dbo.order_sequence', 'sequence_key', 'the table order_sequence lacks the column sequence_key'),
        ('sequences', 'dbo.order_sequence', 'sequence_id', 'the table order_sequence lacks the column sequence_id'),
        ('sequences', 'dbo.dueq_sequence', 'is_for_orders', 'the table dueq_sequence was not made by dueq. Rename it'),
        ('classic', 'dbo.queue', 'id', 'the table queue lacks the column id'),
        ('classic', 'dbo.queue', 'value', 'the table queue lacks the column value'),
        ('classic', 'dbo.queue', 'timestamp', 'the table queue lacks the column timestamp')
    ) AS expected (part, table_name, column_name, reason)
    WHERE OBJECT_ID(table_name) IS NOT NULL AND COL_LENGTH(table_name, column_name) IS NULL
    UNION ALL
    SELECT 'classic', 'enqueue or dequeue exists and is not ours. Rename it, or add --replace-procedures'
    FROM sys.objects AS object
    LEFT JOIN sys.sql_modules AS module ON module.object_id = object.object_id
    WHERE object.object_id IN (OBJECT_ID('dbo.enqueue'), OBJECT_ID('dbo.dequeue'))
      AND (definition IS NULL OR definition NOT LIKE '%Installed by dueq%')
) AS clash
GROUP BY part
