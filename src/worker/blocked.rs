//! Retries the changes that were set aside because another transaction had locked their message.

use super::consumer::Consumer;
use super::lease_keeper::RETRY_PAUSE;
use super::renewal;
use super::thread_group::GroupState;
use crate::queue::Tried;
use crate::store::contract::Action;
use crate::sys::thread;
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Result};

/// Tries each change once, until the deadline. It gives the store's text if one is still blocked.
pub fn retry(consumer: &Consumer, deadline: Deadline) -> Result<Option<String>> {
    let (blocked, mut locked_by) = (&consumer.leases.blocked, None);
    for _ in 0..consumer.leases.blocked_count() {
        let (message, action) = lock(blocked)[0].clone();
        if is_renewal(&action) && message.has_overrun() {
            lock(blocked).pop_front();
            continue;
        }
        match consumer.report(message.queue(), message.queue().apply_alone(action.clone())) {
            Ok(Tried::Blocked(why)) => {
                lock(blocked).rotate_left(1);
                locked_by = Some(why);
            }
            Ok(tried) => {
                lock(blocked).pop_front();
                match is_renewal(&action) {
                    true => renewal::note(&message, &tried),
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
pub fn finish(consumer: &Consumer, group: &GroupState) -> Result<()> {
    lock(&consumer.leases.blocked).retain(|(_, action)| !is_renewal(action));
    let mut give_up_at = Deadline::Never;
    while consumer.leases.blocked_count() > 0 {
        if group.is_stopping() {
            give_up_at = give_up_at.min(Deadline::after(consumer.queues[0].store_timeout()));
        }
        match retry(consumer, give_up_at) {
            Err(failure) if group.is_stopping() => return Err(failure),
            Ok(Some(why)) if give_up_at.has_passed() => return Err(Error::Unavailable(why)),
            Ok(None) => {}
            _ => thread::sleep(RETRY_PAUSE),
        }
    }
    Ok(())
}

fn is_renewal(action: &Action) -> bool {
    matches!(action, Action::Extend { .. })
}
