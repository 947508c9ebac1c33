//! A limit on one of a queue's figures, such as `ready=1000` or `age=5m`.

use crate::when;
use dueq::Stats;
use std::str::FromStr;

#[derive(Clone)]
pub struct Threshold {
    pub text: String,
    figure: fn(&Stats) -> u64,
    limit: u64,
}

impl Threshold {
    pub fn is_reached(&self, stats: &Stats) -> bool {
        (self.figure)(stats) >= self.limit
    }
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, limit) = text.split_once('=').unwrap_or_default();
        let count =
            || limit.trim().parse().map_err(|_| "the limit must be a whole number".to_owned());
        let millis = || when::duration(limit).map(|age| age.as_millis() as u64);
        let (figure, limit): (fn(&Stats) -> u64, _) = match name.trim() {
            "ready" => (|stats| stats.ready, count()?),
            "delayed" => (|stats| stats.delayed, count()?),
            "leased" => (|stats| stats.leased, count()?),
            "dead" => (|stats| stats.dead, count()?),
            "behind" => (|stats| stats.behind, count()?),
            "lease-age" => (|stats| stats.oldest_lease_age_ms as u64, millis()?),
            "age" => (|stats| stats.oldest_ready_age_ms as u64, millis()?),
            _ => return Err("write ready=N, delayed=N, leased=N, dead=N, behind=N, age=DURATION or lease-age=DURATION".into()),
        };
        if limit == 0 {
            return Err("a limit of 0 is always reached: for any at all, write 1".into());
        }
        Ok(Self { text: text.trim().to_owned(), figure, limit })
    }
}
