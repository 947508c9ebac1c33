//! The one thread of a store that looks after the leases of all its workers and feeds.

use super::consumer::Consumer;
use super::thread_group::GroupState;
use super::{blocked, overrun, renewal};
use crate::sys::thread;
use crate::time::Deadline;
use crate::wait::{Event, lock};
use crate::{Result, Store};
use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The pause before another try at a message that is locked, or at a store that was not reached.
pub const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// A shorter cap on a handler makes the keeper look no more often than this one does.
const SHORTEST_WATCHED_RUN: Duration = Duration::from_millis(60);

/// The thread ends when this is dropped, which is after its last consumer.
pub struct LeaseKeeper {
    pub agenda: Arc<Agenda>,
    thread: Option<thread::Thread>,
}

pub struct Agenda {
    state: Mutex<State>,
    changed: Event,
}

struct State {
    clients: Vec<Arc<Client>>,
    next_round: Deadline,
    is_over: bool,
}

/// A consumer, as the keeper sees it.
pub struct Client {
    consumer: Consumer,
    group: Arc<GroupState>,
    max_run: Option<Duration>,
    interval: Duration,
    /// The keeper holds this lock while it works for the consumer, and does so only while it is true.
    is_kept: Mutex<bool>,
}

/// A consumer whose leases are kept. Its threads share this, and the last to end drops it.
pub struct Kept {
    client: Arc<Client>,
    keeper: Arc<LeaseKeeper>,
}

impl LeaseKeeper {
    pub fn of(store: &Store) -> Result<Arc<Self>> {
        store.lease_keeper(|| {
            let state = State { clients: Vec::new(), next_round: Deadline::Never, is_over: false };
            let agenda = Arc::new(Agenda { state: Mutex::new(state), changed: Event::default() });
            let (own, store) = (Arc::clone(&agenda), store.clone());
            let thread = thread::spawn_for_callbacks("dueq-leases", move || own.run(&store))?;
            Ok(Self { agenda, thread: Some(thread) })
        })
    }

    pub fn keep(
        self: Arc<Self>,
        consumer: Consumer,
        group: &Arc<GroupState>,
        max_run: Option<Duration>,
    ) -> Kept {
        let leases = consumer.queues.iter().map(|queue| queue.lease());
        let shortest = leases.chain(max_run.map(|run| run.max(SHORTEST_WATCHED_RUN))).min();
        let client = Arc::new(Client {
            interval: shortest.unwrap_or(Duration::MAX) / 6,
            consumer,
            group: Arc::clone(group),
            max_run,
            is_kept: Mutex::new(true),
        });
        lock(&self.agenda.state).clients.push(Arc::clone(&client));
        self.agenda.run_within(client.interval);
        Kept { client, keeper: self }
    }
}

impl Drop for LeaseKeeper {
    fn drop(&mut self) {
        lock(&self.agenda.state).is_over = true;
        self.agenda.changed.notify();
        if let Some(thread) = self.thread.take_if(|thread| !thread.is_current()) {
            thread.join(Deadline::Never);
        }
    }
}

impl Agenda {
    pub fn run_within(&self, wait: Duration) {
        let (mut state, at) = (lock(&self.state), Deadline::after(wait));
        if at < state.next_round {
            state.next_round = at;
            self.changed.notify();
        }
    }

    fn run(&self, store: &Store) {
        while let Some(clients) = self.wait_for_round() {
            let interval =
                clients.iter().map(|client| client.interval).min().unwrap_or(Duration::MAX);
            let next_round = Deadline::after(interval);
            self.run_within(interval);
            for client in &clients {
                client
                    .max_run
                    .inspect(|&max_run| client.visit(|consumer| overrun::watch(consumer, max_run)));
            }
            let mut has_more = !renewal::renew_all(store, &clients);
            for client in clients.iter().filter(|client| client.consumer.leases.blocked_count() > 0)
            {
                // It has logged any failure, and what failed stays set aside.
                client.visit(|consumer| drop(blocked::retry(consumer, next_round)));
                client.group.changed.notify();
                has_more = true;
            }
            if has_more {
                self.run_within(RETRY_PAUSE);
            }
        }
    }

    fn wait_for_round(&self) -> Option<Vec<Arc<Client>>> {
        loop {
            let (listening, mut state) = (self.changed.listen(), lock(&self.state));
            if state.is_over {
                return None;
            } else if state.next_round.has_passed() {
                state.next_round = Deadline::Never;
                return Some(state.clients.clone());
            }
            let next_round = state.next_round;
            drop(state);
            self.changed.wait(listening, next_round);
        }
    }
}

impl Client {
    pub fn is_kept(&self) -> bool {
        *lock(&self.is_kept)
    }

    /// Does nothing once the consumer has stopped, since its log may then be gone.
    pub fn visit(&self, work: impl FnOnce(&Consumer)) {
        let is_kept = lock(&self.is_kept);
        if *is_kept {
            self.group.as_member(|| work(&self.consumer));
        }
    }
}

impl Deref for Kept {
    type Target = Consumer;

    fn deref(&self) -> &Consumer {
        &self.client.consumer
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        let Client { consumer, group, is_kept, .. } = &*self.client;
        lock(&self.keeper.agenda.state).clients.retain(|other| !Arc::ptr_eq(other, &self.client));
        *lock(is_kept) = false;
        if let Err(failure) = blocked::finish(consumer, group) {
            group.give_up_ending(failure);
        }
    }
}
