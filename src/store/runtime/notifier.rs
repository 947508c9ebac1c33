//! Wakes the receivers of one process.

use crate::store::contract::notifier::{EVENTS, Notifier};
use crate::time::Deadline;
use crate::wait::{Event, Listening};

pub(crate) struct LocalNotifier([Event; EVENTS]);

impl Default for LocalNotifier {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Event::default()))
    }
}

impl LocalNotifier {
    pub fn notify_all(&self) {
        self.0.iter().for_each(Event::notify);
    }
}

impl Notifier for LocalNotifier {
    fn listen(&self, events: &[usize]) -> Option<Vec<Listening>> {
        Some(events.iter().map(|&event| self.0[event].listen()).collect())
    }

    fn wait(&self, event: usize, since: Listening, deadline: Deadline) {
        self.0[event].wait(since, deadline);
    }

    fn notify_event(&self, event: usize) {
        self.0[event].notify();
    }
}
