//! Refuses a file that the host's own SQLite connection had open across a fork.
//!
//! SQLite keeps one record of its locks per file and process. The child inherits the record but
//! not the locks, so every connection that it opens to that file wrongly believes that it holds
//! them. The parent then deletes the WAL under it, and commits are lost.

use super::beside;
use crate::sys::os;
use crate::wait::lock;
use crate::{Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

static FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Call in a new child. dueq closed its own connections before the fork, so any left is the host's.
pub fn note(path: &Path) {
    if os::has_open(&beside(path, "-shm")) {
        lock(&FILES).push(path.to_owned());
    }
}

pub fn check(path: &Path) -> Result<()> {
    if path.canonicalize().is_ok_and(|path| lock(&FILES).contains(&path)) {
        return Err(Error::Forked(format!(
            "the program's own SQLite connection to {path:?} was open across fork(), which makes the \
             file unsafe in the child: close that connection before forking"
        )));
    }
    Ok(())
}
