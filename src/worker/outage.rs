//! Tells a log of the start and the end of an outage, and not of every try.

use super::consumer::Log;
use crate::store::contract::QueueName;
use crate::wait::lock;
use crate::{Error, Result};
use std::collections::HashSet;
use std::sync::Mutex;

/// The queues whose last call failed. An outage lasts while there is one. `None` stands for a call
/// that may never be made again, so any success clears it.
#[derive(Default)]
pub struct Outage(Mutex<HashSet<Option<QueueName>>>);

impl Outage {
    pub fn is_on(&self) -> bool {
        !lock(&self.0).is_empty()
    }

    pub fn note<T>(&self, log: &Log, queue: Option<&QueueName>, result: &Result<T>) {
        let mut failing = lock(&self.0);
        let event = match result {
            Err(error) if error.is_failure() => {
                (failing.insert(queue.cloned()) && failing.len() == 1).then(|| Err(error.clone()))
            }
            _ if failing.is_empty() => None,
            Ok(_) | Err(Error::Empty) => {
                failing.remove(&queue.cloned());
                failing.remove(&None);
                failing.is_empty().then_some(Ok(()))
            }
            Err(_) => {
                failing.remove(&queue.cloned());
                None
            }
        };
        drop(failing);
        event.into_iter().for_each(&**log);
    }
}
