-- A SNAPSHOT transaction must first read data at its own level, or it cannot return to it.
DECLARE @version INT = (SELECT MAX(version) FROM dbo.dueq_schema);
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
