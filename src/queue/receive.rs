//! Receiving, and waiting for something to receive.
//!
//! Of the threads that wait for one queue, one at a time watches the store. It asks when the next
//! message is visible, which takes no lock, and sleeps until then, until it is notified,
//! or until its next poll.

use super::{Message, Queue};
use crate::store::contract::{MAX_BATCH, check_size};
use crate::sys::thread;
use crate::time::Deadline;
use crate::{Error, Result, Timeout};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// The pauses after claims that found nothing, though something seemed visible.
const BEATEN_PAUSES: RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_millis(250);

/// Counts the polls that found nothing. It outlives a call, so that short waits back off too.
#[derive(Default)]
pub struct PollInterval(AtomicU32);

impl PollInterval {
    /// The next pause, which doubles across `range`.
    fn next(&self, range: &RangeInclusive<Duration>) -> Duration {
        let doublings = self.0.load(Relaxed);
        self.0.store((doublings + 1).min(16), Relaxed);
        (*range.start() * (1 << doublings)).min(*range.end())
    }

    fn is_reset(&self) -> bool {
        self.0.load(Relaxed) == 0
    }

    fn reset(&self) {
        self.0.store(0, Relaxed);
    }
}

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
        let notifier = self.0.store.notifier();
        let beaten = PollInterval::default();
        loop {
            let poll = self.0.store.prepare_to_wait();
            let listening = notifier.listen(&self.0.name);
            let pause = match self.next_visible()? {
                Some(Duration::ZERO) => match self.claim(max) {
                    // Another process was quicker, or a transaction holds the row.
                    Err(Error::Empty) => beaten.next(&BEATEN_PAUSES),
                    claimed => return claimed,
                },
                later => {
                    beaten.reset();
                    later.unwrap_or(Duration::MAX).min(self.0.poll_interval.next(&poll))
                }
            };
            let next_look = deadline.min(Deadline::after(pause));
            match listening {
                Some(since) => notifier.wait(&self.0.name, since, next_look),
                None => thread::sleep(next_look.remaining()),
            }
            self.check_open()?;
            if deadline.has_passed() {
                return Err(Error::Empty);
            }
        }
    }

    fn next_visible(&self) -> Result<Option<Duration>> {
        let store = &self.0.store;
        let millis = store.retrying(|deadline| {
            self.check_open()?;
            let name = self.0.name.clone();
            store.try_read(deadline, move |connection| connection.next_visible(&name))
        })?;
        Ok(millis.map(|millis| Duration::from_millis(millis.max(0) as u64)))
    }
}
