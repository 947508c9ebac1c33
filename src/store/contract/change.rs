//! Changes to a queue and its messages. Each one succeeds or gives an ordinary outcome, whatever the others do.

use super::bytes::{Body, Key, QueueName, Reason};
use super::message::{Phase, Placement, Receipt};
use super::schedule::{Rule, ScheduleName};
use super::setting::Limit;
use crate::{Error, Result};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) enum When {
    After(i64),
    At(i64),
}

impl When {
    pub const NOW: Self = Self::After(0);

    pub fn resolve(self, now: i64) -> i64 {
        match self {
            Self::After(delay) => now + delay,
            Self::At(time) => time,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub queue: QueueName,
    pub action: Action,
}

/// Those that have a receipt fail with `LeaseLost` unless its token matches the message's.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Fails with `Duplicate`. If it `replaces`, a message with this key gets the body and the due
    /// time instead, and it fails with `TooLate` if that one was ever leased.
    Send { body: Body, key: Option<Key>, due: When, placement: Placement, replaces: bool },
    /// Deletes the message.
    Ack(Receipt),
    /// Ends a delivery and keeps the message. It changes the token.
    End { receipt: Receipt, phase: Phase, delay_ms: i64, attempts: i64, reason: Option<Reason> },
    /// Makes the lease end `lease_ms` from now. It raises the message's phase and attempts to those
    /// given, and never lowers them.
    Extend { receipt: Receipt, lease_ms: i64, phase: Phase, attempts: i64 },
    /// Replaces the message by a new one with the same key, body and placement.
    Repeat(Receipt, When),
    /// Deletes a message that was never leased. Fails with `NotFound` or `TooLate`.
    Cancel(Key),
    /// Fails as `Cancel` does. With `even_retrying` it also moves any other message in the phase
    /// `Waiting`, whose due time then stays as it was.
    Reschedule { key: Key, due: When, only_later: bool, even_retrying: bool },
    /// Fails with `NotFound`.
    Delete(Key),
    /// Deletes the message. It also fails unless the message still has this `changed_ms`, and its
    /// visible time has come exactly if `lapsed`.
    Purge { receipt: Receipt, changed_ms: i64, lapsed: bool },
    /// Makes the message ready, with no attempts and no reason, and changes the token. It also
    /// fails unless the message is dead.
    Redrive(Receipt),
    /// Claims take nothing until then.
    Pause(When),
    /// The window that has begun goes on.
    Limit(Limit),
    /// Stores a schedule. If it has this rule already, and a next time up to `latest_ms`, only its body
    /// is stored. Otherwise this fails with `TooLate` unless `next_ms` is still to come, since a past
    /// time may have had its run.
    Schedule { name: ScheduleName, rule: Rule, body: Body, next_ms: i64, latest_ms: i64 },
    /// Moves a schedule on to `next_ms`, and sends its body with this key, due at the time that it
    /// had. It fails with `LeaseLost` unless the schedule still has the token.
    Run { name: ScheduleName, token: i64, key: Key, next_ms: i64 },
    /// Deletes a schedule, and the messages that were never leased and have no group, and a key that is within `runs`
    /// and `RUN_TIME_SIZE` bytes longer than its start. It fails with `NotFound`. After `MAX_BATCH`
    /// such messages it stops, keeps the schedule, and fails with `TooLate`.
    Unschedule { name: ScheduleName, runs: Range<Key> },
}

impl Action {
    /// The bytes that it carries, if it needs room in the store.
    pub fn sent_bytes(&self) -> Option<usize> {
        match self {
            Self::Send { body, .. } | Self::Schedule { body, .. } => Some(body.as_bytes().len()),
            Self::Run { .. } => Some(0),
            _ => None,
        }
    }

    /// Whether it is a send that needs more than the plainest one does.
    pub fn has_send_options(&self) -> bool {
        matches!(self, Self::Send { placement, replaces, .. } if *replaces || *placement != Placement::default())
    }

    /// Whether it changes the queue's settings or schedules. Such an action is alone in its batch.
    pub fn is_about_queue(&self) -> bool {
        use Action::*;
        matches!(self, Pause(_) | Limit(_) | Schedule { .. } | Run { .. } | Unschedule { .. })
    }
}

/// The number with which a procedure or script answers a change. It is the C status of the outcome.
pub(crate) struct Status(pub i64);

impl Status {
    /// As `OK`, and the next message of a group has become its first. No caller sees this one.
    pub const ADVANCED: i64 = 1;
    pub const OK: i64 = 0;
    pub const EMPTY: i64 = -1;
    pub const NOT_FOUND: i64 = -4;
    pub const DUPLICATE: i64 = -5;
    pub const TOO_LATE: i64 = -6;
    pub const LEASE_LOST: i64 = -7;
    pub const EXHAUSTED: i64 = -22;

    pub fn outcome(self) -> Result<()> {
        match self.0 {
            Self::OK | Self::ADVANCED => Ok(()),
            Self::NOT_FOUND => Err(Error::NotFound),
            Self::DUPLICATE => Err(Error::Duplicate),
            Self::TOO_LATE => Err(Error::TooLate),
            Self::LEASE_LOST => Err(Error::LeaseLost),
            other => {
                Err(Error::InDoubt(format!("the store answered with the unknown status {other}")))
            }
        }
    }
}
