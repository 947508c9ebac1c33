-- Selects what the library checks on each connection. Every version of dueq calls this, so its
-- columns keep their places.
CREATE PROCEDURE dbo.dueq_info
AS
BEGIN
    SET NOCOUNT ON;
    $(include set_read_committed)

    SELECT @version AS version,
           dbo.dueq_now() AS now_ms,
           CASE WHEN EXISTS (SELECT * FROM sys.databases WHERE name = DB_NAME() AND delayed_durability = 2)
                THEN 0 ELSE 1 END AS syncs_commits,
           (SELECT MAX(revision) FROM dbo.dueq_revision) AS revision,
           (SELECT MAX(min_library) FROM dbo.dueq_revision) AS min_library,
           2147483647 AS max_request,
           (SELECT reason FROM dbo.dueq_disabled_part WHERE part = 'queues') AS no_queues,
           (SELECT reason FROM dbo.dueq_disabled_part WHERE part = 'sequences') AS no_sequences,
           (SELECT reason FROM dbo.dueq_disabled_part WHERE part = 'classic') AS no_classic;
END;
