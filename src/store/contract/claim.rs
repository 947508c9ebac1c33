//! Claims, which lease messages to a receiver.

use super::bytes::{Body, Key, QueueName, Reason};
use super::message::{Phase, Placement, Receipt};

pub(crate) const DEFAULT_LEASE_MS: u64 = 30_000;
pub(crate) const DEFAULT_MAX_ATTEMPTS: u32 = 20;

/// Leases up to `max` visible messages in order of (falling priority, visible time, id). It stops once
/// their bodies reach `MAX_BODY` together, and it keeps to the queue's pause and limit.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub queue: QueueName,
    pub max: usize,
    pub policy: LeasePolicy,
    /// The bytes of bodies that the receiver has memory for. A store may ignore this if running out
    /// of memory only fails its claim.
    pub room: usize,
}

/// What a receiver's options mean for the messages that it claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LeasePolicy {
    pub lease_ms: i64,
    pub last_attempt: i64,
    /// Whether taking a message whose lease had lapsed adds to its attempts, as taking any other does.
    pub counts_suspects: bool,
}

impl LeasePolicy {
    /// The phase of a message during the delivery with this number.
    pub fn phase_of(self, attempt: i64) -> Phase {
        if attempt < self.last_attempt { Phase::Leased } else { Phase::Last }
    }
}

#[derive(Debug)]
pub(crate) enum Claimed {
    /// `has_due_schedule` is false while the pause or the limit allows no delivery.
    Leases { leases: Vec<Lease>, has_due_schedule: bool },
    /// Nothing was leased, since the bodies have this many bytes and the claim had less room.
    NeedsRoom(usize),
}

#[derive(Debug)]
pub(crate) struct Lease {
    pub receipt: Receipt,
    pub key: Option<Key>,
    pub placement: Placement,
    pub reason: Option<Reason>,
    pub body: Body,
    pub due_ms: i64,
    /// The message's attempts, as the claim left them.
    pub attempt: i64,
    /// The claim found it in the phase `Leased`, so its last receiver may have crashed on it.
    pub is_suspect: bool,
}
