//! A delivery, and the ways to end it.

use super::due::store_millis;
use super::{Due, Queue};
use crate::store::op::{Action, Claimed, Phase, Update, When};
use crate::store::{Key, MAX_BATCH, Reason, check_size};
use crate::sys::fork;
use crate::{Error, Result};
use std::ffi::CStr;
use std::fmt;
use std::time::Duration;

/// One delivery of a message. It stays good, even past its lease, until it is ended or another
/// receive takes the message. From then on its calls fail with `LeaseLost` and change nothing.
/// Dropping it ends nothing: the message comes back when the lease lapses.
pub struct Message {
    queue: Queue,
    claimed: Claimed,
    generation: u32,
}

impl Message {
    pub(super) fn new(queue: Queue, claimed: Claimed) -> Self {
        Self { queue, claimed, generation: fork::generation() }
    }

    /// Never reused within its queue.
    pub fn id(&self) -> u64 {
        self.claimed.hold.id as u64
    }

    /// The bytes that were sent.
    pub fn body(&self) -> &[u8] {
        self.claimed.body.as_bytes()
    }

    /// The key that it was sent with.
    pub fn key(&self) -> Option<&CStr> {
        self.claimed.key.as_ref().map(Key::as_c_str)
    }

    /// When it first fell due, in Unix milliseconds.
    pub fn due_unix_ms(&self) -> i64 {
        self.claimed.due_ms
    }

    /// 1 on the first delivery.
    pub fn attempt(&self) -> u32 {
        self.claimed.attempt.try_into().unwrap_or(u32::MAX)
    }

    /// It is done: removes the message.
    pub fn ack(&self) -> Result<()> {
        self.apply(Action::Ack(self.claimed.hold))
    }

    /// Acknowledges messages of one queue in one commit, and says of each whether it was still held.
    pub fn ack_many(messages: &[&Self]) -> Result<Vec<Result<()>>> {
        check_size(messages.len(), MAX_BATCH, "count")?;
        let Some(Self { queue, .. }) = messages.first() else { return Ok(Vec::new()) };
        let ops = messages.iter().map(|message| {
            message.check_process()?;
            if !message.queue.0.store.is(&queue.0.store) || message.queue.0.name != queue.0.name {
                return Err(Error::Invalid(
                    "messages must all come from one store and queue".into(),
                ));
            }
            Ok(queue.op(Action::Ack(message.claimed.hold)))
        });
        queue.apply_all(&ops.collect::<Result<Vec<_>>>()?)
    }

    /// It failed: delivers it again after `delay`, or makes it dead if this was its last attempt.
    pub fn retry(&self, delay: Duration) -> Result<()> {
        let visible = Due::In(delay).checked()?;
        match self.phase() {
            Phase::Last => self.update(self.ended(Phase::Last)),
            _ => self.update(Update { visible, ..self.ended(Phase::Waiting) }),
        }
    }

    /// Hands it back now. The attempt is not counted.
    pub fn release(&self) -> Result<()> {
        self.update(Update { attempts: self.claimed.attempt - 1, ..self.ended(Phase::Waiting) })
    }

    /// Acknowledges it and sends its key and body again as a new message, in one step.
    pub fn repeat(&self, due: Due) -> Result<()> {
        self.apply(Action::Repeat(self.claimed.hold, due.checked()?))
    }

    /// Makes it dead now. The reason may be empty.
    pub fn bury(&self, reason: &[u8]) -> Result<()> {
        let reason = (!reason.is_empty()).then(|| Reason::new(reason, "reason")).transpose()?;
        self.update(Update { reason, ..self.ended(Phase::Last) })
    }

    /// Makes the lease end this long from now.
    pub fn extend(&self, lease: Duration) -> Result<()> {
        let visible = When::After(store_millis(lease, "lease_ms")?);
        self.update(Update { visible, token: self.claimed.hold.token, ..self.ended(self.phase()) })
    }

    /// The phase that the claim put it in.
    fn phase(&self) -> Phase {
        self.queue.0.terms.phase_of(self.claimed.attempt)
    }

    /// The update that ends this delivery now.
    fn ended(&self, phase: Phase) -> Update {
        Update::ending(self.claimed.hold, phase, self.claimed.attempt)
    }

    fn update(&self, update: Update) -> Result<()> {
        self.apply(Action::Update(self.claimed.hold, update))
    }

    fn apply(&self, action: Action) -> Result<()> {
        self.check_process()?;
        self.queue.apply(action)
    }

    fn check_process(&self) -> Result<()> {
        fork::check_own(self.generation, "message")
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut message = formatter.debug_struct("Message");
        message.field("id", &self.id()).field("key", &self.key()).field("attempt", &self.attempt());
        message.finish_non_exhaustive()
    }
}
