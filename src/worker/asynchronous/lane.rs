//! The calls that must keep their order. One batch of them at a time is with the store.
//!
//! Waiting behind calls that the store is making uses none of a call's timeout, so a long backlog
//! fails nothing. Waiting behind calls that it is not making does, so an outage ends them all in time.

use super::call::{Answer, Call, Tried};
use crate::store::contract::{MAX_BATCH, MAX_BODY};
use crate::store::runtime::{Company, RETRY_PAUSES};
use crate::time::Deadline;
use crate::{Error, Result};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub struct Lane {
    pub calls: VecDeque<Call>,
    timeout: Duration,
    /// The most calls in the next batch. It halves while one of them fails the rest.
    max_batch: usize,
    company: Company,
    committed_at: Instant,
    /// It is set while the tries since that have failed. It is how much longer than their timeout calls may wait.
    grace: Option<Duration>,
    /// Why the last try did nothing, and the pause after it.
    setback: Option<(String, Duration)>,
}

pub struct Batch {
    pub calls: Vec<Call>,
    pub company: Company,
    pub deadline: Deadline,
}

pub type Ended = Vec<(Call, Result<Answer>)>;

impl Lane {
    pub fn new(timeout: Duration) -> Self {
        Self {
            calls: VecDeque::new(),
            timeout,
            max_batch: MAX_BATCH,
            company: Company::Shared,
            committed_at: Instant::now(),
            grace: None,
            setback: None,
        }
    }

    /// Ends some calls whose time is up, or else takes the next batch. `answered_at` is when the store
    /// last answered any lane.
    pub fn begin(&mut self, answered_at: Instant) -> (Ended, Option<Batch>) {
        let own_limit = self.grace.and_then(|grace| self.committed_at.checked_add(grace));
        let progress_at = own_limit.map_or(answered_at, |limit| limit.min(answered_at));
        let ended = self.give_up(progress_at, MAX_BATCH);
        let Some(first) = self.calls.front().filter(|_| ended.is_empty()) else {
            return (ended, None);
        };
        let (deadline, mut bytes) = (self.deadline(first, progress_at), 0);
        // A call with much more time left would be put in doubt by the first one's deadline.
        let latest = deadline.later_by(self.timeout / 2);
        let fits = |call: &&Call| {
            bytes += call.work.bytes();
            bytes <= MAX_BODY && self.deadline(call, progress_at) <= latest
        };
        let count = self.calls.iter().take(self.max_batch).take_while(fits).count();
        let (calls, company) = (self.calls.drain(..count).collect(), self.company);
        (ended, Some(Batch { calls, company, deadline }))
    }

    /// Ends the calls of a batch that have their answer, and puts the rest back.
    pub fn end(&mut self, calls: Vec<Call>, tried: Tried) -> Ended {
        let (count, mut calls) = (calls.len(), calls.into_iter());
        let is_blocked = matches!(tried, Tried::Blocked(_));
        self.company = if is_blocked { Company::Alone } else { Company::Shared };
        self.grace = match tried {
            // The calls behind one locked row get a try, and a locked table still ends them all.
            Tried::Blocked(_) => Some(self.timeout),
            Tried::Failed(Error::Unavailable(_) | Error::InDoubt(_)) => Some(Duration::ZERO),
            _ => None,
        };
        let earlier = self.setback.take();
        let mut ended = Vec::new();
        match tried {
            Tried::Committed(answers) => {
                ended.extend(
                    answers.into_iter().zip(calls.by_ref()).map(|(answer, call)| (call, answer)),
                );
                (self.max_batch, self.committed_at) =
                    ((self.max_batch * 2).min(MAX_BATCH), Instant::now());
            }
            // One send to a full store must not fail a cancel, which would make room.
            Tried::Blocked(_)
            | Tried::Failed(Error::Store(_) | Error::NoMemory(_) | Error::TooLarge(_))
                if count > 1 =>
            {
                self.max_batch = count / 2
            }
            Tried::Blocked(why) | Tried::Failed(Error::Unavailable(why)) => {
                let pause = earlier.map_or(*RETRY_PAUSES.start(), |(_, pause)| pause * 2);
                self.setback = Some((why, pause.min(*RETRY_PAUSES.end())));
            }
            Tried::Failed(error) => {
                ended.extend(calls.by_ref().map(|call| (call, Err(error.clone()))))
            }
        }
        calls.rev().for_each(|call| self.calls.push_front(call));
        if self.setback.is_some() {
            ended = self.give_up(self.committed_at, count);
        }
        ended
    }

    /// How long to wait before the next try.
    pub fn pause(&self) -> Duration {
        self.setback.as_ref().map_or(Duration::ZERO, |&(_, pause)| pause)
    }

    fn deadline(&self, call: &Call, progress_at: Instant) -> Deadline {
        Deadline::At(call.submitted.max(progress_at)).later_by(self.timeout)
    }

    /// Ends up to `max` calls that have too little time left. A try would only leave them in doubt.
    fn give_up(&mut self, progress_at: Instant, max: usize) -> Ended {
        let is_late =
            |call: &&Call| self.deadline(call, progress_at).remaining() < self.timeout / 10;
        let count = self.calls.iter().take(max).take_while(is_late).count();
        let why = self
            .setback
            .as_ref()
            .map_or("the store did not answer the calls before this one", |(why, _)| why);
        let ended = self
            .calls
            .drain(..count)
            .map(|call| (call, Err(Error::Unavailable(why.into()))))
            .collect();
        if count > 0 && self.company == Company::Alone {
            // The next call may need no locked row.
            self.setback = None;
        }
        ended
    }
}

#[cfg(test)]
mod tests {
    use super::super::call::Work;
    use super::*;
    use crate::store::contract::{Action, Change, Label};

    const TIMEOUT: Duration = Duration::from_secs(10);

    fn ago(seconds: u64) -> Instant {
        Instant::now() - Duration::from_secs(seconds)
    }

    fn lane_with(submitted: &[Instant]) -> Lane {
        let (queue, key) = (Label::new(b"queue", "").unwrap(), Label::new(b"key", "").unwrap());
        let change = Change { queue, action: Action::Cancel(key) };
        let call = |&submitted| Call { work: Work::Change(change.clone()), tag: 0, submitted };
        Lane { calls: submitted.iter().map(call).collect(), ..Lane::new(TIMEOUT) }
    }

    /// How many calls it gave up, and how many its batch has.
    fn begin(lane: &mut Lane, answered_at: Instant) -> (usize, usize) {
        let (ended, batch) = lane.begin(answered_at);
        (ended.len(), batch.map_or(0, |batch| batch.calls.len()))
    }

    #[test]
    fn a_backlog_outlasts_the_timeout_only_while_the_store_answers() {
        let mut lane = lane_with(&[ago(20); 600]);
        assert_eq!(begin(&mut lane, ago(0)), (0, MAX_BATCH));
        assert_eq!(begin(&mut lane, ago(15)), (MAX_BATCH, 0));
    }

    #[test]
    fn a_new_call_does_not_share_the_deadline_of_an_old_one() {
        assert_eq!(begin(&mut lane_with(&[ago(6), ago(6), ago(0)]), ago(20)), (0, 2));
    }
}
