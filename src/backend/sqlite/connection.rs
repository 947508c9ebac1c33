//! One connection: its settings, its transactions, and what it does on a full disk.

use super::files::{Demand, Failure, Usage};
use super::next_visible::LastPoll;
use super::schema::Allowed;
use super::session::Session;
use super::writers::Writers;
use super::{Database, change, contents, counter, diagnostics, error, location, look, schema};
use crate::store::contract::{
    Batch, Committed, Connection, Counter, CounterChange, CounterKey, CounterTrial, PhaseCount,
    QueueName, Row, ScheduleRow, Selection, Setting,
};
use crate::time::{self, Deadline};
use crate::{Diagnostic, Error, Result};
use rusqlite::ErrorCode;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

/// A log that is reused from its start is cut back to this many bytes.
const LOG_KEPT: i64 = 16 << 20;
/// One try at the write lock. Between tries a close is noticed, and a fork can happen.
const LOCK_WAIT: Duration = Duration::from_millis(100);

pub struct SqliteConnection {
    pub session: Session,
    database: Arc<Database>,
    writers: Writers,
    last_poll: LastPoll,
    page_size: u64,
    deadline: Deadline,
    /// The last call failed only because the file was locked or the disk was full.
    has_survived: bool,
}

/// How much a transaction may do.
#[derive(Clone, Copy)]
pub struct Room {
    pub is_short: bool,
    /// The most messages for one claim.
    pub most_leases: usize,
}

impl SqliteConnection {
    pub fn open(database: Arc<Database>, allowed: Allowed, deadline: Deadline) -> Result<Self> {
        let (session, _) = schema::connect(&database.location, allowed, deadline)?;
        session.db.set_prepared_statement_cache_capacity(64);
        session.db.pragma_update(None, "journal_size_limit", LOG_KEPT)?;
        // Some builds of SQLite zero the pages that they free, which writes a body again at its ack.
        session.db.pragma_update(None, "secure_delete", "FAST")?;
        let roots = contents::root_pages(&session.db)?;
        session.files().checksummed_pages = roots;
        let mut connection = Self {
            session,
            database,
            writers: Writers::default(),
            last_poll: LastPoll::default(),
            page_size: 0,
            deadline,
            has_survived: false,
        };
        connection.page_size = connection.number("PRAGMA page_size")?;
        connection.sync_commits(!connection.database.relaxed)?;
        Ok(connection)
    }

    pub fn sync_commits(&self, sync: bool) -> Result<()> {
        Ok(self.session.db.pragma_update(
            None,
            "synchronous",
            if sync { "FULL" } else { "NORMAL" },
        )?)
    }

    fn read<T>(&mut self, body: impl FnOnce(&rusqlite::Connection) -> Result<T>) -> Result<T> {
        self.has_survived = false;
        self.session.begin_call(self.deadline)?;
        body(&self.session.db).map_err(|error| self.session.explain(error))
    }

    /// If the disk is full, `body` runs once more with less room.
    pub fn write<T>(
        &mut self,
        mut demand: Demand,
        body: impl Fn(&rusqlite::Connection, Room) -> Result<T>,
    ) -> Result<T> {
        let mut is_short = false;
        loop {
            let room = Room { is_short, most_leases: demand.batch as usize };
            let error = match self.transact(demand, |db| body(db, room)) {
                Ok(result) => return Ok(result),
                Err(error) => error,
            };
            let is_full = self.session.ran_out_of_space() && !matches!(error, Error::InDoubt(_));
            let error = self.session.explain(error);
            if is_full {
                self.has_survived = self.reclaim_space().is_ok();
            }
            if !is_full || is_short {
                return Err(error);
            }
            (is_short, demand) = (true, demand.lowered(self.page_size));
        }
    }

    fn transact<T>(
        &mut self,
        demand: Demand,
        body: impl FnOnce(&rusqlite::Connection) -> Result<T>,
    ) -> Result<T> {
        self.begin()?;
        let result = self.change(demand, body).inspect_err(|_| self.roll_back())?;
        self.end()?;
        Ok(result)
    }

    /// Takes the write lock. If another writer keeps it, this fails and the connection survives.
    pub fn begin(&mut self) -> Result<()> {
        self.writers.refresh(&self.database.wake);
        self.has_survived = false;
        self.session.begin_call(self.deadline)?;
        let try_begin = || match self.execute("BEGIN IMMEDIATE") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => None,
            begun => Some(begun),
        };
        let Some(begun) = self.take_turn(try_begin) else {
            self.has_survived = true;
            return Err(Error::Unavailable("SQLite: another writer kept the file locked".into()));
        };
        begun?;
        // A transaction is short, and an interrupted commit would be in doubt.
        self.session.files().deadline = Deadline::Never;
        let checked = self.session.files().check_contents();
        checked.inspect_err(|_| self.roll_back())
    }

    /// Commits the open transaction.
    pub fn end(&self) -> Result<()> {
        self.execute("COMMIT").map_err(error::from_commit)?;
        let unseen = |error| Error::InDoubt(format!("the commit may be lost: {error}"));
        self.session.files().check_commit().map_err(unseen)
    }

    pub fn roll_back(&self) {
        // It fails if an error has already ended the transaction.
        let _ = self.execute("ROLLBACK");
    }

    /// Runs `body` in a transaction that is then rolled back.
    fn rehearse<T>(&mut self, body: impl FnOnce(&rusqlite::Connection) -> Result<T>) -> Result<T> {
        let result = self.begin().and_then(|()| {
            let result = body(&self.session.db);
            self.roll_back();
            result
        });
        result.map_err(|error| self.session.explain(error))
    }

    /// Runs inside the transaction, and reserves the disk space that it calls for.
    fn change<T>(
        &self,
        demand: Demand,
        body: impl FnOnce(&rusqlite::Connection) -> Result<T>,
    ) -> Result<T> {
        schema::check_may_write(&self.session.db)?;
        let (written, committed) = self.session.files().lengths();
        self.session.files().reserve.keep_for_checkpoint(committed - written);
        let result = body(&self.session.db)?;
        let length = self.number("PRAGMA page_count")? * self.page_size;
        if demand.needs_more_room(self.page_size) || length > committed {
            self.reserve(demand, written, length)?;
        }
        Ok(result)
    }

    fn reserve(&self, demand: Demand, written: u64, length: u64) -> Result<()> {
        let free = self.number("PRAGMA freelist_count")? * self.page_size;
        let usage = Usage {
            growth: length.saturating_sub(written),
            used: length.saturating_sub(free),
            free,
            page_size: self.page_size,
        };
        let provided = self.session.files().reserve.provide(demand, &usage);
        // It is recorded as if SQLite had met it.
        provided.map_err(|error| {
            let described = error::from_io(&error, &self.database.location.database);
            self.session.files().failure = Some(Failure::Io(error));
            described
        })
    }

    /// Gives the log's space back to the reserve.
    fn reclaim_space(&self) -> Result<()> {
        self.take_turn(|| self.session.try_to_empty_log()).transpose()?;
        let written = location::length(&self.database.location.database);
        let length = self.number("PRAGMA page_count")? * self.page_size;
        // It takes what it can get.
        let _ = self.reserve(Demand { sends: true, batch: 0 }, written, length);
        Ok(())
    }

    fn take_turn<T>(&self, try_lock: impl FnMut() -> Option<T>) -> Option<T> {
        let deadline = self.deadline.min(Deadline::after(LOCK_WAIT));
        self.writers.take_turn(deadline, try_lock)
    }

    fn execute(&self, statement: &str) -> rusqlite::Result<usize> {
        self.session.db.prepare_cached(statement)?.execute([])
    }

    fn number(&self, pragma: &str) -> Result<u64> {
        Ok(self
            .session
            .db
            .prepare_cached(pragma)?
            .query_one([], |row| row.get::<_, u32>(0))?
            .into())
    }
}

impl Connection for SqliteConnection {
    fn set_deadline(&mut self, deadline: Deadline) {
        self.deadline = deadline;
    }

    fn has_survived(&self) -> bool {
        self.has_survived && self.session.db.is_autocommit()
    }

    fn ping(&mut self) -> Result<()> {
        Ok(())
    }

    fn unix_ms(&mut self) -> Result<i64> {
        Ok(time::unix_millis())
    }

    fn commit(&mut self, batch: &Batch) -> Result<Committed> {
        self.write(Demand::of(batch), |db, room| change::apply(db, batch, room.most_leases))
            .map(Committed::Yes)
    }

    fn next_visible(&mut self, queues: &[QueueName]) -> Result<Vec<Result<Option<i64>>>> {
        let mut last = mem::take(&mut self.last_poll);
        let waits = self.read(|db| last.next_visible(db, queues));
        self.last_poll = last;
        waits
    }

    fn select(&mut self, queue: &QueueName, selection: &Selection, _: usize) -> Result<Vec<Row>> {
        self.read(|db| look::select(db, queue, selection))
    }

    fn count_phases(&mut self, queue: &QueueName) -> Result<[PhaseCount; 4]> {
        self.read(|db| look::count_phases(db, queue))
    }

    fn setting(&mut self, queue: &QueueName) -> Result<Setting> {
        self.read(|db| look::setting(db, queue))
    }

    fn schedules(&mut self, queue: &QueueName, only_due: bool) -> Result<Vec<ScheduleRow>> {
        self.read(|db| look::schedules(db, queue, only_due))
    }

    fn queues(&mut self) -> Result<Vec<Vec<u8>>> {
        self.read(look::queues)
    }

    fn read_counter(&mut self, key: &CounterKey) -> Result<Option<i64>> {
        self.read(|db| counter::read(db, key))
    }

    fn try_counters(&mut self, trial: &CounterTrial) -> Result<()> {
        self.rehearse(|db| counter::rehearse(db, trial))
    }

    fn counters(&mut self) -> Result<Vec<Counter>> {
        self.read(counter::list)
    }

    fn change_counter(&mut self, key: &CounterKey, change: CounterChange) -> Result<Option<i64>> {
        let relaxed = self.database.relaxed;
        if relaxed {
            self.sync_commits(true)?;
        }
        let value = self.write(Demand::default(), |db, _| counter::change(db, key, change));
        if relaxed {
            // Syncing too much does no harm.
            let _ = self.sync_commits(false);
        }
        value
    }

    fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        let is_shared = self.read(|db| Ok(contents::has_other_tables(db)?))?;
        Ok(diagnostics::find(&self.database.location, is_shared))
    }
}
