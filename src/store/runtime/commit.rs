//! Commits changes and claims. Concurrent calls share a commit, and the receivers of any message
//! that they make due are woken.

use super::Store;
use super::batcher::{Batcher, Load};
use super::joined;
use super::memory::{self, SMALL};
use crate::store::contract::{
    Action, Answers, Batch, Change, Claim, Claimed, Committed, Lease, LeasePolicy, Phase,
    QueueName, Sharing, When,
};
use crate::time::Deadline;
use crate::{Error, Result};
use std::cell::Cell;
use std::mem::{self, Discriminant};

pub type CommitBatcher = Batcher<Lane, Batch, Committed>;

/// Calls with equal lanes may share a commit.
pub type Lane = (Option<QueueName>, Option<Verb>);

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Change(Discriminant<Action>),
    Claim(LeasePolicy),
}

/// Whether a batch may share its commit with other callers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Company {
    Shared,
    /// It may need a locked row, and would then block every batch that it joined.
    Alone,
}

impl Store {
    /// Makes changes of one queue and verb in one commit, and gives the outcome of each.
    pub(crate) fn change_all(&self, changes: Vec<Change>) -> Result<Vec<Result<()>>> {
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        self.commit(
            &Batch { changes, ..Batch::default() },
            || Ok(()),
            |answers| Ok(answers.changes),
        )
    }

    /// As `change_all`, but it does not wait for a row that another transaction has locked.
    pub(crate) fn change_unless_blocked(
        &self,
        changes: &[Change],
        mut company: Company,
    ) -> Result<Committed> {
        let batch = Batch { changes: changes.to_vec(), ..Batch::default() };
        self.retrying(|deadline| self.try_commit(&batch, &mut company, deadline))
    }

    /// One try of `change_unless_blocked`.
    pub(crate) fn try_changes(
        &self,
        changes: Vec<Change>,
        mut company: Company,
        deadline: Deadline,
    ) -> Result<Committed> {
        let batch = Batch { changes, ..Batch::default() };
        self.try_once(deadline, || self.try_commit(&batch, &mut company, deadline))
    }

    /// Whether one commit may change several queues.
    pub(crate) fn mixes_queues(&self) -> bool {
        self.0.profile.sharing == Sharing::Everything
    }

    /// Makes one change. `precheck` can end the call between tries.
    pub(crate) fn change(&self, change: Change, precheck: impl Fn() -> Result<()>) -> Result<()> {
        let batch = Batch { changes: vec![change], ..Batch::default() };
        self.commit(&batch, precheck, |mut answers| answers.changes.swap_remove(0))
    }

    /// Leases up to `max` messages, and says whether a schedule is due. `precheck` can end the call between tries.
    pub(crate) fn claim(
        &self,
        queue: &QueueName,
        max: usize,
        policy: LeasePolicy,
        precheck: impl Fn() -> Result<()>,
    ) -> Result<(Vec<Lease>, bool)> {
        let mut claim = Claim { queue: queue.clone(), max, policy, room: SMALL };
        loop {
            let batch = Batch { claims: vec![claim.clone()], ..Batch::default() };
            match self.commit(&batch, &precheck, |mut answers| answers.claims.swap_remove(0))? {
                Claimed::Leases { leases, has_due_schedule } => {
                    return Ok((leases, has_due_schedule));
                }
                Claimed::NeedsRoom(bytes) => match memory::check_room(bytes) {
                    Ok(()) => claim.room = bytes,
                    Err(_) if claim.max > 1 => claim.max /= 2,
                    Err(error) => return Err(error),
                },
            }
        }
    }

    /// Tries until the batch is committed and `take` finds something other than `Unavailable`.
    fn commit<T>(
        &self,
        batch: &Batch,
        precheck: impl Fn() -> Result<()>,
        take: impl Fn(Answers) -> Result<T>,
    ) -> Result<T> {
        let (mut company, blocked_by) = (Company::Shared, Cell::new(None));
        let take_turn = |deadline| self.take_blocked_turn(blocked_by.take(), deadline);
        let result = self.retrying_with(take_turn, |deadline| {
            precheck()?;
            match self.try_commit(batch, &mut company, deadline)? {
                Committed::Yes(answers) => take(answers),
                Committed::Blocked(why) => {
                    blocked_by.set(Some(why.clone()));
                    Err(Error::Unavailable(why))
                }
            }
        });
        if matches!(result, Err(Error::Unavailable(_))) {
            precheck()?;
        }
        result
    }

    /// It answers `Blocked` only if this batch itself is, and not for another caller's sake.
    fn try_commit(
        &self,
        batch: &Batch,
        company: &mut Company,
        deadline: Deadline,
    ) -> Result<Committed> {
        let is_about_queue = batch.changes.iter().any(|change| change.action.is_about_queue());
        if self.is_joined() {
            joined::check_batch(batch)?;
        } else if *company == Company::Shared && !is_about_queue {
            match self.submit(batch.clone(), deadline)? {
                Committed::Blocked(_) => *company = Company::Alone,
                committed => return Ok(committed),
            }
        }
        self.run(Batch { was_blocked: *company == Company::Alone, ..batch.clone() }, deadline)
    }

    fn submit(&self, batch: Batch, deadline: Deadline) -> Result<Committed> {
        let (lane, load) = (lane_of(&batch, self.0.profile.sharing), load_of(&batch));
        let run = |parts, deadline| self.run_together(parts, deadline);
        self.0.batcher.submit(lane, (batch, load), deadline, run)
    }

    fn run_together(&self, mut parts: Vec<Batch>, deadline: Deadline) -> Vec<Result<Committed>> {
        if parts.len() == 1 {
            return vec![self.run(parts.swap_remove(0), deadline)];
        }
        let whole = Batch {
            changes: parts.iter().flat_map(|part| part.changes.iter().cloned()).collect(),
            claims: parts.iter().flat_map(|part| part.claims.iter().cloned()).collect(),
            was_blocked: false,
        };
        match self.run(whole, deadline) {
            Ok(Committed::Yes(Answers { changes, claims, .. })) => {
                let (mut changes, mut claims) = (changes.into_iter(), claims.into_iter());
                let share = |part: &Batch| Answers {
                    changes: changes.by_ref().take(part.changes.len()).collect(),
                    claims: claims.by_ref().take(part.claims.len()).collect(),
                    advanced: Vec::new(),
                };
                parts.iter().map(share).map(Committed::Yes).map(Ok).collect()
            }
            Ok(Committed::Blocked(why)) => {
                parts.iter().map(|_| Ok(Committed::Blocked(why.clone()))).collect()
            }
            // One caller's send to a full store must not fail another's ack, which would drain it.
            Err(Error::Store(_) | Error::NoMemory(_) | Error::Denied(_) | Error::TooLarge(_)) => {
                parts.into_iter().map(|part| self.run(part, deadline)).collect()
            }
            Err(error) => parts.iter().map(|_| Err(error.clone())).collect(),
        }
    }

    fn run(&self, batch: Batch, deadline: Deadline) -> Result<Committed> {
        if self.0.profile.remote {
            memory::check_room(load_of(&batch).bytes)?;
        }
        let soon = batch.changes.iter().filter(|change| self.must_notify(&change.action));
        let mut to_notify: Vec<_> = soon.map(|change| change.queue.clone()).collect();
        to_notify.dedup();
        let counts = (batch.changes.len(), batch.claims.len());
        let committed = self.try_write(deadline, move |connection| connection.commit(&batch))?;
        if let Committed::Yes(answers) = &committed {
            to_notify
                .iter()
                .chain(&answers.advanced)
                .for_each(|queue| self.notifier().notify(queue));
            if (answers.changes.len(), answers.claims.len()) != counts {
                return Err(Error::InDoubt("the store's answer was incomplete".into()));
            }
        }
        Ok(committed)
    }

    /// Whether `action` may make a message visible before a sleeping receiver next polls.
    fn must_notify(&self, action: &Action) -> bool {
        let visible = match *action {
            Action::Send { due, .. } | Action::Repeat(_, due) | Action::Reschedule { due, .. } => {
                due
            }
            Action::End { phase, delay_ms: wait, .. }
            | Action::Extend { phase, lease_ms: wait, .. }
                if phase != Phase::Last =>
            {
                When::After(wait)
            }
            Action::Pause(until) => until,
            Action::Schedule { next_ms, .. } | Action::Run { next_ms, .. } => When::At(next_ms),
            Action::Redrive(_) | Action::Limit(_) => When::NOW,
            _ => return false,
        };
        let next_poll_ms = self.0.profile.poll.end().as_millis() as i64;
        !matches!(visible, When::After(delay) if delay > 2 * next_poll_ms)
    }
}

fn lane_of(batch: &Batch, sharing: Sharing) -> Lane {
    let (queue, verb) = match batch.changes.first() {
        Some(change) => (&change.queue, Verb::Change(mem::discriminant(&change.action))),
        None => (&batch.claims[0].queue, Verb::Claim(batch.claims[0].policy)),
    };
    match sharing {
        Sharing::Everything => (None, None),
        Sharing::OneQueue => (Some(queue.clone()), None),
        Sharing::OneQueueAndVerb => (Some(queue.clone()), Some(verb)),
    }
}

fn load_of(batch: &Batch) -> Load {
    Load {
        messages: batch.changes.len() + batch.claims.iter().map(|claim| claim.max).sum::<usize>(),
        bytes: batch.changes.iter().filter_map(|change| change.action.sent_bytes()).sum(),
    }
}
