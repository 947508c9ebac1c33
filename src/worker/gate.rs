//! Keeps a suspect apart from its consumer's other deliveries, so that a crash names its cause.
//!
//! A delivery is in the way until it is at rest or dropped, or until the program has had it for a
//! whole lease or past its cap. So a program that holds one for ever slows its consumer, and does not stop it.

use super::thread_group::GroupState;
use crate::Message;
use crate::queue::WeakMessage;
use crate::time::Deadline;
use crate::wait::{Event, lock};
use std::sync::{Arc, Mutex};

pub struct Gate {
    changed: Arc<Event>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The ordinary deliveries that have been let through, some of which may be over.
    shared: Vec<WeakMessage>,
    /// The last suspect that was let through.
    alone: Option<WeakMessage>,
    /// No ordinary delivery passes while a suspect waits, or that might wait for ever.
    waiting_suspects: usize,
}

impl Gate {
    pub fn new(deliveries_changed: Arc<Event>) -> Self {
        Self { changed: deliveries_changed, state: Mutex::default() }
    }

    /// Waits until no suspect is waiting or running. It returns false if the group is stopping.
    pub fn enter_shared(&self, group: &GroupState, messages: &[Message]) -> bool {
        self.wait(group, |state| {
            if let Some(until) = state.alone.as_ref().and_then(in_the_way) {
                return Err(until);
            }
            if state.waiting_suspects > 0 {
                return Err(Deadline::Never);
            }
            if state.shared.len() + messages.len() > state.shared.capacity() {
                state.shared.retain(WeakMessage::is_alive);
            }
            state.shared.extend(messages.iter().map(Message::downgrade));
            Ok(())
        })
    }

    /// Waits until no other delivery is in the way. It returns false if the group is stopping.
    pub fn enter_alone(&self, group: &GroupState, suspect: &Message) -> bool {
        lock(&self.state).waiting_suspects += 1;
        let has_entered = self.wait(group, |state| {
            let mut others = state.shared.iter().chain(&state.alone);
            if let Some(until) = others.find_map(in_the_way) {
                return Err(until);
            }
            state.shared.clear();
            state.alone = Some(suspect.downgrade());
            Ok(())
        });
        lock(&self.state).waiting_suspects -= 1;
        self.changed.notify();
        has_entered
    }

    /// Repeats `try_enter`, which fails with the time at which it is next worth a try.
    fn wait(
        &self,
        group: &GroupState,
        try_enter: impl Fn(&mut State) -> Result<(), Deadline>,
    ) -> bool {
        // The first try does not listen, since a listener costs the next notifier a system call.
        let (changed, mut listening) = (&self.changed, None);
        while !group.is_stopping() {
            let Err(until) = try_enter(&mut lock(&self.state)) else {
                return true;
            };
            if let Some(since) = listening {
                changed.wait(since, until);
            }
            listening = Some(changed.listen());
        }
        false
    }
}

/// The latest time until which the delivery is in the way, or `None` if it no longer is.
fn in_the_way(delivery: &WeakMessage) -> Option<Deadline> {
    let message =
        delivery.upgrade().filter(|message| !message.is_at_rest() && !message.has_overrun())?;
    let lease = message.queue().lease();
    let until = message.shown_at().map_or(Deadline::Never, |at| Deadline::At(at).later_by(lease));
    (!until.has_passed()).then_some(until)
}
