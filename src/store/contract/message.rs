//! A stored message. Times are milliseconds on the store's clock.
//!
//! It has a phase and one visible time, which serves as due time, lease end and retry time. So a
//! lease lapses, and a last attempt dies, with no write and no sweeper.

use super::bytes::Group;
use crate::sys::os;
use crate::{Error, Result};

/// Priorities go from minus this to this, and the higher is delivered first.
pub const MAX_PRIORITY: i32 = 3;

/// What decides a message's turn, besides its time. It stays with the message for life.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    pub priority: i32,
    pub group: Option<Group>,
}

/// The numbers are stored, and are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Nobody holds it. It is delivered at its visible time.
    Waiting = 0,
    /// It is delivered again at its visible time.
    Leased = 1,
    /// It is never delivered again: leased until its visible time, and dead from then on.
    Last = 2,
    /// It is not the first of its group. The commit that removes the first makes the next one
    /// `Waiting`, and leaves its visible time as it is.
    Behind = 3,
}

impl Phase {
    pub const ALL: [Self; 4] = [Self::Waiting, Self::Leased, Self::Last, Self::Behind];

    pub fn stored(number: i64) -> Result<Self> {
        let phase = Self::ALL.into_iter().find(|&phase| phase as i64 == number);
        phase
            .ok_or_else(|| Error::Store(format!("a stored message has the unknown phase {number}")))
    }
}

/// One version of one message. A change through a receipt happens only while the token still matches.
///
/// The token is 0 until the first delivery. Each delivery draws a random one, so that tokens do
/// not repeat even after a failover has rolled the store back, and ending a delivery changes it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Receipt {
    pub id: i64,
    pub token: i64,
}

/// Above zero, and small enough to be exact in Lua.
pub(crate) fn new_token() -> i64 {
    (os::random() >> 12) as i64 + 1
}
