//! Schedules. The store keeps each one's next time. A receiver that finds it due sends the run and
//! moves the time on in one commit, which only one receiver can make.

use super::Queue;
use super::cron::Cron;
use crate::store::contract::{
    Action, Body, Key, MAX_BATCH, MAX_BODY, RUN_KEY_START, ScheduleName, ScheduleRow, check_size,
};
use crate::sys::time_zone;
use crate::time::{self, Deadline, LATEST_MS};
use crate::{Error, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Instant;

/// A clock that is set back by up to this much repeats no run. One that is set back further was wrong, and
/// declaring a schedule again then starts it from the present.
const LONGEST_STEP_BACK_MS: i64 = 24 * 3_600_000;
/// After a run has failed, a handle waits this long to try again, and this long to report again.
const FAILURE_PAUSE_MS: u64 = 100;
const REPORT_PAUSE_MS: u64 = 60_000;

/// When a handle last failed to send a run, and when it last said so, in Unix milliseconds.
#[derive(Default)]
pub struct RunFailures {
    failed_ms: AtomicI64,
    reported_ms: AtomicI64,
}

/// A schedule, as it was when looked at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// Unique within its queue.
    pub name: Vec<u8>,
    /// Its cron expression.
    pub cron: String,
    /// The IANA zone in which that is read.
    pub time_zone: String,
    /// The time of its next run. It is in the past while nobody receives.
    pub next_unix_ms: i64,
    /// The size of the body that each run has.
    pub body_len: usize,
}

impl Queue {
    /// Sends `body` at each time of a cron expression. Declaring it again changes nothing, unless the
    /// rule or the body differs. Without a zone it takes this system's, and stores its name.
    pub fn schedule(
        &self,
        name: &[u8],
        cron: &str,
        time_zone: Option<&str>,
        body: &[u8],
    ) -> Result<()> {
        check_size(body.len(), MAX_BODY, "body_len")?;
        let (name, body) = (ScheduleName::new(name, "name")?, Body::new(body)?);
        let time_zone = time_zone.map_or_else(time_zone::iana_name, |zone| Ok(zone.into()))?;
        let cron = Cron::new(cron, time::zone_named(time_zone.trim())?)?;
        let (deadline, mut latency_ms) = (Deadline::after(self.store_timeout()), 0);
        while !deadline.has_passed() {
            let started = Instant::now();
            let now_ms = self.setting()?.now_ms;
            let (next_ms, latest_ms) = (
                cron.next_after(now_ms + latency_ms),
                cron.next_after(now_ms + LONGEST_STEP_BACK_MS),
            );
            if next_ms == LATEST_MS {
                return Err(Error::Invalid(format!(
                    "cron {:?} has no time to come",
                    cron.rule.cron
                )));
            }
            let (name, rule, body) = (name.clone(), cron.rule.clone(), body.clone());
            match self.apply(Action::Schedule { name, rule, body, next_ms, latest_ms }) {
                Err(Error::TooLate) => latency_ms = time::millis_rounded_up(started.elapsed()),
                declared => return declared,
            }
        }
        Err(Error::Unavailable("the schedule's next time kept passing before it was stored".into()))
    }

    /// Removes a schedule, and its runs that have not been delivered. Fails with `NotFound`.
    pub fn unschedule(&self, name: &[u8]) -> Result<()> {
        // A time starts with a digit, and a colon is the next character after those.
        let action = Action::Unschedule {
            name: ScheduleName::new(name, "name")?,
            runs: run_key(name, "")?..run_key(name, ":")?,
        };
        loop {
            match self.apply(action.clone()) {
                Err(Error::TooLate) => {}
                removed => return removed,
            }
        }
    }

    /// The queue's schedules, in the byte order of their names.
    pub fn schedules(&self) -> Result<Vec<Schedule>> {
        let shown = |ScheduleRow { name, rule, next_ms, body_len, .. }| Schedule {
            name,
            cron: rule.cron,
            time_zone: rule.time_zone,
            next_unix_ms: next_ms,
            body_len,
        };
        let mut schedules = Vec::from_iter(self.schedule_rows(false)?.into_iter().map(shown));
        schedules.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(schedules)
    }

    /// Sends the runs that are due. A failure lasts, so it is given only now and then, and only if
    /// the receiver `is_idle`. Otherwise one schedule would keep a receiver from waiting for messages.
    pub(super) fn run_due_schedules(&self, is_idle: bool) -> Result<()> {
        let (RunFailures { failed_ms, reported_ms }, now) =
            (&self.0.run_failures, time::unix_millis());
        if now.abs_diff(failed_ms.load(Relaxed)) < FAILURE_PAUSE_MS {
            return Ok(());
        }
        // Nothing renews the leases of a receiver that has just claimed.
        let deadline = if is_idle { Deadline::Never } else { Deadline::after(self.lease() / 6) };
        let Err(failure) = self.send_runs(deadline) else { return Ok(()) };
        failed_ms.store(now, Relaxed);
        if !is_idle || now.abs_diff(reported_ms.load(Relaxed)) < REPORT_PAUSE_MS {
            return Ok(());
        }
        reported_ms.store(now, Relaxed);
        Err(failure)
    }

    /// A rule that this host cannot read holds up no other.
    fn send_runs(&self, deadline: Deadline) -> Result<()> {
        let rows = self.schedule_rows(true)?;
        match self.send_runs_of(&rows, deadline)? {
            // Such rules stay due, and may fill the batch.
            Some(_) if rows.len() == MAX_BATCH => {
                let mut rows = self.schedule_rows(false)?;
                rows.retain(|row| row.next_ms <= row.now_ms);
                self.send_runs_of(&rows, deadline)?
            }
            unreadable => unreadable,
        }
        .map_or(Ok(()), Err)
    }

    /// It stops at the deadline, once it has sent a run. It gives the failure of a rule that it could not read.
    fn send_runs_of(&self, rows: &[ScheduleRow], deadline: Deadline) -> Result<Option<Error>> {
        let (mut zones, mut unreadable) = (HashMap::new(), None);
        for row in rows {
            self.check_open()?;
            let context =
                format!("the schedule {:?} cannot run", String::from_utf8_lossy(&row.name));
            let zone = zones
                .entry(row.rule.time_zone.clone())
                .or_insert_with_key(|name| time::zone_named(name));
            match zone.clone().and_then(|zone| run_of(row, zone)).map(|run| self.apply(run)) {
                Ok(Ok(())) if deadline.has_passed() => break,
                Ok(Ok(())) => {}
                // Another receiver is working through the same list.
                Ok(Err(Error::LeaseLost)) => break,
                Ok(Err(failure)) => return Err(failure.within(&context)),
                Err(error) => unreadable = Some(Error::Store(format!("{context}: {error}"))),
            }
        }
        Ok(unreadable)
    }

    fn schedule_rows(&self, only_due: bool) -> Result<Vec<ScheduleRow>> {
        let name = self.0.name.clone();
        self.0.store.read(move |connection| connection.schedules(&name, only_due))
    }
}

/// The next time counts from now, so all the times that were missed give this one run.
fn run_of(row: &ScheduleRow, zone: TimeZone) -> Result<Action> {
    let time = Timestamp::from_second(row.next_ms / 1000).unwrap_or_default();
    Ok(Action::Run {
        name: ScheduleName::new(&row.name, "name")?,
        token: row.token,
        key: run_key(&row.name, &time.to_string())?,
        next_ms: Cron::new(&row.rule.cron, zone)?.next_after(row.now_ms),
    })
}

fn run_key(name: &[u8], time: &str) -> Result<Key> {
    Key::new(&[RUN_KEY_START.as_bytes(), name, b"@", time.as_bytes()].concat(), "name")
}
