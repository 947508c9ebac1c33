//! Tells whether something other than SQLite has written to the database or its log.
//!
//! Only a checkpoint writes to the database, and the index tells of every checkpoint. Another
//! program's may run at any moment, so the index is read on both sides of each look at the files.

use super::index::Progress;
use super::log::Log;
use crate::sys::descriptor::Descriptor;
use crate::sys::file;
use std::io;
use std::time::SystemTime;

pub enum Damage {
    LogCut,
    DatabaseWritten,
}

/// The files as they were at the last look that found them in order.
pub struct Seen {
    progress: Progress,
    database_modified: SystemTime,
}

impl Seen {
    /// The database's length once the log has been checkpointed.
    pub fn committed_length(&self) -> u64 {
        self.progress.database_length()
    }
}

impl Log {
    /// For a new connection: whether the database has changed since the log was last written, with
    /// no checkpoint to explain it. A connection that is writing has looked for itself.
    pub fn look_first(&mut self, database: &Descriptor) -> io::Result<bool> {
        let progress = self.index.progress()?;
        let (database, log) = (database.metadata()?, self.file.metadata()?);
        self.seen = Some(Seen { progress, database_modified: database.modified()? });
        Ok(progress.copied == 0
            && file::changed_at(&database) > log.modified()?
            && !self.index.has_other_writer()?
            && self.index.progress()? == progress)
    }

    /// Without the write lock, it may find damage where there is none.
    pub fn find_damage(&mut self, database: &Descriptor) -> io::Result<Option<Damage>> {
        let before = self.index.progress()?;
        let (modified, log) = (database.metadata()?.modified()?, self.file.metadata()?);
        let (progress, length) = (self.index.progress()?, usable_length(&self.file, log.len())?);
        if progress.is_missing_from(length) {
            return Ok(Some(Damage::LogCut));
        }
        let is_newer_than_log = progress.attempted == 0 && modified > log.modified()?;
        let was_written = |seen: &Seen| {
            modified != seen.database_modified
                && (is_newer_than_log || progress.has_no_checkpoint_since(&seen.progress))
        };
        if self.seen.as_ref().is_some_and(was_written) {
            return Ok(Some(Damage::DatabaseWritten));
        }
        (self.seen, self.length) =
            (Some(Seen { progress: before, database_modified: modified }), length);
        Ok(None)
    }
}

/// Whether the log was emptied and then written further on, which leaves it without a header.
pub fn has_hole(log: &Descriptor) -> io::Result<bool> {
    let mut magic = [0; 4];
    Ok(log.read(&mut magic, 0)? && magic == [0; 4])
}

pub fn usable_length(log: &Descriptor, length: u64) -> io::Result<u64> {
    Ok(if has_hole(log)? { 0 } else { length })
}
