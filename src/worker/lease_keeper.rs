//! A consumer's last thread. It renews leases, and between renewals it retries the changes that
//! were set aside because another transaction had locked their message.

use super::consumer::Consumer;
use super::overrun;
use super::thread_group::{GroupState, ThreadGroup};
use crate::queue::Tried;
use crate::store::contract::Action;
use crate::sys::thread;
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Message, Result};
use std::sync::Arc;
use std::time::Duration;

/// The pause between tries at the messages that are locked.
const BLOCKED_PAUSE: Duration = Duration::from_millis(50);
/// A shorter cap on a handler makes the keeper look no more often than this one does.
const SHORTEST_WATCHED_RUN: Duration = Duration::from_millis(60);

/// Adds the keeper to the group. It runs until the other threads have ended and nothing is set aside.
pub fn spawn(
    consumer: Arc<Consumer>,
    max_run: Option<Duration>,
    threads: &mut ThreadGroup,
) -> Result<()> {
    threads.spawn("dueq-leases", move |group| {
        keep(&consumer, group, max_run);
        if let Err(failure) = finish(&consumer, group) {
            group.give_up_ending(failure);
        }
    })
}

fn keep(consumer: &Consumer, group: &GroupState, max_run: Option<Duration>) {
    let (leases, lease) = (&consumer.leases, consumer.queue.lease());
    let interval =
        max_run.map_or(lease, |max_run| lease.min(max_run.max(SHORTEST_WATCHED_RUN))) / 6;
    let (is_last, mut renew_at) = (|| group.running() == 1, Deadline::after(interval));
    loop {
        group.wait_until(renew_at, || is_last() || leases.blocked_count() > 0);
        if group.wait_until(renew_at.min(Deadline::after(BLOCKED_PAUSE)), is_last) {
            return;
        }
        if renew_at.has_passed() {
            if let Some(max_run) = max_run {
                overrun::watch(consumer, max_run);
            }
            renew(consumer, &leases.older_than(lease / 3));
            renew_at = Deadline::after(interval);
        }
        // It has logged any failure, and what failed stays set aside.
        let _ = retry_blocked(consumer, renew_at);
    }
}

fn renew(consumer: &Consumer, messages: &[Message]) {
    if messages.is_empty() {
        return;
    }
    let actions: Vec<_> = messages.iter().map(Message::renew_action).collect();
    let mut results = Vec::new();
    let _ = consumer.report(consumer.queue.apply_in_parts(&actions, &mut results));
    for (renewal, tried) in messages.iter().cloned().zip(actions).zip(results) {
        match tried {
            Tried::Blocked(_) => lock(&consumer.leases.blocked).push_back(renewal),
            tried => note_renewal(&renewal.0, &tried),
        }
    }
}

/// A message that has been lost to another receiver, or removed, must not be shown any more.
fn note_renewal(message: &Message, tried: &Tried) {
    if matches!(tried, Tried::Lost) && message.shown_at().is_none() {
        message.mark_ended();
    }
}

/// Tries each change once, until the deadline. It gives the store's text if one is still blocked.
fn retry_blocked(consumer: &Consumer, deadline: Deadline) -> Result<Option<String>> {
    let (blocked, mut locked_by) = (&consumer.leases.blocked, None);
    for _ in 0..consumer.leases.blocked_count() {
        let (message, action) = lock(blocked)[0].clone();
        if is_renewal(&action) && message.has_overrun() {
            lock(blocked).pop_front();
            continue;
        }
        match consumer.report(consumer.queue.apply_alone(action.clone())) {
            Ok(Tried::Blocked(why)) => {
                lock(blocked).rotate_left(1);
                locked_by = Some(why);
            }
            Ok(tried) => {
                lock(blocked).pop_front();
                match is_renewal(&action) {
                    true => note_renewal(&message, &tried),
                    false => consumer.note_ending(&message, &action, &tried),
                }
            }
            Err(failure) => {
                lock(blocked).rotate_left(1);
                return Err(failure);
            }
        }
        if deadline.has_passed() {
            break;
        }
    }
    Ok(locked_by)
}

/// Waits for the endings that are set aside. Once the group is stopping, they have as long as any
/// call to the store has.
fn finish(consumer: &Consumer, group: &GroupState) -> Result<()> {
    lock(&consumer.leases.blocked).retain(|(_, action)| !is_renewal(action));
    let mut give_up_at = Deadline::Never;
    while consumer.leases.blocked_count() > 0 {
        if group.is_stopping() {
            give_up_at = give_up_at.min(Deadline::after(consumer.queue.store_timeout()));
        }
        match retry_blocked(consumer, give_up_at) {
            Err(failure) if group.is_stopping() => return Err(failure),
            Ok(Some(why)) if give_up_at.has_passed() => return Err(Error::Unavailable(why)),
            Ok(None) => {}
            _ => thread::sleep(BLOCKED_PAUSE),
        }
    }
    Ok(())
}

fn is_renewal(action: &Action) -> bool {
    matches!(action, Action::Extend { .. })
}
