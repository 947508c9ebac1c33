//! The states that users see, each of which follows from a phase and the time.

use crate::store::contract::Phase;
use std::fmt;

/// Where a stored message stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// A receive would take it.
    Ready,
    /// Its due time or retry time is still to come.
    Delayed,
    /// A receiver holds it.
    Leased,
    /// It was buried, or its last attempt failed or lapsed.
    Dead,
    /// It waits for an earlier message of its group.
    Behind,
}

impl State {
    /// Every state.
    pub const ALL: [Self; 5] = [Self::Ready, Self::Delayed, Self::Leased, Self::Dead, Self::Behind];

    pub(super) fn of(phase: Phase, lapsed: bool) -> Self {
        match (phase, lapsed) {
            (Phase::Waiting | Phase::Leased, true) => Self::Ready,
            (Phase::Waiting, false) => Self::Delayed,
            (Phase::Leased | Phase::Last, false) => Self::Leased,
            (Phase::Last, true) => Self::Dead,
            (Phase::Behind, _) => Self::Behind,
        }
    }

    /// Each phase that a message in this state can have, and whether its visible time has then come.
    /// Time moves a message only from an earlier one of these to a later one.
    pub(super) fn ranges(self) -> impl Iterator<Item = (Phase, bool)> {
        let all = Phase::ALL.into_iter().flat_map(|phase| [(phase, false), (phase, true)]);
        all.filter(move |&(phase, lapsed)| Self::of(phase, lapsed) == self)
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Ready => "ready",
            Self::Delayed => "delayed",
            Self::Leased => "leased",
            Self::Dead => "dead",
            Self::Behind => "behind",
        })
    }
}
