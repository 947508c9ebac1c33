//! Schedules. A store keeps each one's next time, and the library works out the one after it.

use super::bytes::{Label, MAX_NAME};

/// The most bytes in a cron expression.
pub const MAX_CRON: usize = 255;
/// The most bytes in the name of a schedule's time zone.
pub(crate) const MAX_ZONE: usize = 64;

/// The key of a run is this, the name of its schedule, `@`, and its time.
pub(crate) const RUN_KEY_START: &str = "dueq:";
pub(crate) const RUN_TIME_SIZE: usize = "2027-01-31T09:00:00Z".len();

pub(crate) type ScheduleName = Label<MAX_NAME>;

/// Both are ASCII.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub cron: String,
    pub time_zone: String,
}

impl Rule {
    pub fn stored(cron: &[u8], time_zone: &[u8]) -> Self {
        let [cron, time_zone] = [cron, time_zone].map(|text| String::from_utf8_lossy(text).into());
        Self { cron, time_zone }
    }
}

/// A schedule as it is stored.
#[derive(Clone, Debug)]
pub(crate) struct ScheduleRow {
    pub name: Vec<u8>,
    pub rule: Rule,
    pub next_ms: i64,
    /// It changes whenever the rule or the next time does.
    pub token: i64,
    pub body_len: usize,
    /// The store's clock when it was read.
    pub now_ms: i64,
}
