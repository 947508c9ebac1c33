-- Selects the name of each table, function, index and procedure that this login can see, and a procedure's text.
SELECT CAST(CAST(name + CASE type WHEN 'P' THEN '()' ELSE '' END AS VARCHAR(130)) AS VARBINARY(130)),
       CAST(CAST(definition AS VARCHAR(MAX)) AS VARBINARY(MAX))
FROM sys.objects AS object
LEFT JOIN sys.sql_modules AS module ON module.object_id = object.object_id
WHERE schema_id = SCHEMA_ID('dbo') AND (LEFT(name, 5) = 'dueq_' OR name IN ('order_sequence', 'queue', 'enqueue', 'dequeue'))
  -- A login that may read tables and not procedures is taken for one that has only EXECUTE.
  AND (name <> 'dueq_schema' OR OBJECT_DEFINITION(OBJECT_ID('dbo.dueq_info')) IS NOT NULL)
UNION ALL
SELECT CAST(wanted AS VARBINARY(130)), NULL
FROM (VALUES ('dueq_message_by_priority'), ('dueq_message_by_key'), ('dueq_message_by_group')) AS expected (wanted)
WHERE EXISTS (SELECT * FROM sys.indexes
              WHERE object_id = OBJECT_ID('dbo.dueq_message')
                -- Bytes need no collation, and that of the catalogue may differ from that of the database.
                AND CAST(CAST(LEFT(name, LEN(wanted)) AS VARCHAR(130)) AS VARBINARY(130)) = CAST(wanted AS VARBINARY(130)))
