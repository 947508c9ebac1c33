//! Calls that return at once, for a thread that must never wait for the store.

mod call;
mod dispatcher;
mod lane;

pub use call::{Answer, Completion};

use super::thread_group::ThreadGroup;
use crate::store::contract::{Change, check_size};
use crate::sys::alarm::Descriptor;
use crate::{
    Due, Error, OrderId, Orders, Outgoing, Queue, RescheduleOptions, Result, SendOptions, Sequence,
    Store, Timeout,
};
use call::Work;
use dispatcher::Dispatcher;
use std::sync::Arc;

/// The most calls that may be pending on one [`Async`].
pub const MAX_PENDING: usize = 1 << 20;
/// The most bytes in the bodies that one [`Async`] has yet to send.
pub const MAX_PENDING_BYTES: usize = 64 << 20;

/// This many queues and sequences can each have a round trip in flight.
const THREADS: usize = 4;

/// Makes calls on one store in the background. Each call that is accepted gets exactly one
/// [`Completion`]. Those on one queue take effect in the order of submission, and share commits.
///
/// Submitting fails with `Full` until a completion is taken, and with `Closed` after `stop`.
/// Dropping this waits for the calls that it has accepted.
pub struct Async {
    threads: ThreadGroup,
    dispatcher: Arc<Dispatcher>,
}

impl Async {
    /// A call is pending from its submission until its completion is taken.
    pub fn new(store: &Store, max_pending: usize) -> Result<Self> {
        check_size(max_pending, MAX_PENDING, "max_pending")?;
        store.check_not_joined("make asynchronous calls")?;
        if max_pending == 0 {
            return Err(Error::Invalid("max_pending must be above zero".into()));
        }
        let dispatcher = Arc::new(Dispatcher::new(store, max_pending)?);
        let closed = Arc::clone(&dispatcher);
        let mut threads = ThreadGroup::new(move || closed.close());
        for _ in 0..THREADS {
            let dispatcher = Arc::clone(&dispatcher);
            threads.spawn("dueq-async", move |_| dispatcher.serve())?;
        }
        Ok(Self { threads: threads.start(), dispatcher })
    }

    /// As [`Queue::send_with`], for one message.
    pub fn send(
        &self,
        queue: &Queue,
        message: &Outgoing,
        options: &SendOptions,
        tag: usize,
    ) -> Result<()> {
        let change = queue.to_send(message, options.placement()?, options.replace)?;
        queue.check_open()?;
        self.change(queue, change, tag)
    }

    /// As [`Queue::cancel`].
    pub fn cancel(&self, queue: &Queue, key: &[u8], tag: usize) -> Result<()> {
        self.change(queue, queue.to_cancel(key)?, tag)
    }

    /// As [`Queue::reschedule_with`].
    pub fn reschedule(
        &self,
        queue: &Queue,
        key: &[u8],
        due: Due,
        options: RescheduleOptions,
        tag: usize,
    ) -> Result<()> {
        self.change(queue, queue.to_reschedule(key, due, options)?, tag)
    }

    /// As [`Orders::next`], with its business type, city code and channel.
    pub fn order(
        &self,
        orders: &Orders,
        [business, city, channel]: [&[u8]; 3],
        tag: usize,
    ) -> Result<()> {
        let work = Work::Order(orders.clone(), OrderId::unnumbered(business, city, channel)?);
        self.submit(orders.issuer().store(), "orders", work, tag)
    }

    /// As [`Sequence::next`].
    pub fn sequence(&self, sequence: &Sequence, tag: usize) -> Result<()> {
        self.submit(sequence.issuer().store(), "sequence", Work::Number(sequence.clone()), tag)
    }

    /// It is readable whenever `next` would not say `Empty`.
    pub fn descriptor(&self) -> Result<Descriptor> {
        self.threads.check_process()?;
        self.dispatcher.descriptor()
    }

    /// Takes a completion, waiting for one. Fails with `Empty`, or after `stop` and the last one with `Closed`.
    pub fn next(&self, timeout: Timeout) -> Result<Completion> {
        self.threads.check_process()?;
        self.dispatcher.take(timeout.start())
    }

    /// Accepts no more calls, and waits until those accepted have their completions. Fails with `Busy`
    /// if that outlasts the timeout.
    pub fn stop(&self, timeout: Timeout) -> Result<()> {
        self.threads.stop(timeout)
    }

    /// Stops, and sums up the completions that were never taken. It gives the first failure among
    /// them, or else the first other outcome that is not success.
    pub fn finish(self) -> Result<()> {
        self.stop(Timeout::FOREVER)?;
        let results = std::iter::from_fn(|| self.next(Timeout::ZERO).ok()).map(|done| done.result);
        let errors = Vec::from_iter(results.filter_map(Result::err));
        let failures = errors.iter().filter(|error| error.is_failure()).count();
        let worst = errors.into_iter().min_by_key(|error| !error.is_failure());
        let context =
            format!("{failures} of the calls whose completions were not taken failed; the first");
        worst.map_or(Ok(()), |error| Err(error.within(&context)))
    }

    fn change(&self, queue: &Queue, change: Change, tag: usize) -> Result<()> {
        self.submit(queue.store(), "queue", Work::Change(change), tag)
    }

    /// `name` is the argument that was opened on `store`.
    fn submit(&self, store: &Store, name: &str, work: Work, tag: usize) -> Result<()> {
        self.threads.check_process()?;
        if !store.is(&self.dispatcher.store) {
            return Err(Error::Invalid(format!("{name} was opened on another store than async")));
        }
        self.dispatcher.submit(work, tag)
    }
}
