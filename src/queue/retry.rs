//! How long a message waits after a failure.

use crate::Result;
use crate::store::contract::check_size;
use crate::sys::os;
use crate::time::check_delay;
use std::sync::Arc;
use std::time::Duration;

/// The most waits in a retry schedule.
pub const MAX_RETRY_WAITS: usize = 256;

const FIRST_BACK_OFF: Duration = Duration::from_secs(1);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub struct RetryWaits(Arc<[Duration]>);

impl RetryWaits {
    pub fn new(waits: &[Duration]) -> Result<Self> {
        check_size(waits.len(), MAX_RETRY_WAITS, "retry_count")?;
        waits.iter().try_for_each(|&wait| check_delay(wait, "retry_ms"))?;
        Ok(Self(waits.into()))
    }

    pub fn after(&self, attempt: u32) -> Duration {
        let back_off =
            || os::jittered((FIRST_BACK_OFF * (1 << attempt.min(16))).min(LONGEST_BACK_OFF));
        let wait = self.0.get(attempt.saturating_sub(1) as usize).or(self.0.last());
        wait.copied().unwrap_or_else(back_off)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_back_off_doubles_from_a_second_to_an_hour() {
        for (attempt, least, most) in
            [(1, 1, 2), (2, 2, 4), (5, 16, 32), (12, 1800, 3600), (u32::MAX, 1800, 3600)]
        {
            let pauses = [(); 50].map(|()| RetryWaits::new(&[]).unwrap().after(attempt));
            assert!(
                pauses
                    .iter()
                    .all(|pause| (least as f64..=most as f64).contains(&pause.as_secs_f64()))
            );
            assert!(pauses.iter().any(|pause| *pause != pauses[0]));
        }
    }
}
