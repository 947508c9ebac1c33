//! What workers and feeds both do with a durable queue: they receive messages, admit them to the
//! program and end their deliveries, and they keep trying through outages.

use super::gate::Gate;
use super::leases::Leases;
use super::thread_group::{GroupState, ThreadGroup};
use super::{Outcome, notices};
use crate::queue::Tried;
use crate::store::contract::Action;
use crate::time::Deadline;
use crate::{Error, Message, Queue, Result, Timeout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// The pause after a failure that the store's own retries did not mend.
const PAUSE: Duration = Duration::from_millis(500);

/// Hears of a failure, or with `Ok` that the store works again. It also hears `LeaseLost`, `Died` and `Overran`.
pub type Log = Arc<dyn Fn(Result<()>) + Send + Sync>;

pub struct Consumer {
    pub queue: Queue,
    pub leases: Leases,
    gate: Gate,
    pub log: Log,
    is_failing: AtomicBool,
}

/// What to do with messages that have been received.
pub enum Admission {
    Show,
    /// The group is stopping.
    HandBack,
    /// The suspect is locked, or another receiver has it. Dropping it leaves it a suspect.
    Skip,
}

impl Consumer {
    /// It `has_bystanders` if it may hold several deliveries at once.
    pub fn new(queue: &Queue, has_bystanders: bool, log: Log) -> (Arc<Self>, ThreadGroup) {
        let queue = queue.for_consumer(has_bystanders);
        let consumer = Self {
            queue: queue.clone(),
            leases: Leases::default(),
            gate: Gate::new(&queue),
            log,
            is_failing: AtomicBool::new(false),
        };
        (Arc::new(consumer), ThreadGroup::new(move || queue.close()))
    }

    /// Waits for messages. It gives `None` once the queue is closed or the group is stopping.
    pub fn receive(&self, group: &GroupState, max: usize) -> Option<Vec<Message>> {
        // A receive that does not wait shows when an outage has ended, even on an idle queue.
        let timeout =
            || if self.is_failing.load(Relaxed) { Timeout::ZERO } else { Timeout::FOREVER };
        // What it claimed beside a suspect could only wait, while another process might handle it.
        while self.gate.enter_shared(group, &[]) {
            let mut messages = match self.persist(group, || self.queue.receive_many(max, timeout()))
            {
                Err(Error::Empty) => continue,
                received => received.ok()?,
            };
            self.leases.hold(&mut messages);
            if !messages.is_empty() {
                return Some(messages);
            }
        }
        None
    }

    /// Waits until the program may see `messages`, which are one suspect or any number of others.
    pub fn admit(&self, group: &GroupState, messages: &[Message]) -> Admission {
        match messages {
            [suspect] if suspect.is_suspect() => self.admit_suspect(group, suspect),
            _ if self.gate.enter_shared(group, messages) => Admission::Show,
            _ => Admission::HandBack,
        }
    }

    /// The attempt is stored first, since a crash leaves no chance to do so afterwards.
    fn admit_suspect(&self, group: &GroupState, suspect: &Message) -> Admission {
        if !self.gate.enter_alone(group, suspect) {
            return Admission::HandBack;
        }
        suspect.charge();
        match self.persist(group, || self.queue.apply_alone(suspect.renew_action())) {
            Ok(Tried::Made) if !group.is_stopping() => Admission::Show,
            Ok(Tried::Made) | Err(_) => Admission::HandBack,
            Ok(Tried::Lost) => {
                suspect.mark_ended();
                Admission::Skip
            }
            // A renewal may yet store the charge, and handing the suspect back takes that off again.
            Ok(Tried::Blocked(_)) => {
                self.leases.set_aside(group, suspect, suspect.release_action());
                Admission::Skip
            }
        }
    }

    /// Ends deliveries, and leaves those that are locked to the lease keeper. It fails only if the
    /// group is stopping, and then the leases of the rest lapse.
    pub fn settle(&self, group: &GroupState, endings: &[(Message, Outcome)]) -> Result<()> {
        // A batch holds one kind of action. Acks go first, since they make room on a full disk.
        let settled = [true, false].into_iter().try_for_each(|is_ack| {
            let alike = endings.iter().filter(|(_, outcome)| (*outcome == Outcome::Done) == is_ack);
            let actions = alike.clone().map(|(message, outcome)| outcome.action(message));
            let messages: Vec<_> = alike.map(|(message, _)| message).collect();
            self.settle_alike(group, &messages, &actions.collect::<Result<Vec<_>>>()?)
        });
        settled.inspect_err(|error| group.give_up_ending(error.clone()))
    }

    fn settle_alike(
        &self,
        group: &GroupState,
        messages: &[&Message],
        actions: &[Action],
    ) -> Result<()> {
        if actions.is_empty() {
            return Ok(());
        }
        let mut done = 0;
        self.persist(group, || {
            let mut results = Vec::new();
            let applied = self.queue.apply_in_parts(&actions[done..], &mut results);
            for tried in results {
                match tried {
                    Tried::Blocked(_) => {
                        self.leases.set_aside(group, messages[done], actions[done].clone())
                    }
                    tried => self.note_ending(messages[done], &actions[done], &tried),
                }
                done += 1;
            }
            applied
        })
    }

    /// Records that the store has answered the ending of `message`.
    pub fn note_ending(&self, message: &Message, ending: &Action, tried: &Tried) {
        if matches!(tried, Tried::Made) {
            message.mark_ended_by(ending);
            return self.log_death(message);
        }
        message.mark_ended();
        if !(matches!(ending, Action::Ack(_)) && message.was_acked_in_transaction()) {
            (self.log)(Err(Error::LeaseLost));
        }
    }

    pub fn log_death(&self, message: &Message) {
        if let Some(death) = notices::of_death(message) {
            (self.log)(Err(death));
        }
    }

    fn persist<T>(&self, group: &GroupState, mut call: impl FnMut() -> Result<T>) -> Result<T> {
        loop {
            match self.report(call()) {
                Err(error) if error.is_failure() && !group.is_stopping() => {
                    group.wait_until(Deadline::after(PAUSE), || group.is_stopping());
                }
                result => return result,
            }
        }
    }

    /// Logs the start and the end of an outage, and not every try.
    pub fn report<T>(&self, result: Result<T>) -> Result<T> {
        match &result {
            Err(error) if error.is_failure() && !self.is_failing.swap(true, Relaxed) => {
                (self.log)(Err(error.clone()))
            }
            Ok(_) | Err(Error::Empty) if self.is_failing.swap(false, Relaxed) => (self.log)(Ok(())),
            _ => {}
        }
        result
    }
}
