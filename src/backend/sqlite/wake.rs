//! The file `PATH-wake`, through which processes wake each other. It holds no data.
//!
//! Anyone may remove it or cut it short, which costs only promptness. So it is mapped just to give
//! futexes an address, and it is made whole again whenever it is opened.

use super::location::{self, Location};
use crate::store::contract::notifier::{EVENTS, Notifier};
use crate::sys::file::{self, FileId};
use crate::sys::fork::{self, Scope};
use crate::sys::futex;
use crate::sys::mapping::Mapping;
use crate::time::Deadline;
use crate::wait::{Listening, lock};
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, Ordering};

/// The file starts with a counter for each event. The writers' notice comes next.
pub const WRITERS_OFFSET: u64 = (EVENTS * size_of::<u32>()) as u64;
const LENGTH: u64 = 2048;

pub struct WakeFile {
    pub path: PathBuf,
    database: PathBuf,
    /// The newest is last. Older ones stay, since a signal handler may be notifying through one.
    mappings: Mutex<Vec<(FileId, Mapping)>>,
    /// The start of the newest mapping, or null.
    counters: AtomicPtr<u32>,
}

impl WakeFile {
    pub fn new(location: &Location) -> Self {
        let (path, database) = (location.beside(location::WAKE), location.database.clone());
        Self { path, database, mappings: Mutex::default(), counters: AtomicPtr::default() }
    }

    /// Opens the file that is at the path now. The caller holds a local fork pass.
    pub fn open(&self) -> io::Result<File> {
        let file = file::open_or_replace(&self.path, &self.database)?;
        let found = file.metadata()?;
        if found.len() < LENGTH {
            file::allocate(&file, 0, LENGTH)?;
        }
        let (id, mut mappings) = (FileId::of(&found), lock(&self.mappings));
        if mappings.last().is_none_or(|(mapped, _)| *mapped != id) {
            let mapping = Mapping::new(&file, 0, LENGTH as usize)?;
            // Those who sleep on the old file would hear nothing more.
            (0..EVENTS).for_each(|event| self.notify_event(event));
            self.counters.store(mapping.as_ptr().cast(), Ordering::Release);
            mappings.push((id, mapping));
            // A mapping keeps the locks of its descriptor even after a close, so it shares none.
            return file::open_or_replace(&self.path, &self.database);
        }
        Ok(file)
    }

    fn counter(&self, event: usize) -> Option<*mut u32> {
        let counters = self.counters.load(Ordering::Acquire);
        (!counters.is_null()).then(|| counters.wrapping_add(event))
    }
}

impl Notifier for WakeFile {
    fn listen(&self, events: &[usize]) -> Option<Vec<Listening>> {
        let _pass = fork::enter(Scope::Local);
        let (file, mut counts) = (self.open().ok()?, [[0; size_of::<u32>()]; EVENTS]);
        let mut first = counts[0];
        file.read_exact_at(&mut first, (events[0] * size_of::<u32>()) as u64).ok()?;
        if events.len() > 1 {
            file.read_exact_at(counts.as_flattened_mut(), 0).ok()?;
        }
        counts[events[0]] = first;
        Some(events.iter().map(|&event| Listening(u32::from_ne_bytes(counts[event]))).collect())
    }

    fn wait(&self, event: usize, since: Listening, deadline: Deadline) {
        if let Some(counter) = self.counter(event) {
            futex::wait_at(counter, since.0, deadline.remaining());
        }
    }

    fn notify_event(&self, event: usize) {
        if let Some(counter) = self.counter(event) {
            // SAFETY: it is in one of the mappings, which last as long as `self`.
            unsafe { futex::increment_and_wake(counter) };
        }
    }
}
