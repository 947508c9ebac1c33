//! How long a call may wait, and the instant at which that runs out.

use std::time::{Duration, Instant};

/// How long a call may wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeout(i64);

impl Timeout {
    /// Never wait.
    pub const ZERO: Self = Self(0);
    /// Wait for ever.
    pub const FOREVER: Self = Self(-1);

    /// As in `poll()`: zero never waits and a negative value waits for ever.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Starts the clock.
    pub(crate) fn start(self) -> Deadline {
        match u64::try_from(self.0) {
            Ok(millis) => Deadline::after(Duration::from_millis(millis)),
            Err(_) => Deadline::Never,
        }
    }
}

impl From<Duration> for Timeout {
    fn from(duration: Duration) -> Self {
        Self(millis_rounded_up(duration))
    }
}

/// Rounds up, so that nothing happens early.
pub(crate) fn millis_rounded_up(duration: Duration) -> i64 {
    i64::try_from(duration.as_nanos().div_ceil(1_000_000)).unwrap_or(i64::MAX)
}

/// An instant on the monotonic clock. Later deadlines compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Deadline {
    At(Instant),
    Never,
}

impl Deadline {
    /// A wait too long for the clock never ends.
    pub fn after(wait: Duration) -> Self {
        Instant::now()
            .checked_add(wait)
            .map_or(Self::Never, Self::At)
    }

    /// Zero once it has passed, and `Duration::MAX` if it never will.
    pub fn remaining(self) -> Duration {
        match self {
            Self::At(instant) => instant.saturating_duration_since(Instant::now()),
            Self::Never => Duration::MAX,
        }
    }

    pub fn has_passed(self) -> bool {
        self.remaining().is_zero()
    }
}
