//! Notices what has been done to the files behind a connection's back.

use super::Files;
use super::log::{self, Log};
use crate::sys::descriptor::Descriptor;
use crate::sys::file::{self, FileId};
use crate::{Error, Result};
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

/// What a connection must do with its log as it closes.
pub enum Closing {
    AsUsual,
    /// Nobody else can find the log beside its database, so its commits must be copied there now.
    Checkpoint,
    /// What the connection knows of the files is not to be trusted, so it must not write.
    Abandon,
}

impl Files {
    /// Fails unless a process that opened the store now would get the files that this one has.
    pub fn check_in_place(&self) -> Result<()> {
        let (location, Some(log)) = (&*self.location, &self.log) else { return Ok(()) };
        let lost = |path: &Path| {
            Error::Unavailable(format!("{path:?} was removed, replaced or cut short"))
        };
        if !location.leads_to(self.database.0.id()) {
            return Err(location.moved());
        }
        if !is_at(&log.file, &location.log) {
            return Err(lost(&location.log));
        }
        let index = location.index.metadata().ok();
        if !index.is_some_and(|file| {
            FileId::of(&file) == log.index.file.id() && log.index.fits_in(file.len())
        }) {
            return Err(lost(&location.index));
        }
        Ok(())
    }

    /// Fails if the program has closed one of them, which leaves the others no use.
    pub fn check_descriptors(&self) -> Result<()> {
        let of_log = self.log.iter().flat_map(|log| [&log.file, &log.index.file]);
        of_log
            .chain([&self.database.0])
            .try_for_each(|descriptor| descriptor.file().map(drop))
            .map_err(|error| {
                Error::Unavailable(format!("cannot use {:?}: {error}", self.location.database))
            })
    }

    /// Fails if something other than SQLite has written to the files. The caller holds the write lock.
    pub fn check_contents(&mut self) -> Result<()> {
        let (location, Some(log)) = (&*self.location, &mut self.log) else { return Ok(()) };
        match log.find_damage(&self.database.0) {
            Ok(None) => Ok(()),
            Ok(Some(Damage::LogCut)) => Err(log::commits_lost(location)),
            Ok(Some(Damage::DatabaseWritten)) => {
                // The next connection finds out whether the two still belong together.
                location.was_written_outside.store(true, Relaxed);
                Err(Error::Unavailable(format!(
                    "{:?} was written to from outside",
                    location.database
                )))
            }
            Err(error) => {
                Err(Error::Unavailable(format!("cannot use {:?}: {error}", location.database)))
            }
        }
    }

    /// Whether the log must be checked against the database before either is written.
    pub fn is_suspect(&self) -> bool {
        self.log.as_ref().is_some_and(|log| log.is_suspect)
    }

    /// Records, for other processes too, that the log belongs to the database.
    pub fn clear_suspicion(&mut self) {
        self.location.was_written_outside.store(false, Relaxed);
        if let Some(log) = self.log.as_mut().filter(|log| log.is_suspect) {
            log.is_suspect = false;
            let _ = log.file.file().and_then(file::touch);
        }
    }

    pub fn how_to_close(&mut self) -> Closing {
        let is_in_place = self.check_in_place().is_ok();
        let (location, Some(log)) = (&*self.location, &mut self.log) else {
            return Closing::AsUsual;
        };
        let is_whole = !log.is_suspect
            && log.index.file.metadata().is_ok_and(|file| log.index.fits_in(file.len()))
            && matches!(log.find_damage(&self.database.0), Ok(None));
        // Others may be using this log through a new index.
        let is_log_shared =
            is_at(&log.file, &location.log) && !is_at(&log.index.file, &location.index);
        match (is_whole && !is_log_shared, is_in_place) {
            (false, _) => Closing::Abandon,
            (true, false) => Closing::Checkpoint,
            (true, true) => Closing::AsUsual,
        }
    }
}

enum Damage {
    LogCut,
    DatabaseWritten,
}

impl Log {
    /// Only a checkpoint writes to the database, and the index tells of every checkpoint.
    fn find_damage(&mut self, database: &Descriptor) -> io::Result<Option<Damage>> {
        let (modified, log) = (database.metadata()?.modified()?, self.file.metadata()?);
        let (progress, (modified_before, progress_before)) =
            (self.index.progress()?, self.last_seen);
        if progress.is_missing_from(log.len()) {
            return Ok(Some(Damage::LogCut));
        }
        let is_unexplained = progress.has_no_checkpoint_since(&progress_before)
            || (progress.attempted == 0 && modified > log.modified()?);
        if modified != modified_before && is_unexplained {
            return Ok(Some(Damage::DatabaseWritten));
        }
        self.last_seen = (modified, progress);
        Ok(None)
    }

    /// The database's length once the log has been checkpointed, as of the last look.
    pub fn committed_length(&self) -> u64 {
        self.last_seen.1.database_length()
    }
}

fn is_at(file: &Descriptor, path: &Path) -> bool {
    FileId::at(path).is_ok_and(|found| found == file.id())
}
