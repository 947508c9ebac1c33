//! The caller's own SQLite connection. Each call is a savepoint, which outside a transaction commits
//! by itself. No statement outlasts a call, so the caller can always close the connection.

use super::location::Location;
use super::next_visible::LastPoll;
use super::wake::WakeFile;
use super::{POLL, change, counter, error, look, schema};
use crate::store::contract::notifier::Notifier;
use crate::store::contract::{
    Backend, Batch, Committed, Connection, Counter, CounterChange, CounterKey, CounterTrial,
    PhaseCount, Profile, QueueName, Row, ScheduleRow, Selection, Setting, Sharing,
};
use crate::sys::fork::{self, Scope};
use crate::sys::os;
use crate::time::{self, Deadline};
use crate::{Error, Result};
use rusqlite::{ErrorCode, ffi};
use std::ffi::CStr;
use std::ptr::NonNull;

/// `PRAGMA synchronous` must be at least FULL for a commit to the log to be synced.
const FULL: i64 = 2;

pub struct JoinedSqlite {
    handle: Handle,
    wake: WakeFile,
}

#[derive(Clone, Copy)]
struct Handle(NonNull<ffi::sqlite3>);

// SAFETY: a joined store makes one call at a time, and its caller answers for any other use.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl JoinedSqlite {
    /// # Safety
    /// `db` is an open connection, and stays open for every call through this store.
    pub unsafe fn new(db: NonNull<ffi::sqlite3>) -> Result<Self> {
        let handle = Handle(db);
        if !handle.is_of_this_sqlite() {
            return Err(Error::Unsupported(
                "db belongs to another copy of SQLite: link the program and dueq to the same one"
                    .into(),
            ));
        }
        let no_tables = || {
            Error::Schema(
                "the database has no dueq tables: open it once with dueq_store_open".into(),
            )
        };
        handle.with(|db| schema::version(db)?.ok_or_else(no_tables)?.check_usable())?;
        // SAFETY: the connection is open. Its main database has a name, which is empty if it has no file.
        let path =
            unsafe { CStr::from_ptr(ffi::sqlite3_db_filename(db.as_ptr(), c"main".as_ptr())) };
        if path.is_empty() {
            return Err(Error::Unsupported("db has no file, so no receiver could reach it".into()));
        }
        let wake = WakeFile::new(&Location::new(os::os_str(path.to_bytes()).into())?);
        let _pass = fork::enter(Scope::Local);
        // Receivers also poll, so a file that cannot be opened costs only promptness.
        let _ = wake.open();
        Ok(Self { handle, wake })
    }
}

impl Backend for JoinedSqlite {
    fn profile(&self) -> Profile {
        Profile { remote: false, sharing: Sharing::Everything, poll: POLL..=POLL }
    }

    fn connect(&self, _: Deadline) -> Result<Box<dyn Connection>> {
        Ok(Box::new(self.handle))
    }

    fn notifier(&self) -> &dyn Notifier {
        &self.wake
    }
}

impl Handle {
    /// Any call on the connection of another copy could crash. Every version of SQLite starts a
    /// connection with a pointer to its VFS, and a VFS is registered with only one copy.
    fn is_of_this_sqlite(self) -> bool {
        // SAFETY: the connection is open, so it and its VFS are readable.
        unsafe {
            let vfs = self.0.cast::<*mut ffi::sqlite3_vfs>().read();
            !vfs.is_null() && ffi::sqlite3_vfs_find((*vfs).zName) == vfs
        }
    }

    fn with<T>(self, body: impl FnOnce(&rusqlite::Connection) -> Result<T>) -> Result<T> {
        // SAFETY: the connection is open, and a wrapper that does not own it leaves it so.
        let db = unsafe { rusqlite::Connection::from_handle(self.0.as_ptr()) }?;
        let (was_in_transaction, callers_row) = (!db.is_autocommit(), db.last_insert_rowid());
        let result = body(&db);
        // SAFETY: as above.
        unsafe { ffi::sqlite3_set_last_insert_rowid(self.0.as_ptr(), callers_row) };
        match result {
            Err(error) if was_in_transaction && db.is_autocommit() => {
                Err(Error::Aborted(format!("SQLite has rolled the transaction back: {error}")))
            }
            result => result,
        }
    }

    /// Undoes what `body` did if it fails, or unless it is to be `kept`.
    fn write<T>(
        self,
        kept: bool,
        body: impl FnOnce(&rusqlite::Connection) -> Result<T>,
    ) -> Result<T> {
        self.with(|db| {
            let is_alone = db.is_autocommit();
            db.execute_batch("SAVEPOINT dueq").map_err(|error| {
                match error.sqlite_error_code() {
                    // A savepoint takes no lock, so only the caller's own statement can be in its way.
                    Some(ErrorCode::DatabaseBusy) => Error::Invalid(format!(
                        "reset the statement that is writing first: {error}"
                    )),
                    _ => error.into(),
                }
            })?;
            let mut result = self.take_write_lock(db).and_then(|()| body(db));
            if kept && result.is_ok() {
                match db.execute_batch("RELEASE dueq") {
                    Ok(()) => return result,
                    Err(failure) => result = Err(error::from_commit(failure)),
                }
            }
            // These fail if an error has already ended the transaction.
            if db.execute_batch("ROLLBACK TO dueq; RELEASE dueq").is_err() && is_alone {
                let _ = db.execute_batch("ROLLBACK");
            }
            result
        })
    }

    fn take_write_lock(self, db: &rusqlite::Connection) -> Result<()> {
        let mut statement = db.prepare(sql!("take_write_lock"))?;
        let taken = statement.execute([]);
        // SAFETY: the connection is open.
        if unsafe { ffi::sqlite3_extended_errcode(self.0.as_ptr()) } == ffi::SQLITE_BUSY_SNAPSHOT {
            return Err(Error::Aborted(
                "SQLite: another connection has written since this transaction first read, so it can \
                 never write: roll back, and start with BEGIN IMMEDIATE"
                    .into(),
            ));
        }
        taken?;
        schema::check_may_write(db)
    }
}

fn check_synced(db: &rusqlite::Connection) -> Result<()> {
    let level: i64 = db.query_one("PRAGMA main.synchronous", [], |row| row.get(0))?;
    let journal: String = db.query_one("PRAGMA main.journal_mode", [], |row| row.get(0))?;
    if level < FULL || journal != "wal" {
        return Err(Error::Unsupported(
            "a number could be issued twice, since this connection does not sync its commits to the \
             log: it needs PRAGMA synchronous = FULL and journal_mode = WAL"
                .into(),
        ));
    }
    Ok(())
}

impl Connection for Handle {
    fn ping(&mut self) -> Result<()> {
        Ok(())
    }

    fn unix_ms(&mut self) -> Result<i64> {
        Ok(time::unix_millis())
    }

    fn commit(&mut self, batch: &Batch) -> Result<Committed> {
        self.write(true, |db| change::apply(db, batch, 0)).map(Committed::Yes)
    }

    fn next_visible(&mut self, queues: &[QueueName]) -> Result<Vec<Result<Option<i64>>>> {
        self.with(|db| LastPoll::default().next_visible(db, queues))
    }

    fn select(&mut self, queue: &QueueName, selection: &Selection, _: usize) -> Result<Vec<Row>> {
        self.with(|db| look::select(db, queue, selection))
    }

    fn count_phases(&mut self, queue: &QueueName) -> Result<[PhaseCount; 4]> {
        self.with(|db| look::count_phases(db, queue))
    }

    fn setting(&mut self, queue: &QueueName) -> Result<Setting> {
        self.with(|db| look::setting(db, queue))
    }

    fn schedules(&mut self, queue: &QueueName, only_due: bool) -> Result<Vec<ScheduleRow>> {
        self.with(|db| look::schedules(db, queue, only_due))
    }

    fn queues(&mut self) -> Result<Vec<Vec<u8>>> {
        self.with(look::queues)
    }

    /// A read would fix the snapshot of a transaction that has yet to write, so it takes the lock too.
    fn read_counter(&mut self, key: &CounterKey) -> Result<Option<i64>> {
        self.write(false, |db| counter::read(db, key))
    }

    fn change_counter(&mut self, key: &CounterKey, change: CounterChange) -> Result<Option<i64>> {
        self.write(true, |db| check_synced(db).and_then(|()| counter::change(db, key, change)))
    }

    fn try_counters(&mut self, trial: &CounterTrial) -> Result<()> {
        self.write(false, |db| check_synced(db).and_then(|()| counter::rehearse(db, trial)))
    }

    fn counters(&mut self) -> Result<Vec<Counter>> {
        self.with(counter::list)
    }
}
