//! Working without blocking the host: on threads of our own, or through a descriptor.

mod asynchronous;
mod blocked;
mod consumer;
mod feed;
mod gate;
mod lease_keeper;
mod leases;
mod notices;
mod outage;
mod outcome;
mod overrun;
mod renewal;
mod rotation;
mod thread_group;

pub use asynchronous::{Answer, Async, Completion, MAX_PENDING, MAX_PENDING_BYTES};
pub use consumer::Log;
pub use feed::Feed;
pub use outcome::Outcome;

use crate::error::try_vec;
use crate::store::contract::check_size;
use crate::{DelayQueue, Error, Message, Queue, Result, Timeout};
use consumer::{Admission, Consumer};
use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::slice;
use std::sync::Arc;
use std::time::Duration;
use thread_group::ThreadGroup;

/// The most threads of one set of workers.
pub const MAX_THREADS: usize = 1024;
/// The most queues of one set of workers.
pub const MAX_QUEUES: usize = 65_536;

/// Options for [`Workers::on_queue`].
#[derive(Clone, Copy, Debug)]
pub struct WorkersOptions {
    /// How many handlers run at once.
    pub threads: usize,
    /// Once a handler has run for this long, its lease is no longer extended.
    pub max_run: Option<Duration>,
}

impl From<usize> for WorkersOptions {
    /// This many threads, and no cap on a handler.
    fn from(threads: usize) -> Self {
        Self { threads, max_run: None }
    }
}

/// Threads that run a handler on what falls due. They end when stopped, or when their queues are
/// closed. Dropping this stops them, and waits for the handlers that are running.
pub struct Workers(ThreadGroup);

impl Workers {
    /// Runs `handler` on each message, extending its lease meanwhile. The outcome ends the delivery,
    /// unless the handler has done that itself. A panic counts as `Outcome::Retry`. A message whose
    /// lease had lapsed is handled alone.
    pub fn on_queue(
        queue: &Queue,
        options: impl Into<WorkersOptions>,
        log: Log,
        handler: impl Fn(&Message) -> Outcome + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::on_queues(slice::from_ref(queue), options, log, handler)
    }

    /// As `on_queue`, for several queues of one store. Those that have messages take turns.
    pub fn on_queues(
        queues: &[Queue],
        options: impl Into<WorkersOptions>,
        log: Log,
        handler: impl Fn(&Message) -> Outcome + Send + Sync + 'static,
    ) -> Result<Self> {
        let options @ WorkersOptions { threads: count, max_run } = options.into();
        check_threads(count)?;
        check_queues(queues)?;
        let (consumer, mut threads) = Consumer::start(queues, options, count > 1, log)?;
        let handler = Arc::new(handler);
        for _ in 0..count {
            let (consumer, handler) = (Arc::clone(&consumer), Arc::clone(&handler));
            threads.spawn("dueq-worker", move |group| {
                while let Some([message]) = consumer.receive(group, 1).as_deref() {
                    if max_run.is_some() {
                        overrun::wait_for_earlier_handler(&consumer, group, message);
                    }
                    let outcome = match consumer.admit(group, slice::from_ref(message)) {
                        Admission::Show if message.has_ended() => continue,
                        Admission::Show
                            if max_run.is_some()
                                && overrun::hangs_threads(&consumer, message, count) =>
                        {
                            Outcome::Retry(b"an earlier callback for it is still running".into())
                        }
                        Admission::Show => run_handler(&*handler, message),
                        Admission::HandBack => Outcome::Release,
                        Admission::Skip => continue,
                    };
                    if message.has_ended() {
                        consumer.log_death(message);
                    } else {
                        // With an array here, Valgrind reports a harmless read in the compiler's drop code.
                        let endings = Vec::from([(message.clone(), outcome)]);
                        let _ = consumer.settle(group, &endings);
                    }
                }
            })?;
        }
        drop(consumer);
        Ok(Self(threads.start()))
    }

    /// Runs `handler` on each item as it falls due. The item is aligned for any type.
    pub fn on_delay(
        delay: &Arc<DelayQueue>,
        count: usize,
        handler: impl Fn(&mut [u8]) + Send + Sync + 'static,
    ) -> Result<Self> {
        const ALIGNMENT: usize = 64;
        check_threads(count)?;
        let (interrupted, handler, size) =
            (Arc::clone(delay), Arc::new(handler), delay.item_size().get());
        let mut threads = ThreadGroup::new(move || interrupted.interrupt());
        for _ in 0..count {
            let (delay, handler) = (Arc::clone(delay), Arc::clone(&handler));
            let mut buffer = try_vec(size + ALIGNMENT, "an item")?;
            buffer.resize(size + ALIGNMENT, 0);
            threads.spawn("dueq-worker", move |group| {
                let start = buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT;
                let item = &mut buffer[start..][..size];
                while delay.take_unless(item, || group.is_stopping()).is_ok() {
                    let _ = panic::catch_unwind(AssertUnwindSafe(|| handler(item)));
                }
            })?;
        }
        Ok(Self(threads.start()))
    }

    /// Begins to stop: no more handlers start. Async-signal-safe.
    pub fn close(&self) {
        self.0.close();
    }

    /// Closes, and waits for the running handlers. Fails with `Busy` if some outlast the timeout,
    /// or with the failure that kept a delivery from being ended.
    pub fn stop(&self, timeout: Timeout) -> Result<()> {
        self.0.stop(timeout)
    }
}

fn run_handler(handler: impl Fn(&Message) -> Outcome, message: &Message) -> Outcome {
    message.mark_shown();
    message.set_in_handler(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| handler(message)));
    message.set_in_handler(false);
    outcome.unwrap_or_else(|_| Outcome::Retry(b"the handler panicked".into()))
}

fn check_queues(queues: &[Queue]) -> Result<()> {
    check_size(queues.len(), MAX_QUEUES, "count")?;
    let first = queues.first().ok_or_else(|| Error::Invalid("count must be at least 1".into()))?;
    let mut names = HashSet::new();
    for (place, queue) in queues.iter().enumerate() {
        if !queue.store().is(first.store()) {
            return Err(Error::Invalid(format!(
                "queues[{place}] was opened on another store than queues[0]"
            )));
        } else if !names.insert(queue.name()) {
            return Err(Error::Invalid(format!("queues[{place}] has the name of an earlier one")));
        }
    }
    first.check_may_receive()
}

fn check_threads(count: usize) -> Result<()> {
    if count == 0 {
        return Err(Error::Invalid("threads must be at least 1".into()));
    }
    check_size(count, MAX_THREADS, "threads")
}
