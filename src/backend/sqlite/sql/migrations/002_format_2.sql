-- Format 2. The table of messages is altered in place, which keeps its rows and its last id.

-- The revision stays 1 until the large bodies have been moved.
ALTER TABLE dueq_schema ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
ALTER TABLE dueq_schema ADD COLUMN min_library INTEGER NOT NULL DEFAULT 2;
UPDATE dueq_schema SET version = 2;

-- dueq 0.1 reads the format only as it connects. Each of its changes to a queue names one of these
-- two columns, so renaming them stops a process that is still running.
ALTER TABLE dueq_message RENAME COLUMN token TO receipt;
ALTER TABLE dueq_message RENAME COLUMN body TO small_body;

-- The row of dueq_body that holds a large body. The column small_body is then empty.
ALTER TABLE dueq_message ADD COLUMN body_id INTEGER;
-- When the message was last sent, rescheduled, claimed, ended or made the first of its group.
ALTER TABLE dueq_message ADD COLUMN changed_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dueq_message ADD COLUMN priority INTEGER NOT NULL DEFAULT 0;
-- A message that waits behind another of its group has phase 3.
ALTER TABLE dueq_message ADD COLUMN group_key BLOB;

DROP INDEX IF EXISTS dueq_message_by_time;
CREATE INDEX dueq_message_by_priority ON dueq_message (queue, phase, priority DESC, visible_ms);

CREATE INDEX dueq_message_by_group ON dueq_message (queue, group_key, id)
WHERE group_key IS NOT NULL;

-- SQLite rewrites a whole row to change one column, so large bodies are kept apart.
CREATE TABLE dueq_body (
    -- The id of the first message that had this body. A repeated message takes the row over.
    id   INTEGER PRIMARY KEY,
    body BLOB    NOT NULL
);

CREATE TRIGGER dueq_delete_body AFTER DELETE ON dueq_message
WHEN old.body_id IS NOT NULL
BEGIN
    DELETE FROM dueq_body WHERE id = old.body_id;
END;

-- A queue has a row here only if it has been paused or limited.
CREATE TABLE dueq_setting (
    queue           BLOB    NOT NULL PRIMARY KEY,
    paused_until_ms INTEGER NOT NULL DEFAULT 0,
    limit_count     INTEGER NOT NULL DEFAULT 0,
    limit_per_ms    INTEGER NOT NULL DEFAULT 0,
    window_start_ms INTEGER NOT NULL DEFAULT 0,
    window_count    INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE dueq_schedule (
    queue      BLOB    NOT NULL,
    name       BLOB    NOT NULL,
    cron       TEXT    NOT NULL,
    time_zone  TEXT    NOT NULL,
    next_ms    INTEGER NOT NULL,
    -- It changes whenever the rule or the time of the next run does.
    token      INTEGER NOT NULL,
    body       BLOB    NOT NULL,
    PRIMARY KEY (queue, name)
);

CREATE INDEX dueq_schedule_by_time ON dueq_schedule (queue, next_ms);

-- The keys of order_sequence that dueq started. It tells those of other sequences from ones that may
-- be counting order numbers.
CREATE TABLE dueq_sequence (
    name          TEXT    NOT NULL PRIMARY KEY,
    is_for_orders INTEGER NOT NULL
) WITHOUT ROWID;
