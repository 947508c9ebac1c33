//! What a store must provide. Waiting, batching, retrying, pooling and forks are not its concern.

use super::batch::{Batch, Committed};
use super::bytes::QueueName;
use super::count::{Counter, CounterChange, CounterKey, CounterTrial};
use super::diagnostic::Diagnostic;
use super::inspect::{PhaseCount, Row, Selection};
use super::notifier::Notifier;
use super::schedule::ScheduleRow;
use super::setting::Setting;
use super::version::Migrator;
use crate::Result;
use crate::sys::fork::Scope;
use crate::time::Deadline;
use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

/// The most queues that one query on a server looks at.
pub(crate) const MAX_WATCHED: usize = 1024;

/// A store, as named by a URL.
pub(crate) trait Backend: Send + Sync {
    fn profile(&self) -> Profile;

    /// Opens a connection, and checks the schema and the durability of what it reaches.
    fn connect(&self, deadline: Deadline) -> Result<Box<dyn Connection>>;

    /// Connects for a migration, if the store's options allow one and the store needs it.
    fn migrator(&self, _deadline: Deadline) -> Result<Option<Box<dyn Migrator>>> {
        Ok(None)
    }

    /// Which server has the queue, if there are several that can fail apart. It may be out of date.
    /// The caller holds a fork pass.
    fn shard_of(&self, _queue: &QueueName) -> Option<usize> {
        None
    }

    fn notifier(&self) -> &dyn Notifier;

    /// Called before a wait, so that a store whose server sends notices can start to pass them on.
    fn expect_notices(&self, _logins: Arc<dyn LoginLimit>) {}
}

/// Keeps a store from flooding its server with logins.
pub(crate) trait LoginLimit: Send + Sync {
    /// Waits until another login is allowed. That login counts until the result is dropped.
    fn begin_login(&self, deadline: Deadline) -> Result<Box<dyn Send>>;
}

pub(crate) struct Profile {
    /// It is reached through a driver that may block for ever, on a link that may drop.
    pub remote: bool,
    pub sharing: Sharing,
    /// How often an idle receiver looks even though it has not been notified: at first, and in the end.
    pub poll: RangeInclusive<Duration>,
}

impl Profile {
    pub fn scope(&self) -> Scope {
        if self.remote { Scope::Remote } else { Scope::Local }
    }
}

/// What one batch may mix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    Everything,
    OneQueue,
    /// It holds changes with the same kind of action, or claims with the same policy. Sends, cancels
    /// and reschedules may also be mixed, which is slower.
    OneQueueAndVerb,
}

/// Each method is one atomic round trip. `Ok` means done and synced, `Error::InDoubt` means
/// unknown, and any other error means not done. `Error::Unavailable` invites another try. On the
/// caller's own connection, `Ok` means done as part of any transaction that is open there.
pub(crate) trait Connection: Any + Send {
    /// The deadline of the call that comes next, for a connection that can keep one by itself.
    fn set_deadline(&mut self, _deadline: Deadline) {}

    /// Whether it is known to be fit for more calls, after one that failed.
    fn has_survived(&self) -> bool {
        false
    }

    fn ping(&mut self) -> Result<()>;

    /// The store's clock.
    fn unix_ms(&mut self) -> Result<i64>;

    /// It fails with `Schema` if the store no longer lets this library write.
    fn commit(&mut self, batch: &Batch) -> Result<Committed>;

    /// For each queue, the milliseconds until a claim would find a message or a schedule that is due: zero
    /// or less if it would now. It need not be atomic, and takes one query for hundreds of queues of one shard.
    fn next_visible(&mut self, queues: &[QueueName]) -> Result<Vec<Result<Option<i64>>>>;

    /// `room` is as in a claim.
    fn select(&mut self, queue: &QueueName, selection: &Selection, room: usize)
    -> Result<Vec<Row>>;

    /// In the order of `Phase::ALL`.
    fn count_phases(&mut self, queue: &QueueName) -> Result<[PhaseCount; 4]>;

    fn setting(&mut self, queue: &QueueName) -> Result<Setting>;

    /// In any order. With `only_due`, up to `MAX_BATCH` of those whose next time has come.
    fn schedules(&mut self, queue: &QueueName, only_due: bool) -> Result<Vec<ScheduleRow>>;

    /// Every queue that has ever been sent to, paused, limited or given a schedule, in any order.
    fn queues(&mut self) -> Result<Vec<Vec<u8>>>;

    /// `None` if the counter is missing.
    fn read_counter(&mut self, key: &CounterKey) -> Result<Option<i64>>;

    /// Gives the value from before the change, which is synced even on a relaxed store. `None` if
    /// the counter is missing and was not to be started.
    fn change_counter(&mut self, key: &CounterKey, change: CounterChange) -> Result<Option<i64>>;

    /// Fails with `Schema` if a table that dueq has adopted could not hold the counters. It
    /// changes nothing.
    fn try_counters(&mut self, _trial: &CounterTrial) -> Result<()> {
        Ok(())
    }

    /// In any order.
    fn counters(&mut self) -> Result<Vec<Counter>>;

    fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        Ok(Vec::new())
    }
}
