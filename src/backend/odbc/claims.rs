//! The claims of a batch, as one claim whose messages are dealt out in order.

use super::connection::{OdbcConnection, Procedure};
use super::driver::Column::{self, Bytes, Integer};
use super::driver::Record;
use super::request::Request;
use crate::backend::sql_schema::Part;
use crate::store::contract::{self, Body, Claim, Claimed, Label, Lease, Phase, Placement, Receipt};
use crate::{Error, Result};

const CLAIM: Procedure = Procedure(Part::Queues, "dueq_batch_claim");
const LEASE: [Column; 10] =
    [Integer, Integer, Integer, Integer, Integer, Integer, Bytes, Bytes, Bytes, Bytes];

impl OdbcConnection {
    pub(super) fn claim(&mut self, claims: &[Claim]) -> Result<Vec<Result<Claimed>>> {
        let (Claim { queue, policy, .. }, token) = (&claims[0], contract::new_token());
        let sum = |of: fn(&Claim) -> usize| claims.iter().map(of).sum::<usize>() as i64;
        let (mut request, room) = (Request::single(), sum(|claim| claim.room));
        request.number("max", sum(|claim| claim.max)).number("room", room).number("token", token);
        request.number("lease_ms", policy.lease_ms).number("last_attempt", policy.last_attempt);
        request.number("counts_suspects", policy.counts_suspects);
        let (answer, mut records) = self.write(CLAIM, queue.as_bytes(), &request, &LEASE)?;
        if let Some(&bytes) = answer.first().filter(|&&bytes| bytes > room) {
            return Ok(claims.iter().map(|_| Ok(Claimed::NeedsRoom(bytes as usize))).collect());
        }

        records.sort_by_key(|record| {
            let [priority, visible_ms, id] = record.integers();
            (-priority, visible_ms, id)
        });
        let has_due_schedule = answer.get(1) == Some(&1);
        let found_some = !records.is_empty();
        let mut leases = records.into_iter().map(|record| lease(&record, token));
        let deal = |claim: &Claim| match leases.by_ref().take(claim.max).collect::<Result<Vec<_>>>()
        {
            // The claim may have stopped short with more to be had, so this caller must ask again.
            Ok(share) if share.is_empty() && found_some => {
                Err(Error::Unavailable("other receivers were served first".into()))
            }
            Ok(leases) => Ok(Claimed::Leases { leases, has_due_schedule }),
            Err(error) => Err(Error::InDoubt(error.to_string())),
        };
        Ok(claims.iter().map(deal).collect())
    }
}

fn lease(record: &Record, token: i64) -> Result<Lease> {
    let [priority, _, id, due_ms, attempt, phase_before] = record.integers();
    Ok(Lease {
        receipt: Receipt { id, token },
        key: Label::stored(record.bytes(6))?,
        placement: Placement { priority: priority as i32, group: Label::stored(record.bytes(7))? },
        reason: Label::stored(record.bytes(8))?,
        body: Body::new(record.bytes(9))?,
        due_ms,
        attempt,
        is_suspect: phase_before == Phase::Leased as i64,
    })
}
