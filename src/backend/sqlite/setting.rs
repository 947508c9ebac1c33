//! A queue's pause and limit, and what they allow.

use crate::Result;
use crate::store::contract::{Limit, Setting};
use rusqlite::{Connection, Row};

/// What a claim must know of its queue, besides the messages.
pub struct Allowance {
    pub setting: Setting,
    /// When a run is next to be sent. A pause holds that back, and a limit does not.
    pub next_run_ms: Option<i64>,
    window_start_ms: i64,
    window_count: i64,
}

impl Allowance {
    pub fn read(db: &Connection, queue: &[u8], now_ms: i64) -> Result<Self> {
        Ok(db.prepare_cached(sql!("setting"))?.query_one([queue], |row| Self::of(row, now_ms))?)
    }

    /// The row starts with the columns of `setting.sql`.
    pub fn of(row: &Row, now_ms: i64) -> rusqlite::Result<Self> {
        let number = |column| row.get::<_, Option<i64>>(column).map(Option::unwrap_or_default);
        let limit = Limit { count: number(1)?, per_ms: number(2)? };
        let is_in_window = (now_ms - number(3)?).abs() < limit.per_ms;
        let paused_until_ms = number(0)?;
        Ok(Self {
            setting: Setting { paused_until_ms, limit, now_ms },
            next_run_ms: row.get::<_, Option<i64>>(5)?.map(|time| time.max(paused_until_ms)),
            window_start_ms: if is_in_window { number(3)? } else { now_ms },
            window_count: if is_in_window { number(4)? } else { 0 },
        })
    }

    /// When deliveries are next allowed.
    pub fn starts_ms(&self) -> i64 {
        let Setting { paused_until_ms, limit, .. } = self.setting;
        let is_used_up = limit.count > 0 && self.window_count >= limit.count;
        paused_until_ms.max(if is_used_up { self.window_start_ms + limit.per_ms } else { 0 })
    }

    /// How many deliveries are allowed now.
    pub fn deliveries(&self) -> usize {
        match self.setting.limit.count {
            _ if self.starts_ms() > self.setting.now_ms => 0,
            ..=0 => usize::MAX,
            count => (count - self.window_count) as usize,
        }
    }

    pub fn spend(&self, db: &Connection, queue: &[u8], deliveries: usize) -> Result<()> {
        if self.setting.limit.count > 0 && deliveries > 0 {
            let values = (queue, self.window_start_ms, self.window_count + deliveries as i64);
            db.prepare_cached(sql!("set_window"))?.execute(values)?;
        }
        Ok(())
    }
}
