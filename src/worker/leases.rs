//! The deliveries whose leases a consumer keeps alive, and the changes that it has set aside.

use super::lease_keeper::{Agenda, RETRY_PAUSE};
use crate::Message;
use crate::queue::WeakMessage;
use crate::store::contract::Action;
use crate::wait::lock;
use std::collections::{HashSet, VecDeque};
use std::ffi::CStr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub struct Leases {
    keeper: Arc<Agenda>,
    /// Each delivery that may still be open.
    held: Mutex<Vec<WeakMessage>>,
    /// Others only add to the back. The keeper leaves the first in place while it tries that one.
    pub blocked: Mutex<VecDeque<(Message, Action)>>,
}

impl Leases {
    pub fn new(keeper: &Arc<Agenda>) -> Self {
        Self { keeper: Arc::clone(keeper), held: Mutex::default(), blocked: Mutex::default() }
    }

    /// Keeps the leases of new deliveries alive. It takes out any message whose ack is set aside:
    /// that lease lapsed under the lock, and the ack now goes through the new delivery.
    pub fn hold(&self, messages: &mut Vec<Message>) {
        let mut blocked = lock(&self.blocked);
        let is_acked = |message: &mut Message| {
            blocked.iter().any(|(old, action)| {
                identity(old) == identity(message) && matches!(action, Action::Ack(_))
            })
        };
        let done: Vec<_> = messages.extract_if(.., is_acked).collect();
        blocked.extend(done.iter().map(|message| (message.clone(), message.ack_action())));
        drop(blocked);

        messages.iter().for_each(|message| message.mark_renewed(Instant::now()));
        let mut held = lock(&self.held);
        held.retain(WeakMessage::is_alive);
        held.extend(messages.iter().map(Message::downgrade));
    }

    /// Leaves the ending of a locked message to the keeper.
    pub fn set_aside(&self, message: &Message, ending: Action) {
        lock(&self.blocked).push_back((message.clone(), ending));
        message.mark_set_aside();
        self.keeper.run_within(RETRY_PAUSE);
    }

    /// Gives the deliveries that have used a third of their lease. Those that are known to be locked
    /// would block the batch.
    pub fn to_renew(&self) -> Vec<Message> {
        let blocked =
            Vec::from_iter(lock(&self.blocked).iter().map(|(message, _)| message.clone()));
        let blocked: HashSet<_> = blocked.iter().map(identity).collect();
        self.held(|message| {
            message.lease_age() >= message.queue().lease() / 3
                && !message.has_ended()
                && !message.has_overrun()
                && !message.is_extended_past_a_renewal()
                && !blocked.contains(&identity(message))
        })
    }

    /// Gives the deliveries whose handlers are running.
    pub fn running(&self) -> Vec<Message> {
        self.held(Message::is_in_handler)
    }

    pub fn blocked_count(&self) -> usize {
        lock(&self.blocked).len()
    }

    fn held(&self, is_wanted: impl Fn(&Message) -> bool) -> Vec<Message> {
        lock(&self.held).iter().filter_map(WeakMessage::upgrade).filter(is_wanted).collect()
    }
}

/// An id is unique only within its queue.
fn identity(message: &Message) -> (u64, &CStr) {
    (message.id(), message.queue_name())
}
