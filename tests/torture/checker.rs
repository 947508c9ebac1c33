//! Holds a history to the guarantees.
//!
//! A call took effect at some instant between its start and its end. So each rule compares the
//! earliest that one thing can have happened with the latest that another can.

use crate::delivery_checker;
use crate::delivery_client::{DAY, FIRST_RUN};
use crate::history::{Answer, Kind, Operation};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Lost,
    ConfirmedWhileHidden,
    RefusedButStored,
    StoredTwice,
    Early,
    LeasesOverlap,
    StaleDeliveryWorked,
    CancelledButAlive,
    AcknowledgedButAlive,
    NumberIssuedTwice,
    NumberSkipped,
    PartlyCommitted,
    PastDeadline,
    WrongStatus,
    NeverRecovered,
    TwoOfGroupOut,
    GroupOutOfOrder,
    GroupStranded,
    DeliveredInPause,
    TimeRanTwice,
    OverLimit,
    MoveLost,
}

#[derive(Default)]
pub struct History {
    pub operations: Vec<Operation>,
    /// The serial number and id of each message that was in the store at the end.
    pub stored: Vec<(u64, u64)>,
    /// The rows of the clients' own table at the end: each serial number, and the number taken with it or 0.
    pub own_rows: HashMap<u64, u64>,
    /// When each process was stopped, which its deadlines cannot allow for.
    pub pauses: Vec<(u32, Range<u64>)>,
    /// The longest that a round trip may take, in microseconds.
    pub deadline: u64,
    /// Processes that were alive when the last fault ended, and when that was.
    pub survivors: Vec<(u32, u64)>,
    /// The store's own clock was stepped, so the host's cannot judge what was early.
    pub store_clock_stepped: bool,
    /// When a new process would not have found the store's file.
    pub hidden: Vec<Range<u64>>,
    /// When the store had no counter or was not synced.
    pub unfit: Vec<Range<u64>>,
    /// When an operator last removed every message, or zero.
    pub last_flush: u64,
    /// Whether serial numbers say which group a message has.
    pub has_groups: bool,
    pub limit: Option<dueq::RateLimit>,
    /// The ids of the stored messages that were behind another at the end.
    pub behind: HashSet<u64>,
    /// The ids of those that had hours still to wait.
    pub waiting_long: HashSet<u64>,
}

/// Each broken rule, with the operations that show it.
pub fn check(mut history: History) -> Vec<(Rule, Vec<Operation>)> {
    let mut found = Vec::new();
    for op in &history.operations {
        found.extend(check_call(op, &history).map(|rule| (rule, vec![*op])));
    }
    for op in history.operations.iter_mut().filter(|op| op.answer == Answer::Unfit) {
        op.answer = Answer::NotDone;
    }
    for &(process, since) in &history.survivors {
        let worked = |op: &Operation| {
            op.process == process
                && op.start >= since
                && op.kind == Kind::Ack
                && op.answer == Answer::Done
        };
        if !history.operations.iter().any(worked) {
            found.push((Rule::NeverRecovered, Vec::new()));
        }
    }

    let mut numbers: Vec<_> =
        history.own_rows.values().copied().filter(|&number| number > 0).collect();
    numbers.sort_unstable();
    if numbers.windows(2).any(|pair| pair[0] == pair[1]) {
        found.push((Rule::NumberIssuedTwice, Vec::new()));
    } else if numbers.last().is_some_and(|&last| last != numbers.len() as u64) {
        found.push((Rule::NumberSkipped, Vec::new()));
    }

    found.extend(delivery_checker::check(&history));
    let mut stored = HashMap::<_, Vec<_>>::new();
    history.stored.iter().for_each(|&(serial, id)| stored.entry(serial).or_default().push(id));
    let subject = |op: &Operation| (op.kind == Kind::Order, op.subject);
    history.operations.retain(|op| op.subject != 0);
    number_deliveries(&mut history.operations);
    history.operations.sort_unstable_by_key(|op| (subject(op), op.attempt, op.start));
    for life in history.operations.chunk_by(|a, b| subject(a) == subject(b)) {
        let broken = match life[0].kind {
            Kind::Order => (life.len() > 1).then_some(Rule::NumberIssuedTwice),
            _ => {
                check_message(life, &stored.remove(&life[0].subject).unwrap_or_default(), &history)
            }
        };
        found.extend(broken.map(|rule| (rule, life.to_vec())));
    }
    // Nobody sends a run, so one that was never delivered has no operation.
    found.extend(
        stored
            .keys()
            .filter(|&&serial| serial < FIRST_RUN)
            .map(|_| (Rule::RefusedButStored, Vec::new())),
    );
    found
}

/// A deferral uses no attempt, so several deliveries may have one. This puts a number in `attempt` that
/// rises with each delivery, and then a deferral is a retry like any other.
fn number_deliveries(operations: &mut [Operation]) {
    // A delivery begins only after the deferral of the one before it has.
    let mut deferred_at = HashMap::new();
    for op in operations.iter().filter(|op| op.kind == Kind::Defer && op.answer != Answer::NotDone)
    {
        let first = deferred_at.entry((op.subject, op.receipt)).or_insert(op.start);
        *first = op.start.min(*first);
    }
    const NEVER: u64 = (1 << 48) - 1;
    for op in operations.iter_mut().filter(|op| op.attempt > 0) {
        op.attempt =
            op.attempt << 48 | deferred_at.get(&(op.subject, op.receipt)).unwrap_or(&NEVER);
        op.kind = if op.kind == Kind::Defer { Kind::Retry } else { op.kind };
    }
}

fn check_call(op: &Operation, history: &History) -> Option<Rule> {
    // A receive that waits may claim, look and claim again. After a claim it may look for a run, send it and claim.
    let receive_trips = if history.has_groups { 9 } else { 3 };
    let allowed =
        history.deadline * if op.kind == Kind::Receive { receive_trips } else { op.round_trips };
    let paused = || {
        let own = history.pauses.iter().filter(|(process, _)| *process == op.process);
        own.map(|(_, pause)| pause.end.min(op.end).saturating_sub(pause.start.max(op.start)))
            .sum::<u64>()
    };
    let took = op.end.saturating_sub(op.start);
    let overlaps = |time: &Range<u64>| op.start <= time.end && time.start <= op.end;
    let encloses = |time: &Range<u64>| time.start < op.start && op.end < time.end;
    if op.answer == Answer::Wrong
        || (op.answer == Answer::Unfit && !history.unfit.iter().any(overlaps))
    {
        Some(Rule::WrongStatus)
    } else if op.answer == Answer::Done
        && op.kind != Kind::Order
        && history.hidden.iter().any(encloses)
    {
        // A number may come from a block that was reserved earlier.
        Some(Rule::ConfirmedWhileHidden)
    } else {
        (took > allowed && took > allowed + paused()).then_some(Rule::PastDeadline)
    }
}

/// `life` is all that was done to one message, in order of attempt. `stored` has its ids at the end.
fn check_message(life: &[Operation], stored: &[u64], history: &History) -> Option<Rule> {
    let done = |kind| life.iter().filter(move |op| op.kind == kind && op.answer == Answer::Done);
    let possible =
        |kind| life.iter().filter(move |op| op.kind == kind && op.answer != Answer::NotDone);
    let deliveries: Vec<_> = done(Kind::Receive).collect();
    let mut ids = deliveries.iter().map(|delivery| delivery.id).chain(stored.iter().copied());
    let first_id = ids.next();

    if let Some(commit) = life.iter().find(|op| op.kind == Kind::Commit) {
        let has_row = history.own_rows.contains_key(&commit.subject);
        let was_sent = first_id.is_some() || done(Kind::Cancel).count() > 0;
        let is_whole = match has_row {
            true => {
                commit.answer != Answer::NotDone && (was_sent || possible(Kind::Cancel).count() > 0)
            }
            false => commit.answer != Answer::Done && !was_sent,
        };
        if !is_whole {
            return Some(Rule::PartlyCommitted);
        }
    }
    let run =
        (life[0].subject >= FIRST_RUN).then(|| Operation::new(Kind::Send, life[0].subject, 0));
    let Some(send) = possible(Kind::Send).next().or(run.as_ref()) else {
        return (first_id.is_some() || done(Kind::Cancel).count() > 0)
            .then_some(Rule::RefusedButStored);
    };
    let was_removed = possible(Kind::Ack).chain(possible(Kind::Cancel)).count() > 0
        || send.start < history.last_flush;
    let last_attempt = deliveries.last().map_or(0, |delivery| delivery.attempt);
    let is_superseded = |op: &Operation| {
        deliveries.iter().any(|later| later.attempt > op.attempt && later.end < op.start)
    };
    let is_ended = |op: &Operation| {
        done(Kind::Ack)
            .chain(done(Kind::Retry))
            .any(|ending| ending.attempt == op.attempt && ending.end < op.start)
    };

    if ids.any(|id| Some(id) != first_id) {
        // The rule for runs says so too.
        run.is_none().then_some(Rule::StoredTwice)
    } else if (send.answer == Answer::Done || first_id.is_some())
        && stored.is_empty()
        && !was_removed
    {
        Some(Rule::Lost)
    } else if done(Kind::Cancel).count() > usize::from(first_id.is_none()) {
        Some(Rule::CancelledButAlive)
    } else if [Kind::Ack, Kind::Retry, Kind::Extend]
        .into_iter()
        .flat_map(done)
        .any(|op| is_superseded(op) || is_ended(op))
    {
        Some(Rule::StaleDeliveryWorked)
    } else if done(Kind::Ack).any(|ack| ack.attempt < last_attempt || !stored.is_empty()) {
        Some(Rule::AcknowledgedButAlive)
    } else if deliveries.windows(2).any(|pair| pair[0].attempt == pair[1].attempt) {
        Some(Rule::LeasesOverlap)
    } else if stored.iter().any(|id| history.waiting_long.contains(id)) && !may_wait_long(life) {
        Some(Rule::MoveLost)
    } else if history.store_clock_stepped {
        None
    } else if deliveries.iter().any(|delivery| delivery.end < due_at(life, send)) {
        Some(Rule::Early)
    } else {
        deliveries.windows(2).find_map(|pair| check_succession(life, pair[0], pair[1]))
    }
}

/// The earliest that the wait which `op` asked for can have ended.
fn due_at(life: &[Operation], op: &Operation) -> u64 {
    let moves = life.iter().filter(|other| {
        other.kind == Kind::Move && other.attempt == op.attempt && other.answer != Answer::NotDone
    });
    moves.map(|other| other.start).fold(op.start + op.wait, u64::min)
}

/// Whether a day's wait may have been asked for, with no confirmed move after it.
fn may_wait_long(life: &[Operation]) -> bool {
    let was_moved = |op: &Operation| {
        life.iter().any(|other| {
            (other.kind, other.answer, other.attempt) == (Kind::Move, Answer::Done, op.attempt)
        })
    };
    life.iter().any(|op| {
        op.wait == DAY.as_micros() as u64 && op.answer != Answer::NotDone && !was_moved(op)
    })
}

/// `next` may come only once the lease of `earlier` has run out, or its retry delay.
fn check_succession(life: &[Operation], earlier: &Operation, next: &Operation) -> Option<Rule> {
    let own =
        || life.iter().filter(|op| op.attempt == earlier.attempt && op.answer != Answer::NotDone);
    let is_over = |op: &Operation| due_at(life, op) <= next.end;
    if own().any(|op| op.kind == Kind::Retry && op.answer == Answer::Done && !is_over(op)) {
        return Some(Rule::Early);
    }
    let was_retried = own().any(|op| op.kind == Kind::Retry && is_over(op));
    let has_lapsed = own()
        .filter(|op| matches!(op.kind, Kind::Receive | Kind::Extend) && op.answer == Answer::Done)
        .all(is_over);
    (!was_retried && !has_lapsed).then_some(Rule::LeasesOverlap)
}
