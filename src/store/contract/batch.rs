//! What one transaction does, and what comes of it.

use super::bytes::QueueName;
use super::change::Change;
use super::claim::{Claim, Claimed};
use crate::Result;

/// The most messages in one batch. It keeps every transaction and script short.
pub const MAX_BATCH: usize = 256;

/// The changes are made in order, and then the claims.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    pub changes: Vec<Change>,
    pub claims: Vec<Claim>,
    /// An earlier try met a lock. A store may then take a slower way that needs fewer locks.
    pub was_blocked: bool,
}

pub(crate) enum Committed {
    Yes(Answers),
    /// Nothing was done, since some part of the batch would have had to wait for another
    /// transaction. Its other parts may succeed without that one. The text is the store's own.
    Blocked(String),
}

/// One answer for each change and each claim.
#[derive(Default)]
pub(crate) struct Answers {
    pub changes: Vec<Result<()>>,
    pub claims: Vec<Result<Claimed>>,
    /// The queues in which a group may have a new first message, unless the store tells their receivers itself.
    pub advanced: Vec<QueueName>,
}
