//! Timeouts, deadlines and the limits of due times.

use crate::{Error, Result};
use jiff::tz::{TimeZone, TimeZoneDatabase};
use std::time::{Duration, Instant, SystemTime};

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

/// The last millisecond of the year 9999, in Unix time. No due time may be later.
pub(crate) const LATEST_MS: i64 = 253_402_300_799_999;

/// This host's wall clock, in whole milliseconds of Unix time.
pub(crate) fn unix_millis() -> i64 {
    let since_epoch = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH);
    since_epoch.map_or(0, |elapsed| elapsed.as_millis() as i64)
}

/// The zone with this IANA name.
pub(crate) fn zone_named(name: &str) -> Result<TimeZone> {
    // Small container images have no zone files.
    if ["UTC", "Etc/UTC"].iter().any(|utc| utc.eq_ignore_ascii_case(name)) {
        return Ok(TimeZone::UTC);
    }
    // Not jiff's global database, whose cache a leak checker would report in the host.
    TimeZoneDatabase::from_env().get(name).ok().filter(|zone| !zone.is_unknown()).ok_or_else(|| {
        Error::Invalid(format!(
            "time_zone {name:?} is not in this system's tzdata: install that, or use a name such as Asia/Shanghai"
        ))
    })
}

/// Refuses a delay, passed as the argument `name`, that would end after the year 9999.
#[inline]
pub(crate) fn check_delay(delay: Duration, name: &str) -> Result<()> {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    if delay > CENTURY && millis_rounded_up(delay) >= LATEST_MS - unix_millis() {
        return Err(past_9999(name));
    }
    Ok(())
}

pub(crate) fn past_9999(name: &str) -> Error {
    Error::Invalid(format!("{name} gives a time past the year 9999"))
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
        Self::At(Instant::now()).later_by(wait)
    }

    pub fn later_by(self, wait: Duration) -> Self {
        match self {
            Self::At(instant) => instant.checked_add(wait).map_or(Self::Never, Self::At),
            Self::Never => Self::Never,
        }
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
