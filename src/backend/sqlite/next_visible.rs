//! Looks at many queues with one statement, or with none if the file has not changed.

use super::setting::Allowance;
use crate::Result;
use crate::store::contract::{Phase, QueueName};
use crate::time::unix_millis;
use rusqlite::Connection;

/// What a connection found when it last looked at several queues.
#[derive(Default)]
pub struct LastPoll {
    queues: Vec<QueueName>,
    /// The first changes when another connection commits, and the second when this one writes.
    version: (i64, u64),
    now_ms: i64,
    times_ms: Vec<Option<i64>>,
}

impl LastPoll {
    pub fn next_visible(
        &mut self,
        db: &Connection,
        queues: &[QueueName],
    ) -> Result<Vec<Result<Option<i64>>>> {
        let now_ms = unix_millis();
        let waits = |times_ms: &[Option<i64>]| {
            Ok(times_ms.iter().map(|time| Ok(time.map(|time| time - now_ms))).collect())
        };
        if queues.len() == 1 {
            return waits(&visible_times(db, queues, now_ms)?);
        }
        let commits = db.prepare_cached("PRAGMA data_version")?.query_one([], |row| row.get(0))?;
        let version = (commits, db.total_changes());
        // A clock that is set back may end a limit's window.
        if version != self.version || now_ms < self.now_ms || queues != self.queues {
            let times_ms = visible_times(db, queues, now_ms)?;
            *self = Self { queues: queues.to_vec(), version, now_ms, times_ms };
        }
        self.now_ms = now_ms;
        waits(&self.times_ms)
    }
}

fn visible_times(db: &Connection, queues: &[QueueName], now_ms: i64) -> Result<Vec<Option<i64>>> {
    let names = Vec::from_iter(
        queues.iter().flat_map(|queue| queue.as_c_str().to_bytes_with_nul()).copied(),
    );
    let mut statement = db.prepare_cached(sql!("next_visible"))?;
    let mut rows = statement.query((names, Phase::Waiting as i64, Phase::Leased as i64))?;
    let mut times_ms = vec![None; queues.len()];
    while let Some(row) = rows.next()? {
        let allowance = Allowance::of(row, now_ms)?;
        let delivery = row.get::<_, Option<i64>>(6)?.map(|time| time.max(allowance.starts_ms()));
        times_ms[row.get::<_, u32>(7)? as usize] =
            delivery.into_iter().chain(allowance.next_run_ms).min();
    }
    Ok(times_ms)
}
