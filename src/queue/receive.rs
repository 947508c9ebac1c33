//! Receiving, and waiting for something to receive.
//!
//! Of the threads that wait for one queue, one at a time watches the store.

use super::{Message, Queue};
use crate::store::contract::{MAX_BATCH, check_size};
use crate::store::runtime::Watch;
use crate::time::Deadline;
use crate::{Error, Result, Timeout};
use std::slice;
use std::sync::Arc;

impl Queue {
    /// Leases the next visible message, waiting for one. Fails with `Empty` or `Closed`.
    pub fn receive(&self, timeout: Timeout) -> Result<Message> {
        Ok(self.receive_many(1, timeout)?.swap_remove(0))
    }

    /// Waits for one visible message, then leases up to `max` in order.
    /// It stops early once their bodies reach `MAX_BODY` together.
    pub fn receive_many(&self, max: usize, timeout: Timeout) -> Result<Vec<Message>> {
        check_size(max, MAX_BATCH, "max")?;
        self.check_may_receive()?;
        if max == 0 {
            return Ok(Vec::new());
        }
        let deadline = timeout.start();
        match self.claim(max) {
            Err(Error::Empty) if !deadline.has_passed() => self.watch(max, deadline),
            claimed => claimed,
        }
    }

    fn claim(&self, max: usize) -> Result<Vec<Message>> {
        let claim = || self.0.store.claim(&self.0.name, max, self.0.policy, || self.check_open());
        let (mut claimed, has_due_schedule) = claim()?;
        if has_due_schedule {
            self.run_due_schedules(claimed.is_empty())?;
            if claimed.is_empty() {
                claimed = claim()?.0;
            }
        }
        if claimed.is_empty() {
            return Err(Error::Empty);
        }
        self.0.poll_interval.reset();
        Ok(claimed.into_iter().map(|lease| Message::new(self.clone(), lease)).collect())
    }

    fn watch(&self, max: usize, deadline: Deadline) -> Result<Vec<Message>> {
        let Some(_turn) = self.0.watchers.take(deadline, || self.check_open().is_err()) else {
            // If the watcher is finding messages, there may be one for this caller too.
            return if self.0.poll_interval.is_reset() {
                self.claim(max)
            } else {
                self.check_open().and(Err(Error::Empty))
            };
        };
        let watch = Self::watch_all(slice::from_ref(self));
        let mut waiter = watch.waiter();
        while let Some((place, news)) = waiter.wait(deadline, |_| self.check_open(), || false).pop()
        {
            match news.and_then(|()| self.claim(max)) {
                Err(Error::Empty) => watch.resume_beaten(place),
                claimed => return claimed,
            }
            if deadline.has_passed() {
                break;
            }
        }
        self.check_open().and(Err(Error::Empty))
    }

    /// There is at least one queue, and all are of one store.
    pub(crate) fn watch_all(queues: &[Self]) -> Watch {
        let describe = |queue: &Self| (queue.0.name.clone(), Arc::clone(&queue.0.poll_interval));
        Watch::new(&queues[0].0.store, queues.iter().map(describe).collect())
    }
}
