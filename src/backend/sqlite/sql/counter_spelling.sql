-- Another spelling of a key that has no row, and the table that has it.
SELECT sequence_key, 'order_sequence' FROM order_sequence WHERE rtrim(sequence_key) = ?1 COLLATE NOCASE
UNION ALL
SELECT name, 'dueq_sequence' FROM dueq_sequence WHERE name = ?1 COLLATE NOCASE AND name <> ?1;
