//! The durable queue: shared by every process that opens the same store and name.

mod admin;
mod cron;
mod custody;
mod delivery;
mod due;
mod message;
mod parts;
mod receive;
mod retry;
mod scan;
mod schedule;
mod send;
mod setting;
mod state;
mod stats;
mod sweep;

pub use admin::Entry;
pub(crate) use custody::WeakMessage;
pub use due::Due;
pub use message::Message;
pub(crate) use parts::Tried;
pub use retry::MAX_RETRY_WAITS;
pub use schedule::Schedule;
pub use send::{Outgoing, SendOptions};
pub use setting::RateLimit;
pub use state::State;
pub use stats::{Pause, Stats};
pub use sweep::Sweep;

use crate::store::contract::{
    Action, Change, DEFAULT_LEASE_MS, DEFAULT_MAX_ATTEMPTS, Key, LeasePolicy, QueueName,
};
use crate::store::runtime::{Interval, Store};
use crate::wait::{Event, Turn};
use crate::{Error, Result};
use retry::RetryWaits;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How a handle receives. Senders and other receivers need not agree with it.
#[derive(Clone, Debug)]
pub struct QueueOptions {
    /// How long a received message stays hidden from others: 30 s by default.
    pub lease: Duration,
    /// A message is dead once this many deliveries have failed or lapsed: 20 by default.
    pub max_attempts: u32,
    /// The waits after a message's first, second and later failures. The last one repeats. With none,
    /// which is the default, the wait doubles from 1 s to 1 h, with jitter.
    pub retry_waits: Vec<Duration>,
}

impl QueueOptions {
    /// A `max_attempts` with which no message dies unless it is buried.
    pub const UNLIMITED: u32 = u32::MAX;

    fn policy(&self) -> Result<LeasePolicy> {
        if self.lease.is_zero() || self.max_attempts == 0 {
            return Err(Error::Invalid("lease and max_attempts must be above zero".into()));
        }
        let last_attempt = match self.max_attempts {
            Self::UNLIMITED => i64::MAX,
            attempts => attempts.into(),
        };
        Ok(LeasePolicy {
            lease_ms: due::store_millis(self.lease, "lease_ms")?,
            last_attempt,
            counts_suspects: true,
        })
    }
}

impl Default for QueueOptions {
    fn default() -> Self {
        Self {
            lease: Duration::from_millis(DEFAULT_LEASE_MS),
            max_attempts: DEFAULT_MAX_ATTEMPTS,
            retry_waits: Vec::new(),
        }
    }
}

/// Options for [`Queue::reschedule_with`].
#[derive(Clone, Copy, Debug, Default)]
pub struct RescheduleOptions {
    /// A message that would come later anyway stays as it is.
    pub only_later: bool,
    /// It also moves a message that has been delivered, and is waiting to come again.
    pub even_retrying: bool,
}

/// A handle on a durable queue. Clones are the same handle: closing one closes them all.
#[derive(Clone)]
pub struct Queue(Arc<Shared>);

struct Shared {
    store: Store,
    name: QueueName,
    policy: LeasePolicy,
    /// An ordinary failure of this attempt kills a message, even if `policy` lets no lapse do so.
    last_attempt: i64,
    retry_waits: RetryWaits,
    closed: AtomicBool,
    /// Closing the parent closes this handle too.
    parent: Option<Queue>,
    watchers: Arc<Turn>,
    poll_interval: Arc<Interval>,
    run_failures: schedule::RunFailures,
    /// It is notified when one of this handle's deliveries is shown, ends or is dropped, and on closing.
    /// The queues of one set of workers share it.
    deliveries_changed: Arc<Event>,
}

impl Queue {
    /// Makes a handle. It does not reach the store: a queue exists once it is sent to.
    pub fn open(store: &Store, name: impl AsRef<[u8]>, options: &QueueOptions) -> Result<Self> {
        let name = QueueName::new(name.as_ref(), "name")?;
        let policy = options.policy()?;
        Ok(Self(Arc::new(Shared {
            store: store.clone(),
            policy,
            last_attempt: policy.last_attempt,
            retry_waits: RetryWaits::new(&options.retry_waits)?,
            deliveries_changed: Arc::default(),
            closed: AtomicBool::new(false),
            parent: None,
            watchers: store.turn(&name),
            poll_interval: Arc::default(),
            run_failures: schedule::RunFailures::default(),
            name,
        })))
    }

    /// Removes a message that has never been leased. Fails with `NotFound` or `TooLate`.
    pub fn cancel(&self, key: &[u8]) -> Result<()> {
        self.0.store.change(self.to_cancel(key)?, || Ok(()))
    }

    pub(crate) fn to_cancel(&self, key: &[u8]) -> Result<Change> {
        Ok(self.change(Action::Cancel(Key::new(key, "key")?)))
    }

    /// Removes a message whatever its state. Fails with `NotFound`.
    pub fn delete(&self, key: &[u8]) -> Result<()> {
        self.apply(Action::Delete(Key::new(key, "key")?))
    }

    /// Moves the due time of a message that has never been leased. Fails as `cancel` does.
    pub fn reschedule(&self, key: &[u8], due: Due) -> Result<()> {
        self.reschedule_with(key, due, RescheduleOptions::default())
    }

    /// As `reschedule`, with options.
    pub fn reschedule_with(&self, key: &[u8], due: Due, options: RescheduleOptions) -> Result<()> {
        self.0.store.change(self.to_reschedule(key, due, options)?, || Ok(()))
    }

    pub(crate) fn to_reschedule(
        &self,
        key: &[u8],
        due: Due,
        options: RescheduleOptions,
    ) -> Result<Change> {
        let (key, due) = (Key::new(key, "key")?, due.checked()?);
        let RescheduleOptions { only_later, even_retrying } = options;
        Ok(self.change(Action::Reschedule { key, due, only_later, even_retrying }))
    }

    /// Ends sending and receiving through this handle, and wakes its waiters. Async-signal-safe.
    pub fn close(&self) {
        self.0.closed.store(true, Ordering::SeqCst);
        self.0.store.notifier().notify(&self.0.name);
        self.0.watchers.interrupt();
        self.0.deliveries_changed.notify();
    }

    /// A handle for workers or a feed, which can be closed without closing this one.
    ///
    /// If it `has_bystanders`, one crash lapses several of its deliveries. So its claims never make
    /// a lapse fatal, and do not count an attempt for a suspect.
    pub(crate) fn for_consumer(
        &self,
        has_bystanders: bool,
        deliveries_changed: &Arc<Event>,
    ) -> Self {
        let policy = match has_bystanders {
            true => LeasePolicy { last_attempt: i64::MAX, counts_suspects: false, ..self.0.policy },
            false => self.0.policy,
        };
        Self(Arc::new(Shared {
            store: self.0.store.clone(),
            name: self.0.name.clone(),
            policy,
            last_attempt: self.0.last_attempt,
            retry_waits: self.0.retry_waits.clone(),
            closed: AtomicBool::new(false),
            parent: Some(self.clone()),
            watchers: Arc::clone(&self.0.watchers),
            poll_interval: Arc::default(),
            run_failures: schedule::RunFailures::default(),
            deliveries_changed: Arc::clone(deliveries_changed),
        }))
    }

    pub(crate) fn check_may_receive(&self) -> Result<()> {
        self.0.store.check_not_joined("receive")
    }

    pub(crate) fn deliveries_changed(&self) -> &Event {
        &self.0.deliveries_changed
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn name(&self) -> &QueueName {
        &self.0.name
    }

    pub(crate) fn store_timeout(&self) -> Duration {
        self.0.store.timeout()
    }

    pub(crate) fn lease(&self) -> Duration {
        Duration::from_millis(self.0.policy.lease_ms as u64)
    }

    pub(crate) fn check_open(&self) -> Result<()> {
        if self.0.closed.load(Ordering::SeqCst) {
            return Err(Error::Closed);
        }
        self.0.parent.as_ref().map_or(Ok(()), Self::check_open)
    }

    pub(crate) fn change(&self, action: Action) -> Change {
        Change { queue: self.0.name.clone(), action }
    }

    fn apply(&self, action: Action) -> Result<()> {
        self.0.store.change(self.change(action), || Ok(()))
    }

    fn apply_all(&self, changes: &[Change]) -> Result<Vec<Result<()>>> {
        self.0.store.change_all(changes.to_vec())
    }
}
