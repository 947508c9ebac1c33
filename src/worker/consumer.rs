//! What workers and feeds both do with a durable queue: they receive messages, admit them to the
//! program and end their deliveries, and they keep trying through outages.

use super::gate::Gate;
use super::lease_keeper::{Kept, LeaseKeeper};
use super::leases::Leases;
use super::outage::Outage;
use super::rotation::Rotation;
use super::thread_group::{GroupState, ThreadGroup};
use super::{Outcome, WorkersOptions, notices};
use crate::queue::Tried;
use crate::store::contract::Action;
use crate::store::runtime::FAILURE_PAUSE;
use crate::time::Deadline;
use crate::{Error, Message, Queue, Result, Timeout};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

/// Hears of a failure, or with `Ok` that the store works again. It also hears `LeaseLost`, `Died` and `Overran`.
pub type Log = Arc<dyn Fn(Result<()>) + Send + Sync>;

pub struct Consumer {
    /// There is at least one, and all are of one store.
    pub queues: Vec<Queue>,
    /// Only several queues need one.
    rotation: Option<Rotation>,
    pub leases: Leases,
    gate: Gate,
    pub log: Log,
    outage: Outage,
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
    /// It `has_bystanders` if it may hold several deliveries at once. The caller gives a share of it to
    /// each thread that it adds, and drops its own before it starts them.
    pub fn start(
        queues: &[Queue],
        WorkersOptions { threads: count, max_run }: WorkersOptions,
        has_bystanders: bool,
        log: Log,
    ) -> Result<(Arc<Kept>, ThreadGroup)> {
        let (keeper, changed) = (LeaseKeeper::of(queues[0].store())?, Arc::default());
        let queues =
            Vec::from_iter(queues.iter().map(|queue| queue.for_consumer(has_bystanders, &changed)));
        let consumer = Self {
            queues: queues.clone(),
            rotation: (queues.len() > 1).then(|| Rotation::new(&queues, count)),
            leases: Leases::new(&keeper.agenda),
            gate: Gate::new(changed),
            // A panic must not end a thread that other consumers need.
            log: Arc::new(move |event| drop(panic::catch_unwind(AssertUnwindSafe(|| log(event))))),
            outage: Outage::default(),
        };
        let mut threads = ThreadGroup::new(move || queues.iter().for_each(Queue::close));
        let consumer = Arc::new(keeper.keep(consumer, &threads.group, max_run));
        if consumer.rotation.is_some() {
            let consumer = Arc::clone(&consumer);
            threads.spawn("dueq-watcher", move |group| {
                consumer.rotation.iter().for_each(|rotation| rotation.watch(&consumer, group))
            })?;
        }
        Ok((consumer, threads))
    }

    /// Waits for messages. It gives `None` once every queue is closed or the group is stopping.
    pub fn receive(&self, group: &GroupState, max: usize) -> Option<Vec<Message>> {
        // A receive that does not wait shows when an outage has ended, even on an idle queue.
        let timeout = || if self.outage.is_on() { Timeout::ZERO } else { Timeout::FOREVER };
        // What it claimed beside a suspect could only wait, while another process might handle it.
        while self.gate.enter_shared(group, &[]) {
            let received = match &self.rotation {
                Some(rotation) => rotation.receive(self),
                None => {
                    self.persist(group, &self.queues[0], |queue| queue.receive_many(max, timeout()))
                }
            };
            let mut messages = match received {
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
        match self
            .persist(group, suspect.queue(), |queue| queue.apply_alone(suspect.renew_action()))
        {
            Ok(Tried::Made) if !group.is_stopping() => Admission::Show,
            Ok(Tried::Made) | Err(_) => Admission::HandBack,
            Ok(Tried::Lost) => {
                suspect.mark_ended();
                Admission::Skip
            }
            // A renewal may yet store the charge, and handing the suspect back takes that off again.
            Ok(Tried::Blocked(_)) => {
                self.leases.set_aside(suspect, suspect.release_action());
                Admission::Skip
            }
        }
    }

    /// Ends deliveries of one queue, and leaves those that are locked to the lease keeper. It fails only if the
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
        self.persist(group, messages[0].queue(), |queue| {
            let mut results = Vec::new();
            let applied = queue.apply_in_parts(&actions[done..], &mut results);
            for tried in results {
                match tried {
                    Tried::Blocked(_) => {
                        self.leases.set_aside(messages[done], actions[done].clone())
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

    fn persist<T>(
        &self,
        group: &GroupState,
        queue: &Queue,
        mut call: impl FnMut(&Queue) -> Result<T>,
    ) -> Result<T> {
        loop {
            match self.report(queue, call(queue)) {
                Err(error) if error.is_failure() && !group.is_stopping() => {
                    group.wait_until(Deadline::after(FAILURE_PAUSE), || group.is_stopping());
                }
                result => return result,
            }
        }
    }

    /// Logs the result of a call on `queue`, if it starts or ends an outage.
    pub fn report<T>(&self, queue: &Queue, result: Result<T>) -> Result<T> {
        self.outage.note(&self.log, Some(queue.name()), &result);
        result
    }

    /// As `report`, for a renewal. Its delivery may end before another is tried.
    pub fn report_renewal(&self, queue: &Queue, result: &Result<()>) {
        self.outage.note(&self.log, result.is_ok().then(|| queue.name()), result);
    }
}
