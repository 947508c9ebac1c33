//! The changes to schedules.

use super::change::Change;
use super::look::blob;
use crate::store::contract::{
    Body, Key, MAX_BATCH, Placement, RUN_TIME_SIZE, Rule, ScheduleName, When, new_token,
};
use crate::{Error, Result};
use std::ops::Range;

impl Change<'_> {
    pub fn schedule(
        &self,
        name: &ScheduleName,
        rule: &Rule,
        body: &Body,
        next_ms: i64,
        latest_ms: i64,
    ) -> Result<()> {
        let (queue, name, body) = (self.queue, name.as_bytes(), body.as_bytes());
        let Rule { cron, time_zone } = rule;
        if self
            .execute(sql!("set_schedule_body"), (queue, name, cron, time_zone, body, latest_ms))?
            .is_some()
        {
            return Ok(());
        } else if next_ms <= self.now {
            return Err(Error::TooLate);
        }
        self.execute(
            sql!("set_schedule"),
            (queue, name, cron, time_zone, body, next_ms, new_token(), self.now),
        )
        .map(drop)
    }

    pub fn run(&self, name: &ScheduleName, token: i64, key: &Key, next_ms: i64) -> Result<()> {
        let mut due = self.db.prepare_cached(sql!("due_schedule"))?;
        let mut rows = due.query((self.queue, name.as_bytes(), token))?;
        let row = rows.next()?.ok_or(Error::LeaseLost)?;
        let (due_ms, body) = (row.get(0)?, Body::new(blob(row, 1)?)?);
        drop(rows);
        self.execute(sql!("move_schedule"), (self.queue, name.as_bytes(), next_ms, new_token()))?;
        match self.send(&body, Some(key), When::At(due_ms), &Placement::default()) {
            Err(Error::Duplicate) => Ok(()),
            sent => sent,
        }
    }

    pub fn unschedule(&self, name: &ScheduleName, runs: &Range<Key>) -> Result<()> {
        let (start, end) = (runs.start.as_bytes(), runs.end.as_bytes());
        let values =
            (self.queue, start, end, (start.len() + RUN_TIME_SIZE) as i64, MAX_BATCH as i64);
        if self.db.prepare_cached(sql!("delete_runs"))?.execute(values)? == MAX_BATCH {
            return Err(Error::TooLate);
        }
        self.execute(sql!("delete_schedule"), (self.queue, name.as_bytes()))?.ok_or(Error::NotFound)
    }
}
