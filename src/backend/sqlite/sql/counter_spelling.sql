-- Another spelling of a key that had no row, and the table that has it. The key's own row may have come since.
SELECT sequence_key, 'order_sequence' FROM order_sequence
WHERE rtrim(sequence_key) = ?1 COLLATE NOCASE AND (sequence_key IN (?1, ?2, CAST(?1 AS BLOB))) IS NOT TRUE
UNION ALL
SELECT name, 'dueq_sequence' FROM dueq_sequence WHERE name = ?1 COLLATE NOCASE AND name <> ?1;
