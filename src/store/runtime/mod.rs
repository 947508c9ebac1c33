//! The store's handle, and all that is the same for every backend.

mod batcher;
mod commit;
mod joined;
mod link;
mod look;
mod memory;
mod migrate;
#[cfg(test)]
pub(crate) mod mock;
mod notifier;
mod poller;
mod pool;
mod watch;

pub(crate) use batcher::{Batcher, Load};
pub(crate) use commit::Company;
pub use migrate::Progress;
pub(crate) use migrate::{Report, migrate};
pub(crate) use notifier::LocalNotifier;
pub(crate) use watch::{FAILURE_PAUSE, Interval, Watch};

use super::contract::notifier::Notifier;
use super::contract::{
    Backend, Connection, Counter, Diagnostic, Profile, QueueName, Row, Selection, StoreOptions,
};
use crate::sys::fork::{self, Scope};
use crate::sys::{os, thread};
use crate::time::Deadline;
use crate::wait::{Turn, lock};
use crate::{Error, Result};
use joined::Joined;
use poller::Poller;
use pool::{Access, Pool};
use std::any::Any;
use std::cell::Cell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

/// The pauses between tries at a store that cannot be reached.
pub(crate) const RETRY_PAUSES: RangeInclusive<Duration> =
    Duration::from_millis(2)..=Duration::from_millis(200);

/// A place where queues and order numbers live. Clones share its connections.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    backend: Arc<dyn Backend>,
    profile: Profile,
    timeout: Duration,
    pool: Arc<Pool>,
    /// A joined store has this connection, and its pool stays empty.
    joined: Option<Joined>,
    batcher: commit::CommitBatcher,
    /// Calls that wait for a locked row take turns to try, so that they use one connection in all.
    blocked_turn: Turn,
    turns: Mutex<HashMap<QueueName, Weak<Turn>>>,
    poller: Poller,
    /// The keeper of the workers' leases, and the fork generation in which it was made.
    lease_keeper: Mutex<Option<(u32, Weak<dyn Any + Send + Sync>)>>,
}

impl Store {
    /// Connects once, to check the store.
    pub(crate) fn new(
        backend: Arc<dyn Backend>,
        options: &StoreOptions,
        deadline: Deadline,
    ) -> Result<Self> {
        let store = Self::with(backend, options, None);
        let pass = fork::enter_by(store.0.profile.scope(), deadline)?;
        store.try_read(deadline, |_| Ok(()))?;
        drop(pass);
        Ok(store)
    }

    /// For a backend whose one connection is the caller's own.
    pub(crate) fn join(backend: Arc<dyn Backend>) -> Result<Self> {
        let joined = Joined::new(backend.connect(Deadline::Never)?);
        Ok(Self::with(backend, &StoreOptions::default(), Some(joined)))
    }

    fn with(backend: Arc<dyn Backend>, options: &StoreOptions, joined: Option<Joined>) -> Self {
        Self(Arc::new(Shared {
            profile: backend.profile(),
            timeout: options.timeout,
            pool: Pool::new(options.max_connections as usize),
            joined,
            backend,
            batcher: Batcher::default(),
            blocked_turn: Turn::default(),
            turns: Mutex::default(),
            poller: Poller::default(),
            lease_keeper: Mutex::default(),
        }))
    }

    pub(crate) fn is_joined(&self) -> bool {
        self.0.joined.is_some()
    }

    /// `what` is the work that needs an ordinary store.
    pub(crate) fn check_not_joined(&self, what: &str) -> Result<()> {
        if self.is_joined() { Err(joined::refusal(what)) } else { Ok(()) }
    }

    /// The counter of every sequence, in the byte order of their keys.
    pub fn counters(&self) -> Result<Vec<Counter>> {
        let mut counters = self.read(|connection| connection.counters())?;
        counters.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(counters)
    }

    /// The names of the queues that have ever been sent to, paused, limited or scheduled, in byte order.
    pub fn queues(&self) -> Result<Vec<Vec<u8>>> {
        let mut names = self.read(|connection| connection.queues())?;
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// The store's clock, by which messages fall due, in Unix milliseconds.
    pub fn unix_ms(&self) -> Result<i64> {
        self.read(|connection| connection.unix_ms())
    }

    /// Lists the store's problems that do not fail every call, each with its remedy.
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>> {
        self.read(|connection| connection.diagnostics())
    }

    /// Looks at messages. The body of a single one is fetched only once it is known to fit.
    pub(crate) fn select(&self, queue: &QueueName, selection: &Selection) -> Result<Vec<Row>> {
        let mut room = memory::SMALL;
        loop {
            let (queue, wanted) = (queue.clone(), selection.clone());
            let rows = self.read(move |connection| connection.select(&queue, &wanted, room))?;
            match (&rows[..], selection) {
                ([row], Selection::Id(_) | Selection::Key(_))
                    if row.body_len > room && row.body.is_none() =>
                {
                    room = row.body_len
                }
                _ => return Ok(rows),
            }
            memory::check_room(room)?;
        }
    }

    pub(crate) fn read<T: Send + 'static>(&self, call: impl RoundTrip<T> + Clone) -> Result<T> {
        self.retrying(|deadline| self.try_read(deadline, call.clone()))
    }

    pub(crate) fn write<T: Send + 'static>(&self, call: impl RoundTrip<T> + Clone) -> Result<T> {
        self.retrying(|deadline| self.try_write(deadline, call.clone()))
    }

    pub(crate) fn try_read<T: Send + 'static>(
        &self,
        deadline: Deadline,
        call: impl RoundTrip<T>,
    ) -> Result<T> {
        self.try_call(Access::Read, deadline, call)
    }

    pub(crate) fn try_write<T: Send + 'static>(
        &self,
        deadline: Deadline,
        call: impl RoundTrip<T>,
    ) -> Result<T> {
        self.try_call(Access::Write, deadline, call)
    }

    fn try_call<T: Send + 'static>(
        &self,
        access: Access,
        deadline: Deadline,
        call: impl RoundTrip<T>,
    ) -> Result<T> {
        match &self.0.joined {
            Some(joined) => joined.call(call),
            None => self.0.pool.call(&self.0.backend, access, deadline, call),
        }
    }

    /// Repeats `attempt`, each time as by `try_once`, while it certainly did nothing and the store's timeout allows.
    pub(crate) fn retrying<T>(&self, attempt: impl FnMut(Deadline) -> Result<T>) -> Result<T> {
        self.retrying_with(|_| Ok(()), attempt)
    }

    /// As `retrying`, for a call that may wait for a locked row. After a failure it waits for its turn.
    pub(crate) fn retrying_in_turn<T>(
        &self,
        mut attempt: impl FnMut(Deadline) -> Result<T>,
    ) -> Result<T> {
        let blocked_by = Cell::new(None);
        self.retrying_with(
            |deadline| self.take_blocked_turn(blocked_by.take(), deadline),
            |deadline| {
                attempt(deadline).inspect_err(|error| blocked_by.set(Some(error.to_string())))
            },
        )
    }

    /// A call that has not been blocked needs no turn.
    fn take_blocked_turn(
        &self,
        blocked_by: Option<String>,
        deadline: Deadline,
    ) -> Result<Option<impl Sized>> {
        let Some(why) = blocked_by else { return Ok(None) };
        // A try that has too little time left would only end in doubt.
        let latest = Deadline::after(deadline.remaining().saturating_sub(self.0.timeout / 10));
        self.0.blocked_turn.take(latest, || false).map(Some).ok_or(Error::Unavailable(why))
    }

    /// As `retrying`, but each attempt holds what `acquire` gives. That runs without a fork pass,
    /// so it may wait.
    fn retrying_with<Guard, T>(
        &self,
        acquire: impl Fn(Deadline) -> Result<Guard>,
        mut attempt: impl FnMut(Deadline) -> Result<T>,
    ) -> Result<T> {
        if self.is_joined() {
            return attempt(Deadline::Never);
        }
        let deadline = Deadline::after(self.0.timeout);
        let mut pause = *RETRY_PAUSES.start();
        loop {
            let guard = acquire(deadline)?;
            let started = Instant::now();
            // A try that has too little time left would only end in doubt.
            let needed = || pause + started.elapsed() + self.0.timeout / 10;
            let result = self.try_once(deadline, || attempt(deadline));
            drop(guard);
            match result {
                Err(Error::Unavailable(_)) if deadline.remaining() > needed() => {
                    thread::sleep(os::jittered(pause));
                    pause = (pause * 2).min(*RETRY_PAUSES.end());
                }
                result => return result,
            }
        }
    }

    /// Runs `attempt` with the fork pass that `try_read`, `try_write` and a batcher need.
    pub(crate) fn try_once<T>(
        &self,
        deadline: Deadline,
        attempt: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        fork::enter_by(self.0.profile.scope(), deadline).and_then(|_pass| attempt())
    }

    /// As `Backend::shard_of`.
    pub(crate) fn shard_of(&self, queue: &QueueName) -> Option<usize> {
        let _pass = fork::enter(Scope::Local);
        self.0.backend.shard_of(queue)
    }

    /// How long one call may take, with its retries.
    pub(crate) fn timeout(&self) -> Duration {
        self.0.timeout
    }

    /// It wakes a queue's receivers when a message may be visible sooner than they expect.
    pub(crate) fn notifier(&self) -> &dyn Notifier {
        self.0.backend.notifier()
    }

    /// Gives the turn to watch `queue`. All the queue's handles on this store share it.
    pub(crate) fn turn(&self, queue: &QueueName) -> Arc<Turn> {
        let _pass = fork::enter(Scope::Local);
        let mut turns = lock(&self.0.turns);
        turns.get(queue).and_then(Weak::upgrade).unwrap_or_else(|| {
            // As many opens as there are turns left come before the next sweep.
            if turns.len() == turns.capacity() {
                turns.retain(|_, turn| turn.strong_count() > 0);
                let live = turns.len();
                turns.reserve(live);
            }
            let turn = Arc::default();
            turns.insert(queue.clone(), Arc::downgrade(&turn));
            turn
        })
    }

    /// Gives this process's one keeper of leases, and has `start` make it if there is none.
    pub(crate) fn lease_keeper<T: Any + Send + Sync>(
        &self,
        start: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let _pass = fork::enter(Scope::Local);
        let mut slot = lock(&self.0.lease_keeper);
        let own = slot.as_ref().filter(|(generation, _)| *generation == fork::generation());
        if let Some(keeper) = own.and_then(|(_, keeper)| keeper.upgrade()?.downcast().ok()) {
            return Ok(keeper);
        }
        let keeper = Arc::new(start()?);
        *slot = Some((fork::generation(), Arc::downgrade(&keeper) as _));
        Ok(keeper)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        let _pass = fork::enter(self.profile.scope());
        self.pool.close_unused(Deadline::after(link::CLOSE_WAIT));
    }
}

/// A call on a connection. It owns its inputs, since it may outlive a caller that timed out.
pub(crate) trait RoundTrip<T>:
    FnOnce(&mut dyn Connection) -> Result<T> + Send + 'static
{
}

impl<T, F: FnOnce(&mut dyn Connection) -> Result<T> + Send + 'static> RoundTrip<T> for F {}
