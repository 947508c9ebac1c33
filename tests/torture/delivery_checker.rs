//! The rules for groups, the pause, the limit and the schedule.

use crate::checker::{History, Rule};
use crate::delivery_client::{FIRST_RUN, group_of};
use crate::history::{Answer, Kind, Operation};
use dueq::RateLimit;
use std::collections::{BTreeMap, HashMap};

/// What the history shows of one message that was stored at some time.
#[derive(Clone, Copy)]
struct Life {
    send: Operation,
    /// The delivery that returned first.
    first_delivery: Option<Operation>,
    /// The earliest that it can have been removed.
    removal: u64,
}

pub fn check(history: &History) -> Vec<(Rule, Vec<Operation>)> {
    if !history.has_groups {
        return Vec::new();
    }
    let done = |kind| {
        history.operations.iter().filter(move |op| (op.kind, op.answer) == (kind, Answer::Done))
    };
    let mut found = Vec::new();

    // The pause began within its call, so it held from the call's end until its length after the call's start.
    let mut pauses: Vec<_> = done(Kind::Pause).copied().collect();
    pauses.sort_unstable_by_key(|pause| pause.start);
    for delivery in done(Kind::Receive) {
        let may_cover =
            &pauses[pauses.partition_point(|pause| pause.start + pause.wait <= delivery.end)..];
        let mut begun = may_cover.iter().take_while(|pause| pause.start < delivery.start);
        found.extend(
            begun
                .find(|pause| pause.end < delivery.start)
                .map(|pause| (Rule::DeliveredInPause, vec![*pause, *delivery])),
        );
    }

    if let Some(limit) = history.limit {
        found.extend(check_limit(limit, done(Kind::Receive).copied().collect()));
    }

    let mut runs = HashMap::new();
    for (serial, id) in
        done(Kind::Receive).map(|op| (op.subject, op.id)).chain(history.stored.iter().copied())
    {
        if serial >= FIRST_RUN && runs.insert(serial, id).is_some_and(|other| other != id) {
            found.push((Rule::TimeRanTwice, Vec::new()));
        }
    }

    let mut first_ids = HashMap::new();
    for &(serial, id) in history.stored.iter().filter(|(serial, _)| group_of(*serial) > 0) {
        let first: &mut u64 = first_ids.entry(group_of(serial)).or_insert(id);
        *first = id.min(*first);
    }
    for &(serial, id) in history.stored.iter().filter(|(serial, _)| group_of(*serial) > 0) {
        match (first_ids[&group_of(serial)] == id, history.behind.contains(&id)) {
            (true, true) => found.push((Rule::GroupStranded, Vec::new())),
            (false, false) => found.push((Rule::TwoOfGroupOut, Vec::new())),
            _ => {}
        }
    }
    for lives in lives_by_group(history).into_values() {
        found.extend(check_group(lives));
    }
    found
}

/// A span that is shorter than a window touches two windows at most.
fn check_limit(limit: RateLimit, mut deliveries: Vec<Operation>) -> Option<(Rule, Vec<Operation>)> {
    deliveries.sort_unstable_by_key(|delivery| delivery.start);
    deliveries.iter().enumerate().find_map(|(index, first)| {
        let end = first.start + limit.per.as_micros() as u64;
        let begun = deliveries[index..].iter().take_while(|delivery| delivery.start < end);
        let within = Vec::from_iter(begun.filter(|delivery| delivery.end < end).copied());
        (within.len() > 2 * limit.count as usize).then_some((Rule::OverLimit, within))
    })
}

fn lives_by_group(history: &History) -> BTreeMap<u64, Vec<Life>> {
    let possible = || {
        history
            .operations
            .iter()
            .filter(|op| op.answer != Answer::NotDone && group_of(op.subject) > 0)
    };
    let sends = possible().filter(|op| op.kind == Kind::Send);
    let mut lives: HashMap<_, _> = sends
        .map(|&send| (send.subject, Life { send, first_delivery: None, removal: u64::MAX }))
        .collect();
    for op in possible() {
        let Some(life) = lives.get_mut(&op.subject) else { continue };
        match op.kind {
            Kind::Ack | Kind::Cancel => life.removal = life.removal.min(op.start),
            Kind::Receive if life.first_delivery.is_none_or(|first| op.end < first.end) => {
                life.first_delivery = Some(*op)
            }
            _ => {}
        }
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    lives
        .into_values()
        .for_each(|life| groups.entry(group_of(life.send.subject)).or_default().push(life));
    groups
}

fn check_group(mut lives: Vec<Life>) -> Option<(Rule, Vec<Operation>)> {
    let mut delivered =
        Vec::from_iter(lives.iter().filter_map(|life| Some((*life, life.first_delivery?))));
    // Of two that were delivered, one must have been removed before the other came.
    delivered.sort_unstable_by_key(|(_, delivery)| delivery.end);
    for (index, (life, delivery)) in delivered.iter().enumerate() {
        let mut meanwhile =
            delivered[index + 1..].iter().take_while(|(_, later)| later.end < life.removal);
        if let Some((_, later)) = meanwhile.find(|(other, _)| delivery.end < other.removal) {
            return Some((Rule::TwoOfGroupOut, vec![*delivery, *later]));
        }
    }

    // Every message whose send was confirmed before this one's began must have been removed before this one came.
    lives.retain(|life| life.send.answer == Answer::Done);
    lives.sort_unstable_by_key(|life| life.send.end);
    delivered.sort_unstable_by_key(|(life, _)| life.send.start);
    let (mut earlier, mut last_removed) = (lives.iter().peekable(), None::<&Life>);
    for (life, delivery) in &delivered {
        while let Some(other) = earlier.next_if(|other| other.send.end < life.send.start) {
            last_removed = last_removed.filter(|last| last.removal > other.removal).or(Some(other));
        }
        if let Some(overtaken) = last_removed.filter(|last| delivery.end < last.removal) {
            return Some((Rule::GroupOutOfOrder, vec![overtaken.send, life.send, *delivery]));
        }
    }
    None
}
