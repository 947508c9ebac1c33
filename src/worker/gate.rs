//! Keeps a suspect apart from its consumer's other deliveries, so that a crash names its cause.
//!
//! A delivery is in the way until it is at rest or dropped, or until the program has had it for a
//! whole lease or past its cap. So a program that holds one for ever slows its consumer, and does not stop it.

use super::thread_group::GroupState;
use crate::queue::WeakMessage;
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Message, Queue};
use std::sync::Mutex;
use std::time::Duration;

pub struct Gate {
    queue: Queue,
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
    pub fn new(queue: &Queue) -> Self {
        Self { queue: queue.clone(), state: Mutex::default() }
    }

    /// Waits until no suspect is waiting or running. It returns false if the group is stopping.
    pub fn enter_shared(&self, group: &GroupState, messages: &[Message]) -> bool {
        self.wait(group, |state, lease| {
            if let Some(until) = state.alone.as_ref().and_then(|alone| in_the_way(alone, lease)) {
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
        let has_entered = self.wait(group, |state, lease| {
            let mut others = state.shared.iter().chain(&state.alone);
            if let Some(until) = others.find_map(|other| in_the_way(other, lease)) {
                return Err(until);
            }
            state.shared.clear();
            state.alone = Some(suspect.downgrade());
            Ok(())
        });
        lock(&self.state).waiting_suspects -= 1;
        self.queue.deliveries_changed().notify();
        has_entered
    }

    /// Repeats `try_enter`, which fails with the time at which it is next worth a try.
    fn wait(
        &self,
        group: &GroupState,
        try_enter: impl Fn(&mut State, Duration) -> Result<(), Deadline>,
    ) -> bool {
        // The first try does not listen, since a listener costs the next notifier a system call.
        let (changed, mut listening) = (self.queue.deliveries_changed(), None);
        while !group.is_stopping() {
            let Err(until) = try_enter(&mut lock(&self.state), self.queue.lease()) else {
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
fn in_the_way(delivery: &WeakMessage, lease: Duration) -> Option<Deadline> {
    let message =
        delivery.upgrade().filter(|message| !message.is_at_rest() && !message.has_overrun())?;
    let until = message.shown_at().map_or(Deadline::Never, |at| Deadline::At(at).later_by(lease));
    (!until.has_passed()).then_some(until)
}
