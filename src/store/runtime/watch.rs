//! Waits until a claim may find something in one of some queues.
//!
//! A watch looks at a queue when it hears a notice, when the time comes that its last look gave,
//! and at growing intervals after a message. A look takes no lock. Idle queues are left to the
//! store's `Poller`, which sends a notice if it finds something.

use super::Store;
use super::poller::{Membership, Watched};
use crate::store::contract::QueueName;
use crate::store::contract::notifier::{ANY_QUEUE, event_of};
use crate::sys::thread;
use crate::time::Deadline;
use crate::wait::Listening;
use crate::{Error, Result};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// The pauses after claims that found nothing, though something seemed visible.
const BEATEN_PAUSES: RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_millis(250);
/// The pause after a failure that the store's own retries did not mend.
pub(crate) const FAILURE_PAUSE: Duration = Duration::from_millis(500);

/// Counts the tries that found nothing.
#[derive(Default)]
pub(crate) struct Interval(AtomicU32);

impl Interval {
    /// The next pause, which doubles across `range`.
    fn next(&self, range: &RangeInclusive<Duration>) -> Duration {
        let doublings = self.0.load(Relaxed);
        self.0.store((doublings + 1).min(16), Relaxed);
        (*range.start() * (1 << doublings)).min(*range.end())
    }

    pub fn is_reset(&self) -> bool {
        self.0.load(Relaxed) == 0
    }

    pub fn reset(&self) {
        self.0.store(0, Relaxed);
    }
}

/// One thread waits on it. Any thread may resume a queue.
pub(crate) struct Watch {
    store: Store,
    watched: Arc<Watched>,
    queues: Vec<WatchedQueue>,
    /// The first is the one to sleep on. None comes twice.
    events: Vec<usize>,
}

struct WatchedQueue {
    /// The place of its event in `events`.
    event: usize,
    /// It outlives the watch, so that short waits back off too.
    polls: Arc<Interval>,
    beaten: Interval,
    /// The next look that works is reported, so that a claim shows whether the failure is over.
    has_failed: AtomicBool,
}

/// The place of a queue, with `Ok` if a claim may find something there.
pub(crate) type News = (usize, Result<()>);

/// What the waiting thread keeps from one wait to the next.
pub(crate) struct Waiter<'a> {
    watch: &'a Watch,
    membership: Membership<'a>,
    heard: Option<Vec<Listening>>,
}

impl Watch {
    pub fn new(store: &Store, queues: Vec<(QueueName, Arc<Interval>)>) -> Self {
        let mut events = Vec::from_iter(queues.iter().map(|(name, _)| event_of(name)));
        events.sort_unstable();
        events.dedup();
        if queues.len() > 1 {
            events.insert(0, ANY_QUEUE);
        }
        let watched = Watched::new(queues.iter().map(|(name, _)| name.clone()).collect());
        let describe = |(name, polls): (QueueName, _)| WatchedQueue {
            event: events.iter().position(|&event| event == event_of(&name)).unwrap_or_default(),
            polls,
            beaten: Interval::default(),
            has_failed: false.into(),
        };
        let queues = queues.into_iter().map(describe).collect();
        Self { store: store.clone(), watched, queues, events }
    }

    pub fn waiter(&self) -> Waiter<'_> {
        Waiter { watch: self, membership: Membership::new(&self.store, &self.watched), heard: None }
    }

    /// Watches a queue again, after claims that took messages until there was none.
    pub fn resume(&self, place: usize) {
        self.queues[place].beaten.reset();
        self.look_after(place, Duration::ZERO);
    }

    /// As `resume`, after a claim that found nothing. Another process was quicker, or a transaction holds the row.
    pub fn resume_beaten(&self, place: usize) {
        self.look_after(place, self.queues[place].beaten.next(&BEATEN_PAUSES));
    }

    /// As `resume`, after a look or a claim that failed.
    pub fn resume_failed(&self, place: usize) {
        self.queues[place].has_failed.store(true, Relaxed);
        self.look_after(place, FAILURE_PAUSE);
    }

    /// Has the waiting thread notice what another has resumed.
    pub fn interrupt(&self) {
        self.store.notifier().notify_event(self.events[0]);
    }

    fn look_after(&self, place: usize, pause: Duration) {
        let at = Deadline::after(pause);
        self.watched.plan(|plans| plans[place] = Some(at..at));
    }

    /// Looks at some queues, plans their next looks, and gives the news.
    fn look(&self, places: &[usize], check_open: impl Fn(usize) -> Result<()>) -> Vec<News> {
        let names: Vec<_> = places.iter().map(|&at| self.watched.names[at].clone()).collect();
        let waits = self.store.retrying(|deadline| {
            if places.iter().all(|&place| check_open(place).is_err()) {
                return Err(Error::Closed);
            }
            self.store.try_look(&names, deadline)
        });
        let waits = waits.unwrap_or_else(|error| vec![Err(error); places.len()]);
        let (poll, now) = (&self.store.0.profile.poll, Deadline::after(Duration::ZERO));
        let mut news = Vec::new();
        self.watched.plan(|plans| {
            for (&place, wait) in places.iter().zip(waits) {
                let queue = &self.queues[place];
                let had_failed = queue.has_failed.swap(false, Relaxed);
                plans[place] = match wait {
                    Ok(wait) if !wait.is_zero() && !had_failed => {
                        queue.beaten.reset();
                        let (due, pause) = (now.later_by(wait), queue.polls.next(poll));
                        let early = due.min(now.later_by(pause / 2))..due.min(now.later_by(pause));
                        Some(if pause < *poll.end() { early } else { due..due })
                    }
                    wait => {
                        news.push((place, wait.map(drop)));
                        None
                    }
                };
            }
        });
        news
    }
}

impl Waiter<'_> {
    /// Waits for news, and gives none at the deadline or once `give_up` is true. A queue that is in the news is not watched
    /// until it is resumed. The failure of `check_open` is news too.
    pub fn wait(
        &mut self,
        deadline: Deadline,
        check_open: impl Fn(usize) -> Result<()>,
        give_up: impl Fn() -> bool,
    ) -> Vec<News> {
        let Watch { store, watched, events, .. } = self.watch;
        loop {
            store.0.backend.expect_notices(store.0.pool.clone());
            let before = std::mem::replace(&mut self.heard, store.notifier().listen(events));
            let mut news = self.look_at_due(before.as_deref(), &check_open);
            let mut sleeps_until = Deadline::Never;
            if news.is_empty() || self.watch.queues.len() > 1 {
                let must_poll;
                (sleeps_until, must_poll) = self.membership.attend(self.heard.is_none());
                if must_poll {
                    news.extend(self.look_at_due(None, &check_open));
                }
            }
            if !news.is_empty() || give_up() {
                return news;
            }
            let planned = watched.plan(|plans| plans.iter().flatten().map(|plan| plan.end).min());
            let wake_at = deadline.min(sleeps_until).min(planned.unwrap_or(Deadline::Never));
            match &self.heard {
                Some(since) => store.notifier().wait(events[0], since[0], wake_at),
                None => thread::sleep(wake_at.remaining()),
            }
            if deadline.has_passed() {
                return news;
            }
        }
    }

    /// Looks at the queues that are due a look or have had a notice since `before`, which without it is all.
    fn look_at_due(
        &self,
        before: Option<&[Listening]>,
        check_open: impl Fn(usize) -> Result<()>,
    ) -> Vec<News> {
        let (queues, now) = (&self.watch.queues, Deadline::after(Duration::ZERO));
        let was_notified = |place: usize| {
            let event = queues[place].event;
            before.zip(self.heard.as_ref()).is_none_or(|(old, new)| old[event].0 != new[event].0)
        };
        let (mut news, mut places) = (Vec::new(), Vec::new());
        self.watch.watched.plan(|plans| {
            let (mut is_needed, mut takes_all) = (false, false);
            for (place, slot) in plans.iter_mut().enumerate() {
                let Some(plan) = slot else { continue };
                if let Err(error) = check_open(place) {
                    news.push((place, Err(error)));
                    *slot = None;
                } else if plan.end <= now || was_notified(place) {
                    is_needed = true;
                    // A look at only the queues that fail would be tried again and again, while the others wait.
                    takes_all |= queues[place].has_failed.load(Relaxed);
                }
            }
            for (place, slot) in plans.iter_mut().enumerate().filter(|_| is_needed) {
                let taken =
                    slot.take_if(|plan| takes_all || plan.start <= now || was_notified(place));
                places.extend(taken.map(|_| place));
            }
        });
        if !places.is_empty() {
            news.extend(self.watch.look(&places, check_open));
        }
        news
    }
}
