//! Looks at messages, which change nothing.

use super::bytes::{Body, Key, Reason};
use super::message::{Phase, Placement, Receipt};

/// Which messages to look at.
#[derive(Clone, Debug)]
pub(crate) enum Selection {
    Id(i64),
    Key(Key),
    /// In order of (visible time, id) whatever their priority, and without bodies.
    Range {
        phase: Phase,
        /// Those whose visible time has come, or else those whose has not.
        lapsed: bool,
        /// Only those past this (visible time, id).
        after: (i64, i64),
        max: usize,
    },
}

/// A message as it is stored.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub receipt: Receipt,
    pub phase: Phase,
    pub visible_ms: i64,
    pub due_ms: i64,
    /// When it was last sent, rescheduled, claimed, ended or made the first of its group. Extending a
    /// lease leaves this alone. It is 0 if that was in format 1.
    pub changed_ms: i64,
    pub attempts: i64,
    pub key: Option<Key>,
    pub placement: Placement,
    /// The first message of its group, if this one is behind.
    pub head_id: Option<i64>,
    pub reason: Option<Reason>,
    pub body_len: usize,
    /// It is left out of a range, and when it is larger than the room that was given.
    pub body: Option<Body>,
    /// The store's clock when it was read.
    pub now_ms: i64,
}

/// The messages of one queue in one phase.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PhaseCount {
    pub all: i64,
    /// Those whose visible time has come.
    pub lapsed: i64,
    /// How long ago the earliest visible time was. Negative if it is still to come.
    pub oldest_age_ms: i64,
    /// How long ago the earliest claim was, of the leases that have not lapsed. It is 0 if there is none.
    pub oldest_lease_age_ms: i64,
}
