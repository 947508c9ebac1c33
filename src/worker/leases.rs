//! The deliveries whose leases a consumer keeps alive, and the changes that it has set aside.

use super::thread_group::GroupState;
use crate::Message;
use crate::queue::WeakMessage;
use crate::store::contract::Action;
use crate::wait::lock;
use std::collections::{HashSet, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Leases {
    /// Each delivery that may still be open, and when its lease was last set.
    held: Mutex<Vec<(WeakMessage, Instant)>>,
    /// Others only add to the back. The keeper leaves the first in place while it tries that one.
    pub blocked: Mutex<VecDeque<(Message, Action)>>,
}

impl Leases {
    /// Keeps the leases of new deliveries alive. It takes out any message whose ack is set aside:
    /// that lease lapsed under the lock, and the ack now goes through the new delivery.
    pub fn hold(&self, messages: &mut Vec<Message>) {
        let mut blocked = lock(&self.blocked);
        let is_acked = |message: &mut Message| {
            blocked
                .iter()
                .any(|(old, action)| old.id() == message.id() && matches!(action, Action::Ack(_)))
        };
        let done: Vec<_> = messages.extract_if(.., is_acked).collect();
        blocked.extend(done.iter().map(|message| (message.clone(), message.ack_action())));
        drop(blocked);

        let mut held = lock(&self.held);
        held.retain(|(message, _)| message.is_alive());
        held.extend(messages.iter().map(|message| (message.downgrade(), Instant::now())));
    }

    /// Leaves the ending of a locked message to the keeper.
    pub fn set_aside(&self, group: &GroupState, message: &Message, ending: Action) {
        lock(&self.blocked).push_back((message.clone(), ending));
        message.mark_set_aside();
        group.changed.notify();
    }

    /// Gives the deliveries to renew. Those that are known to be locked would block the batch.
    pub fn older_than(&self, age: Duration) -> Vec<Message> {
        let blocked: HashSet<_> =
            lock(&self.blocked).iter().map(|(message, _)| message.id()).collect();
        let mut held = lock(&self.held);
        let old = held.iter_mut().filter(|(_, set_at)| set_at.elapsed() >= age);
        let renew = |(message, set_at): &mut (WeakMessage, Instant)| {
            let is_open = |message: &Message| {
                !message.has_ended()
                    && !message.has_overrun()
                    && !message.is_extended_past_a_renewal()
                    && !blocked.contains(&message.id())
            };
            message.upgrade().filter(is_open).inspect(|_| *set_at = Instant::now())
        };
        old.filter_map(renew).collect()
    }

    /// Gives the deliveries whose handlers are running, and when the lease of each was last set.
    pub fn running(&self) -> Vec<(Message, Instant)> {
        let held = lock(&self.held);
        let alive = held.iter().filter_map(|(message, set_at)| Some((message.upgrade()?, *set_at)));
        alive.filter(|(message, _)| message.is_in_handler()).collect()
    }

    pub fn blocked_count(&self) -> usize {
        lock(&self.blocked).len()
    }
}
