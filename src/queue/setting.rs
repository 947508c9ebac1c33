//! Pausing and limiting a queue. Both live in the store, and bind every receiver.

use super::Queue;
use super::due::store_millis;
use crate::store::contract::{Action, Limit, Setting, When};
use crate::time::{self, LATEST_MS};
use crate::{Error, Result};
use std::time::Duration;

/// At most `count` deliveries in each window of `per`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the struct's own line says it all")]
pub struct RateLimit {
    pub count: u32,
    pub per: Duration,
}

impl Queue {
    /// Stops deliveries for this long, or until `resume`. It replaces any earlier pause. Sends go on.
    pub fn pause(&self, duration: Option<Duration>) -> Result<()> {
        self.apply(Action::Pause(match duration {
            Some(duration) => When::After(store_millis(duration, "duration_ms")?),
            None => When::At(LATEST_MS),
        }))
    }

    /// Ends a pause, if there is one.
    pub fn resume(&self) -> Result<()> {
        self.apply(Action::Pause(When::At(0)))
    }

    /// Sets the limit, or removes it. Setting it again does not start a new window.
    pub fn limit(&self, limit: Option<RateLimit>) -> Result<()> {
        self.apply(Action::Limit(match limit {
            Some(RateLimit { count, per }) if count == 0 || per.is_zero() => {
                return Err(Error::Invalid("a limit's count and per_ms must be above zero".into()));
            }
            Some(RateLimit { count, per }) => {
                time::check_delay(per, "per_ms")?;
                Limit { count: count.into(), per_ms: time::millis_rounded_up(per) }
            }
            None => Limit::default(),
        }))
    }

    pub(super) fn setting(&self) -> Result<Setting> {
        let name = self.0.name.clone();
        self.0.store.read(move |connection| connection.setting(&name))
    }
}

impl RateLimit {
    pub(super) fn stored(Limit { count, per_ms }: Limit) -> Option<Self> {
        let count = count.try_into().unwrap_or(u32::MAX);
        (count > 0).then(|| Self { count, per: Duration::from_millis(per_ms as u64) })
    }
}
