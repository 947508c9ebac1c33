//! The cap on a handler's run time.

use super::consumer::Consumer;
use super::notices;
use super::thread_group::GroupState;
use crate::Message;
use crate::time::Deadline;
use std::time::Duration;

/// Tells the log of each handler that has passed the cap, and of each message that has died of that.
pub fn watch(consumer: &Consumer, max_run: Duration) {
    for message in consumer.leases.running() {
        if message.starts_to_overrun(max_run) {
            (consumer.log)(Err(notices::of_overrun(&message, max_run)));
        } else if message.has_overrun()
            && !message.has_ended()
            && !message.was_acked_in_transaction()
            && message.dies_by_lapse()
            && message.own_extension().is_zero()
            && message.lease_age() > message.queue().lease()
        {
            message.mark_dead_by_lapse();
            consumer.log_death(&message);
        }
    }
}

/// A handler that has ended its delivery may still be running when the message comes again. Whether
/// it hangs is known only once it returns or passes the cap.
pub fn wait_for_earlier_handler(consumer: &Consumer, group: &GroupState, message: &Message) {
    let must_wait = || {
        let is_earlier = |other: &Message| is_same(other, message) && !other.has_overrun();
        !group.is_stopping() && consumer.leases.running().iter().any(is_earlier)
    };
    let changed = message.queue().deliveries_changed();
    while must_wait() {
        let since = changed.listen();
        if must_wait() {
            changed.wait(since, Deadline::Never);
        }
    }
}

/// A message that hangs every handler would take a thread at each attempt. So it gets two at most, and
/// no second one if that is the last.
pub fn hangs_threads(consumer: &Consumer, message: &Message, threads: usize) -> bool {
    let mut hung = consumer.leases.running();
    hung.retain(Message::has_overrun);
    let own = hung.iter().filter(|other| is_same(other, message)).count();
    own > 1 || (own == 1 && hung.len() + 1 >= threads)
}

/// A message that is repeated gets a new id, and keeps its key.
fn is_same(one: &Message, other: &Message) -> bool {
    one.queue_name() == other.queue_name()
        && (one.id() == other.id() || (one.key().is_some() && one.key() == other.key()))
}
