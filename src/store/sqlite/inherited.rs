//! Refuses a file that the host's own SQLite connection had open across a fork.
//!
//! SQLite keeps one record of its locks per file and process. The child inherits the record but
//! not the locks, so every connection that it opens to that file wrongly believes that it holds
//! them. The parent then deletes the WAL under it, and commits are lost.

use super::beside;
use crate::sys::{fork, os};
use crate::wait::lock;
use crate::{Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Each file, and the generation of the process that had it open.
static FILES: Mutex<Vec<(PathBuf, u32)>> = Mutex::new(Vec::new());

/// Call before a fork. dueq has closed its own connections, so any left is the host's.
pub fn note(path: &Path) {
    let (mut files, noted) = (lock(&FILES), (path.to_owned(), fork::generation()));
    files.retain(|file| *file != noted);
    if os::has_open(&beside(path, "-shm")) {
        files.push(noted);
    }
}

pub fn check(path: &Path) -> Result<()> {
    let is_inherited = |path: PathBuf| {
        lock(&FILES).iter().any(|(file, opener)| *file == path && *opener != fork::generation())
    };
    if path.canonicalize().is_ok_and(is_inherited) {
        return Err(Error::Forked(format!(
            "the program's own SQLite connection to {path:?} was open across fork(), which makes the \
             file unsafe in the child: close that connection before forking"
        )));
    }
    Ok(())
}
