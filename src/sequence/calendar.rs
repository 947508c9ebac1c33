//! Which day it is.

use crate::sys::fork::{self, Scope};
use crate::sys::time_zone;
use crate::{Result, time};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

pub enum Calendar {
    /// As the C library has it, so that the date agrees with the host's own dates.
    System,
    Zone(TimeZone),
}

impl Calendar {
    /// In the zone with this IANA name, or in the system's.
    pub fn new(time_zone: Option<&str>) -> Result<Self> {
        let Some(name) = time_zone else {
            let _pass = fork::enter(Scope::Local);
            return time_zone::check(Timestamp::now().as_second()).map(|()| Self::System);
        };
        time::zone_named(name).map(Self::Zone)
    }

    pub fn date_at(&self, instant: Timestamp) -> Date {
        match self {
            Self::Zone(zone) => zone.to_datetime(instant).date(),
            Self::System => {
                // The C library takes a lock.
                let _pass = fork::enter(Scope::Local);
                time_zone::local_date(instant.as_second())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_year_turns_at_local_midnight() {
        let year = |zone, instant: &str| {
            Calendar::new(Some(zone)).unwrap().date_at(instant.parse().unwrap()).year()
        };
        assert_eq!(year("Asia/Shanghai", "2026-12-31T15:59:59.999Z"), 2026);
        assert_eq!(year("Asia/Shanghai", "2026-12-31T16:00:00Z"), 2027);
        assert_eq!(year("America/New_York", "2027-01-01T04:59:59Z"), 2026);
        // Not the ISO week year, which is 2025 here.
        assert_eq!(year("UTC", "2024-12-30T12:00:00Z"), 2024);
    }
}
