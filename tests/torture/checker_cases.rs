//! Shows that the checker can fail: a history for each rule, which breaks that rule alone.

use crate::checker::{History, Rule, check};
use crate::delivery_client::{DAY, FIRST_RUN, GROUPS};
use crate::history::Answer::{self, Done, NotDone, Unfit, Unknown, Wrong};
use crate::history::Kind::{
    self, Ack, Cancel, Commit, Defer, Extend, Move, Order, Pause, Receive, Retry, Send,
};
use crate::history::Operation;

/// Kind, answer, attempt, start and wait. Each takes 1 µs.
type Step = (Kind, Answer, u64, u64, u64);

const SENT: Step = (Send, Done, 0, 0, 10);
const FIRST: Step = (Receive, Done, 1, 20, 100);
const LATER: Step = (Send, Done, 0, 5, 0);
const ACKED: Step = (Ack, Done, 1, 30, 0);
const SECOND: Step = (Receive, Done, 2, 130, 100);

fn history(steps: &[Step], stored_ids: &[u64]) -> History {
    let operation = |&(kind, answer, attempt, start, wait): &Step| Operation {
        answer,
        attempt,
        id: 1,
        start,
        end: start + 1,
        ..Operation::new(kind, 7, wait)
    };
    let stored = stored_ids.iter().map(|&id| (7, id)).collect();
    History {
        operations: steps.iter().map(operation).collect(),
        stored,
        deadline: 5,
        ..History::default()
    }
}

/// A transaction with this outcome, and the serial and sequence numbers that its table ends with.
fn transaction(answer: Answer, own_rows: &[(u64, u64)], stored_ids: &[u64]) -> History {
    let steps = [Commit, Send].map(|kind| (kind, answer, 0, 0, 0));
    History { own_rows: own_rows.iter().copied().collect(), ..history(&steps, stored_ids) }
}

/// Two messages of one group, with the ids 1 and 2. `stored` says of each whether it is there and behind.
fn group(steps: [&[Step]; 2], stored: [Option<bool>; 2]) -> History {
    let mut whole = History { has_groups: true, ..history(&[], &[]) };
    for (id, (steps, stored)) in (1..).zip(steps.into_iter().zip(stored)) {
        let subject = 2 + 4 * GROUPS * id;
        whole.operations.extend(history(steps, &[]).operations.into_iter().map(|op| Operation {
            subject,
            id,
            ..op
        }));
        whole.stored.extend(stored.map(|_| (subject, id)));
        whole.behind.extend(stored.and_then(|is_behind| is_behind.then_some(id)));
    }
    whole
}

/// A delivery at 20, and a pause with this answer, start and length.
fn paused(answer: Answer, start: u64, wait: u64) -> History {
    let mut whole = group([&[SENT, FIRST], &[]], [Some(false), None]);
    whole.operations.push(Operation {
        answer,
        start,
        end: start + 1,
        ..Operation::new(Pause, 0, wait)
    });
    whole
}

/// A run that was delivered with the id 1, and the ids that are stored for its time.
fn run(stored_ids: &[u64]) -> History {
    let operations = history(&[FIRST], &[])
        .operations
        .into_iter()
        .map(|op| Operation { subject: FIRST_RUN, ..op });
    History {
        operations: operations.collect(),
        stored: stored_ids.iter().map(|&id| (FIRST_RUN, id)).collect(),
        has_groups: true,
        ..history(&[], &[])
    }
}

/// Two deliveries with one attempt. The first was deferred at 30 with this answer, and the second came at `start`.
fn deferred(answer: Answer, start: u64) -> History {
    let mut whole =
        history(&[SENT, FIRST, (Defer, answer, 1, 30, 20), (Receive, Done, 1, start, 100)], &[1]);
    whole.operations[3].receipt = 2;
    whole
}

/// A message that was sent to wait for a day, and then had these steps.
fn sent_for_later(steps: &[Step], still_waits: bool) -> History {
    let steps = [&[(Send, Done, 0, 0, DAY.as_micros() as u64)], steps].concat();
    History {
        waiting_long: still_waits.then_some(1).into_iter().collect(),
        ..history(&steps, &[1])
    }
}

/// This many messages, all delivered at one moment under a limit of 3.
fn burst(count: u32) -> History {
    let serials = (0..u64::from(count)).map(|index| 1 + 4 * index);
    let life = |subject| {
        history(&[SENT, FIRST, ACKED], &[])
            .operations
            .into_iter()
            .map(move |op| Operation { subject, ..op })
    };
    History {
        operations: serials.flat_map(life).collect(),
        limit: Some(dueq::RateLimit { count: 3, per: DAY }),
        has_groups: true,
        ..history(&[], &[])
    }
}

pub fn each_rule_can_be_broken() {
    let cases = [
        (
            None,
            history(&[SENT, FIRST, SECOND, (Ack, NotDone, 1, 140, 0), (Ack, Done, 2, 150, 0)], &[]),
        ),
        (
            None,
            history(&[SENT, FIRST, (Retry, Unknown, 1, 30, 5), (Receive, Done, 2, 40, 100)], &[1]),
        ),
        (None, history(&[(Send, Unknown, 0, 0, 0)], &[])),
        (Some(Rule::Lost), history(&[SENT], &[])),
        (Some(Rule::Lost), history(&[SENT, FIRST, (Ack, NotDone, 1, 30, 0)], &[])),
        (Some(Rule::RefusedButStored), history(&[(Send, NotDone, 0, 0, 0)], &[1])),
        (Some(Rule::RefusedButStored), history(&[], &[1])),
        (Some(Rule::StoredTwice), history(&[SENT, FIRST], &[2])),
        (Some(Rule::Early), history(&[SENT, (Receive, Done, 1, 5, 100)], &[1])),
        (Some(Rule::Early), history(&[SENT, FIRST, (Retry, Done, 1, 30, 500), SECOND], &[1])),
        (Some(Rule::LeasesOverlap), history(&[SENT, FIRST, (Receive, Done, 2, 50, 100)], &[1])),
        (
            Some(Rule::LeasesOverlap),
            history(&[SENT, FIRST, (Extend, Done, 1, 90, 100), SECOND], &[1]),
        ),
        (
            Some(Rule::StaleDeliveryWorked),
            history(&[SENT, FIRST, SECOND, (Extend, Done, 1, 140, 0)], &[1]),
        ),
        (Some(Rule::CancelledButAlive), history(&[SENT, (Cancel, Done, 0, 5, 0), FIRST], &[])),
        (
            Some(Rule::AcknowledgedButAlive),
            history(&[SENT, FIRST, (Ack, Done, 1, 30, 0), SECOND], &[]),
        ),
        (Some(Rule::AcknowledgedButAlive), history(&[SENT, FIRST, (Ack, Done, 1, 30, 0)], &[1])),
        (
            Some(Rule::NumberIssuedTwice),
            history(&[(Order, Done, 0, 0, 0), (Order, Done, 0, 9, 0)], &[]),
        ),
        (None, transaction(Done, &[(7, 1), (8, 0)], &[1])),
        (None, transaction(Unknown, &[], &[])),
        (Some(Rule::PartlyCommitted), transaction(Unknown, &[(7, 1)], &[])),
        (Some(Rule::PartlyCommitted), transaction(Unknown, &[], &[1])),
        (Some(Rule::PartlyCommitted), transaction(NotDone, &[(7, 1)], &[1])),
        (Some(Rule::PartlyCommitted), transaction(Done, &[], &[])),
        (Some(Rule::NumberSkipped), transaction(Done, &[(7, 2)], &[1])),
        (Some(Rule::NumberIssuedTwice), transaction(Done, &[(7, 1), (8, 1)], &[1])),
        (Some(Rule::WrongStatus), history(&[(Cancel, Wrong, 0, 0, 0)], &[])),
        (
            Some(Rule::WrongStatus),
            History { unfit: vec![2..4, 8..9], ..history(&[(Order, Unfit, 0, 5, 0)], &[]) },
        ),
        (None, History { unfit: vec![2..4, 6..9], ..history(&[(Send, Unfit, 0, 5, 0)], &[]) }),
        (
            Some(Rule::RefusedButStored),
            History { unfit: vec![2..4, 6..9], ..history(&[(Send, Unfit, 0, 5, 0)], &[1]) },
        ),
        (None, History { last_flush: 5, ..history(&[SENT], &[]) }),
        (Some(Rule::Lost), History { last_flush: 5, ..history(&[(Send, Done, 0, 6, 0)], &[]) }),
        (None, History { hidden: vec![2..4, 20..30], ..history(&[SENT, FIRST], &[1]) }),
        (
            Some(Rule::ConfirmedWhileHidden),
            History { hidden: vec![2..4, 19..30], ..history(&[SENT, FIRST], &[1]) },
        ),
        (Some(Rule::PastDeadline), History { deadline: 0, ..history(&[SENT], &[1]) }),
        (None, History { deadline: 0, pauses: vec![(0, 0..9)], ..history(&[SENT], &[1]) }),
        (
            Some(Rule::NeverRecovered),
            History {
                survivors: vec![(0, 40)],
                ..history(&[SENT, FIRST, (Ack, Done, 1, 30, 0)], &[])
            },
        ),
        (
            None,
            group(
                [&[SENT, FIRST, ACKED], &[LATER, (Receive, Done, 1, 40, 100)]],
                [None, Some(false)],
            ),
        ),
        (None, group([&[SENT], &[LATER]], [Some(false), Some(true)])),
        // Sends that overlap may commit in either order.
        (
            None,
            group(
                [&[SENT, (Receive, Done, 1, 40, 100)], &[SENT, FIRST, ACKED]],
                [Some(false), None],
            ),
        ),
        (
            Some(Rule::TwoOfGroupOut),
            group(
                [&[SENT, FIRST, ACKED], &[SENT, (Receive, Done, 1, 25, 100), ACKED]],
                [None, None],
            ),
        ),
        (Some(Rule::TwoOfGroupOut), group([&[SENT], &[LATER]], [Some(false), Some(false)])),
        (
            Some(Rule::GroupOutOfOrder),
            group([&[SENT], &[LATER, FIRST, ACKED]], [Some(false), None]),
        ),
        (Some(Rule::GroupStranded), group([&[SENT, FIRST, ACKED], &[LATER]], [None, Some(true)])),
        (Some(Rule::DeliveredInPause), paused(Done, 15, 60)),
        (None, paused(Done, 15, 5)),
        (None, paused(Done, 20, 60)),
        (None, paused(Unknown, 15, 60)),
        (None, run(&[1])),
        (Some(Rule::TimeRanTwice), run(&[1, 2])),
        (None, burst(6)),
        (Some(Rule::OverLimit), burst(7)),
        (None, deferred(Done, 60)),
        (None, deferred(Unknown, 60)),
        (Some(Rule::Early), deferred(Done, 40)),
        (Some(Rule::LeasesOverlap), deferred(NotDone, 60)),
        (None, sent_for_later(&[(Move, Done, 0, 5, 0), FIRST], false)),
        (None, sent_for_later(&[(Move, Unknown, 0, 5, 0)], true)),
        (Some(Rule::MoveLost), sent_for_later(&[(Move, Done, 0, 5, 0)], true)),
        (Some(Rule::Early), sent_for_later(&[(Move, NotDone, 0, 5, 0), FIRST], false)),
    ];
    for (index, (expected, history)) in cases.into_iter().enumerate() {
        let found: Vec<_> = check(history).into_iter().map(|(rule, _)| rule).collect();
        assert_eq!(found, Vec::from_iter(expected), "case {index}");
    }
}
