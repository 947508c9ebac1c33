//! Performs a claim, inside a transaction that holds the write lock.

use super::bodies;
use super::look::{blob, label};
use super::setting::Allowance;
use crate::Result;
use crate::store::contract::{
    self, Body, Claimed, Lease, LeasePolicy, MAX_BODY, MAX_PRIORITY, Phase, Placement, Receipt,
};
use rusqlite::{Connection, Row};

pub fn claim(
    db: &Connection,
    queue: &[u8],
    max: usize,
    policy: LeasePolicy,
    now: i64,
) -> Result<Claimed> {
    let allowance = Allowance::read(db, queue, now)?;
    let max = max.min(allowance.deliveries());
    let leases = find(db, queue, max, policy, now)?;
    // Messages that were sent together have adjacent ids, and take one statement.
    let is_next = |a: &Lease, b: &Lease| (a.receipt.id + 1, a.attempt) == (b.receipt.id, b.attempt);
    for run in leases.chunk_by(is_next) {
        let Lease { receipt: Receipt { id, token }, attempt, .. } = run[0];
        let (phase, lease_end) = (policy.phase_of(attempt), now + policy.lease_ms);
        let values = (id, phase as i64, lease_end, attempt, token, now, run.len() as i64);
        db.prepare_cached(sql!("lease"))?.execute(values)?;
    }
    allowance.spend(db, queue, leases.len())?;
    let has_due_schedule = allowance.next_run_ms.is_some_and(|time| time <= now);
    Ok(Claimed::Leases { leases, has_due_schedule })
}

/// It reads in order until a message is not yet visible, and then seeks to the next lower priority.
fn find(
    db: &Connection,
    queue: &[u8],
    max: usize,
    policy: LeasePolicy,
    now: i64,
) -> Result<Vec<Lease>> {
    let (mut leases, mut bytes, token) = (Vec::new(), 0, contract::new_token());
    let mut visible = db.prepare_cached(sql!("visible"))?;
    let from = |priority: i32| (queue, priority, Phase::Waiting as i64, Phase::Leased as i64);
    let mut rows = visible.query(from(MAX_PRIORITY))?;
    while leases.len() < max && bytes < MAX_BODY {
        let Some(row) = rows.next()? else { break };
        let (priority, visible_ms): (i32, i64) = (row.get(0)?, row.get(1)?);
        if visible_ms <= now {
            bytes += leases.push_mut(lease(db, row, token, policy)?).body.as_bytes().len();
        } else {
            drop(rows);
            rows = visible.query(from(priority - 1))?;
        }
    }
    Ok(leases)
}

fn lease(db: &Connection, row: &Row, token: i64, policy: LeasePolicy) -> Result<Lease> {
    let (id, is_suspect) = (row.get(2)?, Phase::stored(row.get(5)?)? == Phase::Leased);
    Ok(Lease {
        receipt: Receipt { id, token },
        due_ms: row.get(3)?,
        attempt: row.get::<_, i64>(4)? + i64::from(policy.counts_suspects || !is_suspect),
        key: label(row, 6)?,
        placement: Placement { priority: row.get(0)?, group: label(row, 7)? },
        reason: label(row, 8)?,
        body: match row.get(10)? {
            Some(body_id) => bodies::read(db, id, body_id)?,
            None => Body::new(blob(row, 9)?)?,
        },
        is_suspect,
    })
}
