//! A durable queue for an event loop. One thread fills an inbox and another empties an outbox, so
//! the loop's own calls never reach the store.

use super::Outcome;
use super::consumer::{Admission, Consumer};
use super::thread_group::{GroupState, ThreadGroup};
use crate::store::contract::check_size;
use crate::sys::alarm::{Alarm, Descriptor};
use crate::time::{self, Deadline};
use crate::wait::lock;
use crate::{Error, MAX_BATCH, Message, Queue, Result, Timeout};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{mem, slice};

/// A feed receives nothing while this many endings, or those of this many bytes of bodies, have not reached the store.
const MAX_UNSETTLED: usize = 1024;
const MAX_UNSETTLED_BYTES: usize = 64 << 20;

/// Receives from a durable queue in the background, and says through a descriptor when there is
/// something to take. Leases are extended until a delivery is ended or dropped. A message whose
/// lease had lapsed is given out alone.
pub struct Feed {
    threads: ThreadGroup,
    queue: Queue,
    buffers: Arc<Buffers>,
}

#[derive(Default)]
struct Buffers {
    contents: Mutex<Contents>,
    /// It is readable whenever `next` would not say `Empty`, and is set only under the lock.
    alarm: Alarm,
}

#[derive(Default)]
struct Contents {
    inbox: VecDeque<Message>,
    outbox: Vec<(Message, Outcome)>,
    /// The endings that are in the outbox or on their way from it, and the bytes of their bodies.
    unsettled: usize,
    unsettled_bytes: usize,
    failure: Option<Error>,
    /// The program has called `next` at least once.
    was_asked: bool,
    receiving_ended: bool,
    settling_ended: bool,
}

impl Contents {
    fn add_ending(&mut self, message: Message, outcome: Outcome) {
        self.unsettled += 1;
        self.unsettled_bytes += message.body().len();
        self.outbox.push((message, outcome));
    }

    /// `set_aside` counts the endings that wait for a locked row.
    fn is_outbox_full(&self, set_aside: usize) -> bool {
        self.unsettled + set_aside >= MAX_UNSETTLED || self.unsettled_bytes >= MAX_UNSETTLED_BYTES
    }
}

impl Feed {
    /// Starts receiving, at most `prefetch` messages ahead of the caller.
    pub fn new(queue: &Queue, prefetch: usize) -> Result<Self> {
        check_size(prefetch, MAX_BATCH, "prefetch")?;
        queue.check_may_receive()?;
        let buffers = Arc::new(Buffers::default());
        buffers.alarm.open()?;
        // The lease keeper may hold the log for longer than the descriptor may stay open.
        let told = Arc::downgrade(&buffers);
        let log = move |event: Result<()>| {
            if let Some(failure) = event.err().filter(Error::is_failure)
                && let Some(told) = told.upgrade()
            {
                told.offer(|contents| contents.failure = Some(failure));
            }
        };
        let (consumer, mut threads) =
            Consumer::start(slice::from_ref(queue), 1.into(), true, Arc::new(log))?;
        let (filler, filled) = (Arc::clone(&consumer), Arc::clone(&buffers));
        threads.spawn("dueq-feed", move |group| filled.fill(&filler, group, prefetch.max(1)))?;
        let emptied = Arc::clone(&buffers);
        threads.spawn("dueq-feed", move |group| emptied.empty(&consumer, group))?;
        Ok(Self { threads: threads.start(), queue: queue.clone(), buffers })
    }

    /// Wait for this to be readable, then call `next` until it fails with `Empty`.
    pub fn descriptor(&self) -> Result<Descriptor> {
        self.threads.check_process()?;
        self.buffers.alarm.open()
    }

    /// Takes a message, without blocking. Fails with `Empty` or `Closed`, or once with the failure
    /// that began an outage.
    pub fn next(&self) -> Result<Message> {
        self.threads.check_process()?;
        let mut contents = lock(&self.buffers.contents);
        contents.failure.take().map_or(Ok(()), Err)?;
        let held = contents.inbox.len();
        contents.inbox.retain(|message| !message.has_ended());
        if !mem::replace(&mut contents.was_asked, true) || contents.inbox.len() < held {
            self.threads.group.changed.notify();
        }
        match contents.inbox.pop_front() {
            Some(message) => {
                drop(contents);
                message.mark_shown();
                self.threads.group.changed.notify();
                Ok(message)
            }
            None if contents.receiving_ended => Err(Error::Closed),
            None => {
                self.buffers.alarm.set(Duration::MAX);
                Err(Error::Empty)
            }
        }
    }

    /// Ends a delivery in the background. Only its first ending counts. Fails with `Closed` once the feed
    /// has stopped, and with `Full` for a message of a plain receive while the feed has too many endings.
    pub fn end(&self, message: &Message, outcome: Outcome) -> Result<()> {
        self.threads.check_process()?;
        message.check_is_from(&self.queue)?;
        if let Outcome::Defer(delay) = outcome {
            time::check_delay(delay, "delay_ms")?;
        }
        let mut contents = lock(&self.buffers.contents);
        if contents.settling_ended {
            return Err(Error::Closed);
        } else if message.shown_at().is_none() && contents.is_outbox_full(0) {
            return Err(Error::Full);
        } else if message.begins_to_end() {
            contents.add_ending(message.clone(), outcome);
        }
        drop(contents);
        self.threads.group.changed.notify();
        Ok(())
    }

    /// Stops receiving, hands back what was not taken, and waits until every ending has reached the
    /// store. Fails with `Busy` if that outlasts the timeout, or with the failure of an ending.
    pub fn stop(&self, timeout: Timeout) -> Result<()> {
        self.threads.stop(timeout)
    }
}

impl Buffers {
    fn offer(&self, change: impl FnOnce(&mut Contents)) {
        let mut contents = lock(&self.contents);
        change(&mut contents);
        self.alarm.set(Duration::ZERO);
    }

    fn fill(&self, consumer: &Consumer, group: &GroupState, prefetch: usize) {
        let room = || {
            let (set_aside, contents) = (consumer.leases.blocked_count(), lock(&self.contents));
            if contents.is_outbox_full(set_aside) { 0 } else { prefetch - contents.inbox.len() }
        };
        loop {
            group.wait_until(Deadline::Never, || room() > 0 || group.is_stopping());
            let received = (!group.is_stopping()).then(|| consumer.receive(group, room().max(1)));
            let Some(messages) = received.flatten() else { break };
            for run in messages.chunk_by(|one, next| !one.is_suspect() && !next.is_suspect()) {
                if run[0].is_suspect() {
                    self.wait_to_be_asked(group);
                }
                match consumer.admit(group, run) {
                    Admission::Show => self.offer(|contents| contents.inbox.extend(run.to_vec())),
                    Admission::HandBack => {
                        let mut contents = lock(&self.contents);
                        run.iter().for_each(|message| {
                            contents.add_ending(message.clone(), Outcome::Release)
                        });
                    }
                    Admission::Skip => {}
                }
            }
        }
        self.offer(|contents| contents.receiving_ended = true);
        group.changed.notify();
    }

    /// A suspect is charged when it enters the inbox, so a program that crashes as it starts would
    /// kill suspects that it never saw. This makes the descriptor readable, and waits for its loop.
    fn wait_to_be_asked(&self, group: &GroupState) {
        let was_asked = || lock(&self.contents).was_asked;
        if !was_asked() {
            self.offer(|_| {});
            group.wait_until(Deadline::Never, || was_asked() || group.is_stopping());
        }
    }

    fn empty(&self, consumer: &Consumer, group: &GroupState) {
        let is_last_round = |contents: &Contents| group.is_stopping() && contents.receiving_ended;
        while !lock(&self.contents).settling_ended {
            group.wait_until(Deadline::Never, || {
                let contents = lock(&self.contents);
                !contents.outbox.is_empty() || is_last_round(&contents)
            });
            let mut contents = lock(&self.contents);
            let mut endings = mem::take(&mut contents.outbox);
            let (count, bytes) = (contents.unsettled, contents.unsettled_bytes);
            if is_last_round(&contents) {
                contents.settling_ended = true;
                endings.extend(contents.inbox.drain(..).map(|message| (message, Outcome::Release)));
            }
            drop(contents);

            // It has recorded any failure for `stop` to report.
            let _ = consumer.settle(group, &endings);
            let mut contents = lock(&self.contents);
            contents.unsettled -= count;
            contents.unsettled_bytes -= bytes;
            group.changed.notify();
        }
    }
}
