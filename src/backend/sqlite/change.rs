//! Performs a batch, inside a transaction that holds the write lock.

use super::look::{blob, label};
use super::{bodies, claim};
use crate::store::contract::{
    self, Action, Answers, Batch, Body, Group, Key, Phase, Placement, QueueName, Receipt, When,
};
use crate::time::unix_millis;
use crate::{Error, Result};
use rusqlite::types::Null;
use rusqlite::{Connection, OptionalExtension, Params};
use std::cell::Cell;

/// No claim takes more than `most` messages.
pub fn apply(db: &Connection, batch: &Batch, most: usize) -> Result<Answers> {
    // Read under the write lock, so that times rise in the order of commits.
    let now = unix_millis();
    let (mut listed, mut answers) = (None::<&QueueName>, Answers::default());
    for contract::Change { queue, action } in &batch.changes {
        let change = Change { db, queue: queue.as_bytes(), now, has_advanced: Cell::new(false) };
        let lists = matches!(
            action,
            Action::Send { .. } | Action::Pause(_) | Action::Limit(_) | Action::Schedule { .. }
        );
        if lists && listed.replace(queue) != Some(queue) {
            change.execute(sql!("add_queue"), [change.queue])?;
        }
        answers.changes.push(match change.perform(action) {
            Err(error) if error.is_failure() => return Err(error),
            outcome => outcome,
        });
        if change.has_advanced.get() && !answers.advanced.contains(queue) {
            answers.advanced.push(queue.clone());
        }
    }
    for contract::Claim { queue, max, policy, .. } in &batch.claims {
        answers.claims.push(Ok(claim::claim(db, queue.as_bytes(), most.min(*max), *policy, now)?));
    }
    Ok(answers)
}

pub(super) struct Change<'a> {
    pub db: &'a Connection,
    pub queue: &'a [u8],
    pub now: i64,
    has_advanced: Cell<bool>,
}

/// A message, as a change by key finds it.
struct Found {
    receipt: Receipt,
    is_waiting: bool,
    visible_ms: i64,
}

impl Change<'_> {
    fn perform(&self, action: &Action) -> Result<()> {
        let now = self.now;
        match action {
            Action::Send { body, key, due, placement, replaces } => {
                match (self.send(body, key.as_ref(), *due, placement), key) {
                    (Err(Error::Duplicate), Some(key)) if *replaces => {
                        self.replace(key, body, *due)?
                    }
                    (sent, _) => sent?,
                }
            }
            Action::Ack(receipt) => self.ack(*receipt)?,
            &Action::Purge { receipt, changed_ms, lapsed } => {
                let values = (receipt.id, changed_ms, now, lapsed);
                match self.db.prepare_cached(sql!("is_unchanged"))?.exists(values)? {
                    true => self.ack(receipt)?,
                    false => return Err(Error::LeaseLost),
                }
            }
            &Action::End {
                receipt: Receipt { id, token },
                phase,
                delay_ms,
                attempts,
                ref reason,
            } => {
                let reason = reason.as_ref().map(|reason| reason.as_bytes());
                let values = (id, token, phase as i64, now + delay_ms, attempts, reason, now);
                self.by_receipt(sql!("end"), values)?
            }
            &Action::Extend { receipt: Receipt { id, token }, lease_ms, phase, attempts } => self
                .by_receipt(
                sql!("extend"),
                (id, token, phase as i64, now + lease_ms, attempts),
            )?,
            &Action::Redrive(Receipt { id, token }) => {
                let values = (id, token, Phase::Last as i64, Phase::Waiting as i64, now);
                self.by_receipt(sql!("redrive"), values)?
            }
            Action::Repeat(receipt, due) => self.repeat(*receipt, *due)?,
            Action::Cancel(key) => self.ack(self.movable(key, false)?.receipt)?,
            Action::Delete(key) => self.ack(self.by_key(key)?.receipt)?,
            Action::Reschedule { key, due, only_later, even_retrying } => {
                let (found, due_ms) = (self.movable(key, *even_retrying)?, due.resolve(now));
                if due_ms > found.visible_ms || !only_later {
                    self.execute(sql!("reschedule"), (found.receipt.id, due_ms, now))?;
                }
            }
            Action::Pause(until) => {
                _ = self.execute(sql!("pause"), (self.queue, until.resolve(now)))?
            }
            Action::Limit(limit) => {
                _ = self.execute(sql!("limit"), (self.queue, limit.count, limit.per_ms))?
            }
            Action::Schedule { name, rule, body, next_ms, latest_ms } => {
                self.schedule(name, rule, body, *next_ms, *latest_ms)?
            }
            Action::Run { name, token, key, next_ms } => self.run(name, *token, key, *next_ms)?,
            Action::Unschedule { name, runs } => self.unschedule(name, runs)?,
        }
        Ok(())
    }

    pub fn send(
        &self,
        body: &Body,
        key: Option<&Key>,
        due: When,
        placement: &Placement,
    ) -> Result<()> {
        if body.as_bytes().len() <= bodies::MAX_SMALL {
            return self.insert((body.as_bytes(), None), key, due, placement);
        }
        self.insert((&[], None), key, due, placement)?;
        bodies::attach(self.db, self.db.last_insert_rowid(), body)
    }

    fn insert(
        &self,
        (small_body, body_id): (&[u8], Option<i64>),
        key: Option<&Key>,
        due: When,
        Placement { priority, group }: &Placement,
    ) -> Result<()> {
        let (key, group) = (key.map(Key::as_bytes), group.as_ref().map(Group::as_bytes));
        let is_behind = group.map_or(Ok(false), |group| self.advance(group))?;
        let phase = if is_behind { Phase::Behind } else { Phase::Waiting } as i64;
        let due_ms = due.resolve(self.now);
        let values =
            (self.queue, due_ms, self.now, key, small_body, body_id, phase, priority, group);
        self.execute(sql!("send"), values)?.ok_or(Error::Duplicate)
    }

    fn replace(&self, key: &Key, body: &Body, due: When) -> Result<()> {
        let id = self.movable(key, false)?.receipt.id;
        self.execute(sql!("reschedule"), (id, due.resolve(self.now), self.now))?;
        bodies::replace(self.db, id, body)
    }

    fn ack(&self, Receipt { id, token }: Receipt) -> Result<()> {
        if self.execute(sql!("ack"), (id, token, Null))?.is_some() {
            return Ok(());
        }
        let group =
            self.db.prepare_cached(sql!("group_of"))?.query_row((id, token), |row| row.get(0));
        let group: Vec<u8> = group.optional()?.ok_or(Error::LeaseLost)?;
        self.by_receipt(sql!("ack"), (id, token, &group))?;
        self.advance(&group).map(drop)
    }

    /// Makes sure that the group's first message is not behind, and says whether it has one. A send does
    /// this too, in case the first was deleted by hand.
    fn advance(&self, group: &[u8]) -> Result<bool> {
        let mut first = self.db.prepare_cached(sql!("first_of_group"))?;
        let first =
            first.query_row((self.queue, group), |row| <(i64, i64)>::try_from(row)).optional()?;
        if let Some((id, _)) = first.filter(|&(_, phase)| phase == Phase::Behind as i64) {
            self.execute(sql!("advance"), (id, Phase::Waiting as i64, self.now))?;
            self.has_advanced.set(true);
        }
        Ok(first.is_some())
    }

    fn repeat(&self, receipt: Receipt, due: When) -> Result<()> {
        let mut held = self.db.prepare_cached(sql!("held"))?;
        let mut rows = held.query((receipt.id, receipt.token))?;
        let row = rows.next()?.ok_or(Error::LeaseLost)?;
        let (key, small_body) = (label(row, 0)?, Body::new(blob(row, 1)?)?);
        let body_id: Option<i64> = row.get(2)?;
        let placement = Placement { priority: row.get(3)?, group: label(row, 4)? };
        drop(rows);
        if body_id.is_some() {
            bodies::detach(self.db, receipt.id)?;
        }
        self.ack(receipt)?;
        self.insert((small_body.as_bytes(), body_id), key.as_ref(), due, &placement)
    }

    fn by_key(&self, key: &Key) -> Result<Found> {
        let found = |row: &rusqlite::Row| {
            Ok(Found {
                receipt: Receipt { id: row.get(0)?, token: row.get(1)? },
                is_waiting: row.get::<_, i64>(2)? == Phase::Waiting as i64,
                visible_ms: row.get(3)?,
            })
        };
        let found =
            self.db.prepare_cached(sql!("by_key"))?.query_row((self.queue, key.as_bytes()), found);
        found.optional()?.ok_or(Error::NotFound)
    }

    fn movable(&self, key: &Key, even_retrying: bool) -> Result<Found> {
        let may_move =
            |found: &Found| found.receipt.token == 0 || (even_retrying && found.is_waiting);
        Some(self.by_key(key)?).filter(may_move).ok_or(Error::TooLate)
    }

    fn by_receipt(&self, statement: &str, values: impl Params) -> Result<()> {
        self.execute(statement, values)?.ok_or(Error::LeaseLost)
    }

    /// `None` if it changed no row.
    pub fn execute(&self, statement: &str, values: impl Params) -> Result<Option<()>> {
        Ok((self.db.prepare_cached(statement)?.execute(values)? > 0).then_some(()))
    }
}
