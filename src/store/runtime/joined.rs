//! The one connection of a joined store. It is the caller's, so nothing is pooled, shared or retried.

use crate::store::contract::{Action, Batch, Connection};
use crate::sys::fork;
use crate::wait::lock;
use crate::{Error, Result};
use std::sync::Mutex;

pub struct Joined {
    connection: Mutex<Box<dyn Connection>>,
    generation: u32,
}

impl Joined {
    pub fn new(connection: Box<dyn Connection>) -> Self {
        Self { connection: Mutex::new(connection), generation: fork::generation() }
    }

    /// It needs no fork pass, since a child is refused before it reaches the lock.
    pub fn call<T>(&self, call: impl FnOnce(&mut dyn Connection) -> Result<T>) -> Result<T> {
        fork::check_own(self.generation, "a joined store")?;
        call(&mut **lock(&self.connection))
    }
}

/// Refuses the changes that a joined store does not make.
pub fn check_batch(batch: &Batch) -> Result<()> {
    use Action::{Ack, Cancel, Reschedule, Send};
    match batch.changes.first().map(|change| &change.action) {
        Some(Send { .. } | Cancel(_) | Reschedule { .. } | Ack(_)) => Ok(()),
        Some(action) if action.is_about_queue() => Err(refusal("pause, limit or schedule")),
        _ => Err(refusal("delete, purge or redrive")),
    }
}

pub fn refusal(what: &str) -> Error {
    Error::Unsupported(format!("a joined store cannot {what}: open an ordinary store for that"))
}
