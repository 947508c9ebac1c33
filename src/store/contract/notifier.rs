//! Events that say "look at this queue again".

use super::bytes::QueueName;
use crate::time::Deadline;
use crate::wait::Listening;

/// This event follows that of every queue. It serves a thread that waits for several queues.
pub(crate) const ANY_QUEUE: usize = 256;
/// Queues whose names hash alike share an event, which costs them only a needless look.
pub(crate) const EVENTS: usize = ANY_QUEUE + 1;

/// Numbered events, used as `Event` is.
pub(crate) trait Notifier {
    /// Listens to the first of `events`, and then to the rest. `None` if no notice can be heard just now.
    fn listen(&self, events: &[usize]) -> Option<Vec<Listening>>;

    fn wait(&self, event: usize, since: Listening, deadline: Deadline);

    /// Async-signal-safe.
    fn notify_event(&self, event: usize);

    /// Async-signal-safe.
    fn notify(&self, queue: &QueueName) {
        self.notify_event(event_of(queue));
        self.notify_event(ANY_QUEUE);
    }
}

/// Every process that shares the events must agree on this hash, whatever its version.
pub(crate) fn event_of(queue: &QueueName) -> usize {
    let mix = |hash: u8, &byte: &u8| hash.wrapping_mul(31).wrapping_add(byte);
    queue.as_bytes().iter().fold(0, mix).into()
}
