//! One connection: its settings, its transactions, and the size of the WAL.

use super::{Database, beside, change, error, look, schema};
use crate::store::op::{Answer, Census, CounterChange, Op, Row, Selection};
use crate::store::{Connection, QueueName};
use crate::time::{self, Deadline};
use crate::{Error, Result};
use rusqlite::{ErrorCode, OptionalExtension};
use std::sync::Arc;
use std::time::Duration;

/// A WAL that is reused from its start is cut back to this many bytes.
const WAL_KEPT: u64 = 16 << 20;
/// One try at the write lock. Between tries a close is noticed, and a fork can happen.
const LOCK_WAIT: Duration = Duration::from_millis(100);
const COMMITS_PER_WAL_CHECK: u32 = 16;

pub struct SqliteConnection {
    db: rusqlite::Connection,
    database: Arc<Database>,
    deadline: Deadline,
    commits: u32,
}

impl SqliteConnection {
    pub fn open(database: Arc<Database>, deadline: Deadline) -> Result<Self> {
        let db = schema::connect(&database.path, false, deadline)?;
        db.set_prepared_statement_cache_capacity(32);
        db.pragma_update(None, "journal_size_limit", WAL_KEPT as i64)?;
        let connection = Self { db, database, deadline, commits: 0 };
        connection.sync_commits(!connection.database.relaxed)?;
        Ok(connection)
    }

    fn sync_commits(&self, sync: bool) -> Result<()> {
        Ok(self.db.pragma_update(None, "synchronous", if sync { "FULL" } else { "NORMAL" })?)
    }

    fn write<T>(&mut self, body: impl FnOnce(&rusqlite::Connection) -> Result<T>) -> Result<T> {
        let try_begin = || match self.execute("BEGIN IMMEDIATE") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => None,
            begun => Some(begun),
        };
        let deadline = self.deadline.min(Deadline::after(LOCK_WAIT));
        let begun = self.database.hints.writers.take_turn(deadline, try_begin);
        begun.ok_or_else(|| {
            Error::Unavailable("SQLite: another writer kept the file locked".into())
        })??;
        let result = body(&self.db).inspect_err(|_| drop(self.execute("ROLLBACK")))?;
        self.execute("COMMIT").map_err(error::from_commit)?;
        self.commits = (self.commits + 1) % COMMITS_PER_WAL_CHECK;
        if self.commits == 0 {
            // The commit stands whatever happens here, and a later one tries again.
            let _ = self.limit_wal();
        }
        Ok(result)
    }

    fn execute(&self, statement: &str) -> rusqlite::Result<usize> {
        self.db.prepare_cached(statement)?.execute([])
    }

    /// SQLite reuses the WAL only when a writer finds all of it checkpointed, which never happens
    /// while processes commit back to back. This checkpoint holds them off.
    fn limit_wal(&self) -> rusqlite::Result<()> {
        let wal = beside(&self.database.path, "-wal").metadata();
        if !wal.is_ok_and(|wal| wal.len() > 2 * WAL_KEPT) {
            return Ok(());
        }
        let restart = || {
            let busy = self.db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
            (busy != Ok(true)).then_some(busy)
        };
        let deadline = self.deadline.min(Deadline::after(Duration::from_millis(50)));
        self.database.hints.writers.take_turn(deadline, restart).transpose().map(drop)
    }
}

impl Connection for SqliteConnection {
    fn set_deadline(&mut self, deadline: Deadline) {
        self.deadline = deadline;
    }

    fn ping(&mut self) -> Result<()> {
        Ok(())
    }

    fn unix_ms(&mut self) -> Result<i64> {
        Ok(time::unix_millis())
    }

    fn apply(&mut self, ops: &[Op]) -> Result<Vec<Answer>> {
        self.write(|db| change::apply(db, ops))
    }

    fn next_visible(&mut self, queue: &QueueName) -> Result<Option<i64>> {
        look::next_visible(&self.db, queue)
    }

    fn select(&mut self, queue: &QueueName, selection: &Selection) -> Result<Vec<Row>> {
        look::select(&self.db, queue, selection)
    }

    fn census(&mut self, queue: &QueueName) -> Result<[Census; 3]> {
        look::census(&self.db, queue)
    }

    fn queues(&mut self) -> Result<Vec<Vec<u8>>> {
        look::queues(&self.db)
    }

    fn counter(&mut self, year: i16, change: CounterChange) -> Result<i64> {
        let relaxed = self.database.relaxed;
        if relaxed {
            self.sync_commits(true)?;
        }
        let value = self.write(|db| change_counter(db, &year.to_string(), change))?;
        if relaxed {
            self.sync_commits(false).map_err(|error| Error::InDoubt(error.to_string()))?;
        }
        Ok(value)
    }
}

fn change_counter(db: &rusqlite::Connection, year: &str, change: CounterChange) -> Result<i64> {
    let mut write = db.prepare_cached(sql!("write_counter")).map_err(|error| match error {
        error if error::is_about_schema(&error) => Error::Schema(format!(
            "order_sequence needs a unique sequence_key and a sequence_id: {error}"
        )),
        error => error.into(),
    })?;
    let value = db.prepare_cached(sql!("read_counter"))?.query_one([year], |row| row.get(0));
    let value = value.optional()?.unwrap_or(1);
    if change.applied_to(value) != value {
        write.execute((year, change.applied_to(value)))?;
    }
    Ok(value)
}
