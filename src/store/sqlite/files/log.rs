//! Opens the log and its index, and makes sure that they are the ones that everyone else uses.

use super::database::DatabaseFile;
use super::index::{Index, Progress};
use super::{Failure, Outcome};
use crate::Error;
use crate::store::sqlite::location::{self, Location};
use crate::sys::descriptor::{Descriptor, Lock};
use crate::sys::{file, os};
use rusqlite::ffi::{SQLITE_LOCK_EXCLUSIVE, SQLITE_LOCK_SHARED};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

/// Each connection locks one of these bytes in the database and in the index, chosen by the inodes
/// of its three files. A lock on any other shows a connection that has a different set of files.
const MARKS: Range<u64> = 0x5000_0000..0x7000_0000;

pub struct Log {
    pub file: Descriptor,
    pub index: Index,
    /// The database may have been replaced since the log was written, and has not been checked.
    pub is_suspect: bool,
    /// The database's time of modification and the log's progress, when they last agreed.
    pub last_seen: (SystemTime, Progress),
    /// Whether the directory has been synced, without which a power cut could take a new log.
    pub is_name_synced: bool,
}

impl Log {
    /// The caller holds a shared lock on the database.
    pub fn open(location: &Location, database: &DatabaseFile) -> Outcome<Self> {
        if !location.leads_to(database.0.id()) {
            return Err(Failure::Refused(location.moved()));
        }
        let index = Index::new(open_side_file(&location.index, location, database)?);
        let is_first = index.attach()?.ok_or(Failure::Busy(None))?;
        if is_first {
            check_leftovers(location, &index)?;
        } else if !location.log.exists() {
            return Err(Failure::Refused(in_use_elsewhere(location)));
        }
        let file = open_side_file(&location.log, location, database)?;
        if !mark(&database.0, &index.file, &file)? {
            return Err(Failure::Refused(in_use_elsewhere(location)));
        }
        if is_first {
            // Whoever has the database open but not this new index is starting too, or lost theirs.
            if index.file.metadata()?.len() == 0 && database.has_other_users()? {
                return Err(Failure::Busy(Some(in_use_elsewhere(location))));
            }
            index.reset()?;
        }
        let (main, log) = (database.0.metadata()?, file.metadata()?);
        let is_unexplained = file::changed_at(&main) > log.modified()?
            && !index.is_being_checkpointed()?
            && index.progress()?.copied == 0;
        let is_suspect =
            log.len() > 0 && (is_unexplained || location.was_written_outside.load(Relaxed));
        let last_seen = (main.modified()?, index.progress()?);
        Ok(Self { file, index, is_suspect, last_seen, is_name_synced: false })
    }
}

/// Removes this connection's mark from the database. The one in the index goes with its descriptor.
pub fn unmark(database: &Descriptor) {
    let _ = database.set_lock(MARKS, Lock::None);
}

/// Says whether all the marks agree. Of two that differ, the later sees the earlier.
fn mark(database: &Descriptor, index: &Descriptor, log: &Descriptor) -> io::Result<bool> {
    // Every version of dueq must agree on this hash.
    let mix =
        |hash: u64, file: &Descriptor| (hash ^ file.id().inode).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let hash = [database, index, log].into_iter().fold(0, mix) >> 32;
    let own = MARKS.start + 1 + hash % (MARKS.end - MARKS.start - 2);
    for file in [database, index] {
        if !file.set_lock(own..own + 1, Lock::Shared)?
            || file.others_lock(MARKS.start..own)? != Lock::None
            || file.others_lock(own + 1..MARKS.end)? != Lock::None
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// An index that a dead process left tells whether commits were lost with the log.
fn check_leftovers(location: &Location, index: &Index) -> Outcome<()> {
    // After a power cut the index on disk may be older or newer than the log.
    let is_current = file::changed_at(&index.file.metadata()?) > os::boot_time();
    let has_lost = index.progress()?.is_missing_from(location::length(&location.log));
    if has_lost && (is_current || !location.log.exists()) {
        return Err(Failure::Refused(commits_lost(location)));
    }
    Ok(())
}

/// Opens the log or the index. One that another user left unwritable is replaced by a copy.
fn open_side_file(
    path: &Path,
    location: &Location,
    database: &DatabaseFile,
) -> Outcome<Descriptor> {
    let open = || Descriptor::open(path, |path| file::open_like(path, &location.database));
    let denied = match open() {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Error::Denied(format!(
            "cannot open {path:?}: {error}. Give it the owner and mode of {:?}",
            location.database
        )),
        opened => {
            return opened.map_err(|error| Failure::Refused(location::cannot_open(path, &error)));
        }
    };
    let is_alone = database.lock(SQLITE_LOCK_EXCLUSIVE)?;
    let replaced = is_alone.then(|| replace_by_copy(path, location).and_then(|()| open()));
    database.unlock(SQLITE_LOCK_SHARED)?;
    match replaced {
        None => Err(Failure::Busy(Some(denied))),
        Some(opened) => opened.map_err(|_| Failure::Refused(denied)),
    }
}

fn replace_by_copy(path: &Path, location: &Location) -> io::Result<()> {
    let mut original = File::open(path)?;
    let name = path.with_added_extension("new");
    let mut copy = file::open_or_replace(&name, &location.database)?;
    copy.set_len(0)?;
    io::copy(&mut original, &mut copy)?;
    copy.sync_all()?;
    fs::rename(name, path)
}

pub fn commits_lost(Location { log, index, .. }: &Location) -> Error {
    Error::Store(format!(
        "{log:?} has been removed or cut short while it held commits. Put it back. To go on without \
         them, stop every process, remove {index:?}, and raise the order counter"
    ))
}

fn in_use_elsewhere(location: &Location) -> Error {
    Error::Unavailable(format!(
        "{:?} or its -wal or -shm file was removed, moved or replaced while in use, and a \
         connection still has the old one. Do not kill its process: dueq saves the commits and lets \
         go at its next call, or when it closes the store",
        location.database
    ))
}
