//! Polls all the queues that a process waits on, with one query.
//!
//! It has no thread. A few of the waiting threads keep the time, and whichever of them wakes first
//! makes the query. It sends a notice for each queue that has something sooner than its watch expects.

use super::Store;
use crate::store::contract::QueueName;
use crate::sys::fork::{self, Scope};
use crate::time::Deadline;
use crate::wait::lock;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// There are several, so that one of them can leave without waking a successor.
const TIMEKEEPERS: usize = 4;
/// Two looks at one message give times that differ by a part of their round trips.
const SAME_TIME: Duration = Duration::from_millis(2);

/// When a watch will look at a queue by itself. It may do so from the start, if that shares a query.
/// There is none while the queue is not watched or is being looked at, so polls leave out one that does not answer.
pub type Plan = Option<Range<Deadline>>;

/// What the poller knows of a watch.
pub struct Watched {
    pub names: Vec<QueueName>,
    plans: Mutex<Vec<Plan>>,
}

impl Watched {
    pub fn new(names: Vec<QueueName>) -> Arc<Self> {
        let now = Deadline::after(Duration::ZERO);
        Arc::new(Self { plans: Mutex::new(vec![Some(now..now); names.len()]), names })
    }

    pub fn plan<T>(&self, visit: impl FnOnce(&mut [Plan]) -> T) -> T {
        let _pass = fork::enter(Scope::Local);
        visit(&mut lock(&self.plans))
    }
}

#[derive(Default)]
pub struct Poller(Mutex<State>);

#[derive(Default)]
struct State {
    generation: u32,
    /// By their addresses, which keeps the order of the names the same from poll to poll.
    watches: BTreeMap<usize, Arc<Watched>>,
    timekeepers: Vec<usize>,
    poll_at: Option<Deadline>,
}

impl Poller {
    /// A child has none of its parent's waiting threads, so it starts afresh.
    fn with<T>(&self, visit: impl FnOnce(&mut State) -> T) -> T {
        let (_pass, mut state) = (fork::enter(Scope::Local), lock(&self.0));
        if state.generation != fork::generation() {
            *state = State { generation: fork::generation(), ..State::default() };
        }
        visit(&mut state)
    }
}

/// Has the poller cover a watch, until it is dropped.
pub struct Membership<'a> {
    store: &'a Store,
    watched: &'a Arc<Watched>,
}

impl<'a> Membership<'a> {
    pub fn new(store: &'a Store, watched: &'a Arc<Watched>) -> Self {
        Self { store, watched }
    }

    /// Polls if it is time, and says how long this thread may sleep. A watch that is the only one is
    /// told to poll by itself, with true. One that `is_deaf` to notices looks whenever it wakes.
    pub fn attend(&self, is_deaf: bool) -> (Deadline, bool) {
        let (id, interval) = (self.id(), *self.store.0.profile.poll.end());
        let next_poll = Deadline::after(interval);
        let (due, wake_at) = self.store.0.poller.with(|state| {
            state.watches.entry(id).or_insert_with(|| Arc::clone(self.watched));
            if state.timekeepers.len() < TIMEKEEPERS && !state.timekeepers.contains(&id) {
                state.timekeepers.push(id);
            }
            let is_due = state.poll_at.take_if(|at| at.has_passed()).is_some();
            let poll_at = *state.poll_at.get_or_insert(next_poll);
            // The others wake now and then in case a notice is lost, and no more often than the timekeepers do.
            let rest = interval * state.watches.len().div_ceil(TIMEKEEPERS) as u32;
            let keeps_time = is_deaf || state.timekeepers.contains(&id);
            let due = is_due.then(|| Vec::from_iter(state.watches.values().cloned()));
            (due, if keeps_time { poll_at } else { Deadline::after(rest) })
        });
        let is_alone = due.as_ref().is_some_and(|watches| watches.len() == 1);
        due.filter(|_| !is_alone).inspect(|watches| self.poll(watches));
        (wake_at, is_alone)
    }

    /// It makes one short try. After a failure each watch looks for itself, and so gets its own answer.
    fn poll(&self, watches: &[Arc<Watched>]) {
        let (mut names, mut expected) = (Vec::new(), Vec::new());
        for watch in watches {
            watch.plan(|plans| {
                for (name, plan) in watch.names.iter().zip(plans) {
                    names.extend(plan.as_ref().map(|_| name.clone()));
                    expected.extend(plan.as_ref().map(|plan| plan.end));
                }
            });
        }
        let deadline = Deadline::after(self.store.timeout() / 4);
        let waits = self.store.try_once(deadline, || self.store.try_look(&names, deadline));
        let waits = waits.unwrap_or_else(|error| vec![Err(error); names.len()]);
        let now = Deadline::after(Duration::ZERO);
        for ((name, expected), wait) in names.iter().zip(expected).zip(waits) {
            if now.later_by(wait.unwrap_or_default()).later_by(SAME_TIME) < expected {
                self.store.notifier().notify(name);
            }
        }
    }

    fn id(&self) -> usize {
        Arc::as_ptr(self.watched).addr()
    }
}

impl Drop for Membership<'_> {
    fn drop(&mut self) {
        let successor = self.store.0.poller.with(|state| {
            state.watches.remove(&self.id());
            state.timekeepers.retain(|&id| id != self.id());
            if state.watches.is_empty() {
                state.poll_at = None;
            }
            state.watches.values().next().filter(|_| state.timekeepers.is_empty()).cloned()
        });
        successor.inspect(|watch| self.store.notifier().notify(&watch.names[0]));
    }
}
