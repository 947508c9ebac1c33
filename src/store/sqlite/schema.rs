//! Opens the file, and checks or creates the schema. A file that is refused is left as it was.

use super::{beside, error, inherited};
use crate::sys::{os, thread};
use crate::time::Deadline;
use crate::{Error, Result};
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, TransactionBehavior};
use std::io;
use std::path::Path;
use std::time::Duration;

const VERSION: i64 = 1;

pub fn connect(path: &Path, create: bool, deadline: Deadline) -> Result<Connection> {
    inherited::check(path)?;
    let foreign = |why: &str| Error::Schema(format!("{path:?} cannot be used: {why}"));
    if has_partial_page(path) {
        return Err(foreign("file is not a database, or has been cut short"));
    }
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
    let mut db = Connection::open_with_flags(path, flags)
        .map_err(|_| error::from_io(&io::Error::last_os_error(), path))?;
    if db.is_readonly(MAIN_DB)? {
        return Err(Error::Denied(format!("{path:?} is read-only")));
    }
    // SQLite's busy timeout covers neither the switch to WAL nor a read turning into a write.
    db.busy_timeout(Duration::ZERO)?;
    loop {
        return match prepare(&mut db, create) {
            Ok(None) => Ok(db),
            Ok(Some(why)) => Err(foreign(&why)),
            Err(error) if error::is_about_schema(&error) => Err(foreign(&error.to_string())),
            Err(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy) if !deadline.has_passed() => {
                    thread::sleep(os::jittered(Duration::from_millis(4)));
                    continue;
                }
                Some(ErrorCode::NotADatabase) => Err(foreign(&error.to_string())),
                _ => Err(error.into()),
            },
        };
    }
}

/// SQLite would read the missing end as zeroes, and takes a file of one byte for an empty one.
/// With a log beside it, though, a partial page is a write in progress or one that SQLite can mend.
fn has_partial_page(path: &Path) -> bool {
    const SMALLEST_PAGE: u64 = 512;
    let size = |suffix| beside(path, suffix).metadata().map_or(0, |file| file.len());
    path.is_file() && size("") % SMALLEST_PAGE != 0 && size("-wal") == 0 && size("-journal") == 0
}

/// Readies the file, or says why it cannot be used.
fn prepare(db: &mut Connection, create: bool) -> rusqlite::Result<Option<String>> {
    if create && version(db)?.is_none() {
        // Small pages keep a commit of one message small. It has no effect on an existing file.
        db.pragma_update(None, "page_size", 2048)?;
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if version(&transaction)?.is_none() {
            transaction.execute_batch(sql!("schema_1"))?;
        }
        transaction.commit()?;
    }
    match version(db)? {
        Some(VERSION) => {}
        Some(other) => {
            return Ok(Some(format!(
                "its schema is version {other}, and this dueq knows only {VERSION}"
            )));
        }
        None => return Ok(Some("it has no dueq tables".into())),
    }
    let mode: String = db.pragma_update_and_check(None, "journal_mode", "wal", |row| row.get(0))?;
    Ok((mode != "wal").then(|| "its file system does not support SQLite's WAL mode".into()))
}

fn version(db: &Connection) -> rusqlite::Result<Option<i64>> {
    if db.query_one(sql!("has_schema"), [], |row| row.get(0))? {
        db.query_one(sql!("version"), [], |row| row.get(0))
    } else {
        Ok(None)
    }
}
