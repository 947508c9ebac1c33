//! A delivery, and the ways to end it.

use super::delivery::{Custody, Delivery};
use super::due::store_millis;
use super::{Due, Queue};
use crate::store::contract::{Action, Group, Key, Lease, MAX_BATCH, Phase, Reason, check_size};
use crate::store::runtime::Store;
use crate::sys::fork;
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Result};
use std::ffi::CStr;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub(super) const LAPSE_REASON: &CStr =
    c"the lease of its last attempt lapsed: its receiver crashed, hung or lost the store";

/// One delivery of a message. It stays good, even past its lease, until it is ended or another
/// receive takes the message. From then on its calls fail with `LeaseLost` and change nothing.
/// Dropping it ends nothing: the message comes back when the lease lapses.
#[derive(Clone)]
pub struct Message(pub(super) Arc<Delivery>);

impl Message {
    pub(super) fn new(queue: Queue, lease: Lease) -> Self {
        let (custody, generation) = (Custody::default(), fork::generation());
        Self(Arc::new(Delivery { queue, lease, custody, generation }))
    }

    /// Never reused within its queue.
    pub fn id(&self) -> u64 {
        self.0.lease.receipt.id as u64
    }

    /// With the id, it names this delivery to the public procedures of a SQL server.
    pub fn receipt(&self) -> u64 {
        self.0.lease.receipt.token as u64
    }

    /// The bytes that were sent.
    pub fn body(&self) -> &[u8] {
        self.0.lease.body.as_bytes()
    }

    /// The key that it was sent with.
    pub fn key(&self) -> Option<&CStr> {
        self.0.lease.key.as_ref().map(Key::as_c_str)
    }

    /// The name of its queue.
    pub fn queue_name(&self) -> &CStr {
        self.0.queue.0.name.as_c_str()
    }

    /// The group that it was sent to.
    pub fn group(&self) -> Option<&CStr> {
        self.0.lease.placement.group.as_ref().map(Group::as_c_str)
    }

    /// The priority that it was sent with.
    pub fn priority(&self) -> i32 {
        self.0.lease.placement.priority
    }

    /// Why its last attempt failed, if that is known.
    pub fn reason(&self) -> Option<&CStr> {
        let Lease { is_suspect, reason, .. } = &self.0.lease;
        if *is_suspect { Some(LAPSE_REASON) } else { reason.as_ref().map(Reason::as_c_str) }
    }

    /// When it first fell due, in Unix milliseconds.
    pub fn due_unix_ms(&self) -> i64 {
        self.0.lease.due_ms
    }

    /// 1 on the first delivery.
    pub fn attempt(&self) -> u32 {
        self.stored_attempts().try_into().unwrap_or(u32::MAX)
    }

    /// Whether the message is dead if this delivery fails.
    pub fn is_last_attempt(&self) -> bool {
        self.0.lease.attempt >= self.0.queue.0.last_attempt
    }

    /// It is done: removes the message.
    pub fn ack(&self) -> Result<()> {
        self.end(self.ack_action())
    }

    /// Acknowledges it in the transaction of a joined store on the same database. After a rollback
    /// the delivery is still open.
    pub fn ack_in(&self, joined: &Store) -> Result<()> {
        self.check_process()?;
        if !joined.is_joined() {
            return Err(Error::Invalid(
                "joined is an ordinary store, which has no transaction".into(),
            ));
        }
        joined.change(self.0.queue.change(self.ack_action()), || Ok(()))?;
        self.mark_acked_in_transaction();
        Ok(())
    }

    /// Acknowledges messages of one queue in one commit, and says of each whether it was still held.
    pub fn ack_many(messages: &[&Self]) -> Result<Vec<Result<()>>> {
        check_size(messages.len(), MAX_BATCH, "count")?;
        let Some(queue) = messages.first().map(|first| &first.0.queue) else {
            return Ok(Vec::new());
        };
        messages.iter().try_for_each(|message| message.check_is_from(queue))?;
        let changes: Vec<_> =
            messages.iter().map(|message| queue.change(message.ack_action())).collect();
        let results = queue.apply_all(&changes)?;
        messages.iter().for_each(|message| message.mark_ended());
        Ok(results)
    }

    /// It failed: delivers it again after `delay`, or makes it dead if this was its last attempt.
    pub fn retry(&self, delay: Duration) -> Result<()> {
        self.end(self.retry_action(delay, None)?)
    }

    /// As `retry`, after the handle's wait for this attempt. It keeps the reason, which may be empty.
    pub fn fail(&self, reason: &[u8]) -> Result<()> {
        self.end(self.fail_action(reason)?)
    }

    /// Hands it back, to come again after `delay`. The attempt is not counted.
    pub fn defer(&self, delay: Duration) -> Result<()> {
        self.end(self.defer_action(delay)?)
    }

    /// Hands it back now. The attempt is not counted.
    pub fn release(&self) -> Result<()> {
        self.end(self.release_action())
    }

    /// Acknowledges it and sends it again as a new message, in one step. That goes to the end of its group.
    pub fn repeat(&self, due: Due) -> Result<()> {
        self.end(Action::Repeat(self.0.lease.receipt, due.checked()?))
    }

    /// Makes it dead now. The reason may be empty.
    pub fn bury(&self, reason: &[u8]) -> Result<()> {
        self.end(self.bury_action(reason)?)
    }

    /// Makes the lease end this long from now.
    pub fn extend(&self, lease: Duration) -> Result<()> {
        self.check_process()?;
        self.0.queue.apply(self.extension(store_millis(lease, "lease_ms")?))?;
        *lock(&self.0.custody.extended_until) = Some(Deadline::after(lease));
        Ok(())
    }

    pub(crate) fn check_is_from(&self, queue: &Queue) -> Result<()> {
        self.check_process()?;
        let own = &self.0.queue.0;
        if !own.store.is(&queue.0.store) || own.name != queue.0.name {
            return Err(Error::Invalid("messages must all come from one store and queue".into()));
        }
        Ok(())
    }

    pub(crate) fn ack_action(&self) -> Action {
        Action::Ack(self.0.lease.receipt)
    }

    pub(crate) fn fail_action(&self, reason: &[u8]) -> Result<Action> {
        let wait = self.0.queue.0.retry_waits.after(self.attempt());
        self.retry_action(wait, Reason::optional(reason, "reason")?)
    }

    fn retry_action(&self, delay: Duration, reason: Option<Reason>) -> Result<Action> {
        let (delay_ms, attempts) = (store_millis(delay, "delay_ms")?, self.0.lease.attempt);
        Ok(match self.is_last_attempt() {
            true => self.keeping(Phase::Last, 0, attempts, reason),
            false => self.keeping(Phase::Waiting, delay_ms, attempts, reason),
        })
    }

    pub(crate) fn bury_action(&self, reason: &[u8]) -> Result<Action> {
        Ok(self.keeping(Phase::Last, 0, self.0.lease.attempt, Reason::optional(reason, "reason")?))
    }

    pub(crate) fn defer_action(&self, delay: Duration) -> Result<Action> {
        Ok(self.handing_back(store_millis(delay, "delay_ms")?))
    }

    /// A suspect that the program has not seen stays a suspect, with the attempts that it had.
    pub(crate) fn release_action(&self) -> Action {
        let Lease { attempt, is_suspect, .. } = self.0.lease;
        if is_suspect && self.is_unshown() {
            let counted = i64::from(self.0.queue.0.policy.counts_suspects);
            return self.keeping(Phase::Leased, 0, attempt - counted, None);
        }
        self.handing_back(0)
    }

    fn handing_back(&self, delay_ms: i64) -> Action {
        let Lease { attempt, ref reason, .. } = self.0.lease;
        self.keeping(Phase::Waiting, delay_ms, (attempt - 1).max(0), reason.clone())
    }

    /// Gives it a whole lease again, and stores its charge if it has one.
    pub(crate) fn renew_action(&self) -> Action {
        self.extension(self.0.queue.0.policy.lease_ms)
    }

    fn extension(&self, lease_ms: i64) -> Action {
        let (receipt, attempts) = (self.0.lease.receipt, self.stored_attempts());
        let phase = if self.dies_by_lapse() { Phase::Last } else { Phase::Leased };
        Action::Extend { receipt, lease_ms, phase, attempts }
    }

    /// Ends this delivery, and leaves the message in the store.
    fn keeping(
        &self,
        phase: Phase,
        delay_ms: i64,
        attempts: i64,
        reason: Option<Reason>,
    ) -> Action {
        Action::End { receipt: self.0.lease.receipt, phase, delay_ms, attempts, reason }
    }

    fn end(&self, action: Action) -> Result<()> {
        self.check_process()?;
        self.0.queue.apply(action.clone()).inspect(|()| self.mark_ended_by(&action))
    }

    fn check_process(&self) -> Result<()> {
        fork::check_own(self.0.generation, "message")
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut message = formatter.debug_struct("Message");
        message.field("id", &self.id()).field("key", &self.key()).field("attempt", &self.attempt());
        message.finish_non_exhaustive()
    }
}
