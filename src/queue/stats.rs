//! Counting a queue's messages.

use super::{Queue, RateLimit, State};
use crate::Result;
use crate::store::contract::Setting;
use crate::time::LATEST_MS;

/// When a pause ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// At this Unix time in milliseconds.
    Until(i64),
    /// Only by a call.
    UntilResumed,
}

/// How many messages a queue has in each state, and what holds its deliveries back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the counts are those of `State`")]
pub struct Stats {
    pub ready: u64,
    pub delayed: u64,
    pub leased: u64,
    pub dead: u64,
    pub behind: u64,
    /// How long the oldest ready message has been ready, or 0 if none is.
    pub oldest_ready_age_ms: i64,
    /// How long ago the oldest leased message was received, or 0 if none is leased.
    pub oldest_lease_age_ms: i64,
    pub pause: Option<Pause>,
    pub limit: Option<RateLimit>,
}

impl Stats {
    /// The count for one state.
    pub fn count(&self, state: State) -> u64 {
        match state {
            State::Ready => self.ready,
            State::Delayed => self.delayed,
            State::Leased => self.leased,
            State::Dead => self.dead,
            State::Behind => self.behind,
        }
    }
}

impl Queue {
    /// Counts the messages. On a SQL store this takes longer as the backlog grows.
    pub fn stats(&self) -> Result<Stats> {
        let name = self.0.name.clone();
        let ([waiting, leased, last, behind], setting) = self.0.store.read(move |connection| {
            Ok((connection.count_phases(&name)?, connection.setting(&name)?))
        })?;
        let (pause, limit) = controls_of(setting);
        Ok(Stats {
            ready: (waiting.lapsed + leased.lapsed) as u64,
            delayed: (waiting.all - waiting.lapsed) as u64,
            leased: (leased.all - leased.lapsed + last.all - last.lapsed) as u64,
            dead: last.lapsed as u64,
            behind: behind.all as u64,
            oldest_ready_age_ms: waiting.oldest_age_ms.max(leased.oldest_age_ms).max(0),
            oldest_lease_age_ms: leased.oldest_lease_age_ms.max(last.oldest_lease_age_ms).max(0),
            pause,
            limit,
        })
    }

    /// The pause and the limit, without the cost of counting.
    pub fn controls(&self) -> Result<(Option<Pause>, Option<RateLimit>)> {
        self.setting().map(controls_of)
    }
}

fn controls_of(setting: Setting) -> (Option<Pause>, Option<RateLimit>) {
    let pause = match setting.paused_until_ms {
        LATEST_MS.. => Some(Pause::UntilResumed),
        until => (until > setting.now_ms).then_some(Pause::Until(until)),
    };
    (pause, RateLimit::stored(setting.limit))
}
