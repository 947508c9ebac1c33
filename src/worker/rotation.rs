//! Shares one set of threads among several queues.
//!
//! One more thread watches the queues that are idle. Those that have messages take turns, one claim
//! each. A queue leaves the rotation when a claim finds nothing, and is then watched again.

use super::consumer::Consumer;
use super::thread_group::GroupState;
use crate::store::runtime::Watch;
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Message, Queue, Result, Timeout};
use std::collections::VecDeque;
use std::mem;
use std::sync::{Condvar, Mutex, PoisonError};

pub struct Rotation {
    watch: Watch,
    threads: usize,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    /// The places of the queues that have credit, each once.
    turns: VecDeque<usize>,
    claims: Vec<Claims>,
    is_over: bool,
}

/// The claims on one queue since it was last watched.
#[derive(Clone, Default)]
struct Claims {
    /// How many more may begin. Each that finds a message allows two, so one message wakes few
    /// threads and a backlog soon has them all.
    credit: usize,
    under_way: usize,
    has_found: bool,
    has_failed: bool,
}

impl Rotation {
    pub fn new(queues: &[Queue], threads: usize) -> Self {
        let claims = vec![Claims::default(); queues.len()];
        let state = Mutex::new(State { turns: VecDeque::new(), claims, is_over: false });
        Self { watch: Queue::watch_all(queues), threads, state, changed: Condvar::new() }
    }

    /// Runs until every queue is closed, or the group is stopping.
    pub fn watch(&self, consumer: &Consumer, group: &GroupState) {
        let (queues, mut waiter) = (&consumer.queues, self.watch.waiter());
        let (check_open, mut open) = (|place: usize| queues[place].check_open(), queues.len());
        while open > 0 && !group.is_stopping() {
            for (place, news) in waiter.wait(Deadline::Never, check_open, || group.is_stopping()) {
                let Err(error) = news else {
                    self.add_credit(&mut lock(&self.state), place, 1);
                    continue;
                };
                match consumer.report::<()>(&queues[place], Err(error)) {
                    Err(Error::Closed) => open -= 1,
                    _ => self.watch.resume_failed(place),
                }
            }
        }
        lock(&self.state).is_over = true;
        self.changed.notify_all();
    }

    /// Waits for a queue's turn, and makes one claim there. It fails with `Empty`, or in the end with `Closed`.
    pub fn receive(&self, consumer: &Consumer) -> Result<Vec<Message>> {
        let place = self.take_turn().ok_or(Error::Closed)?;
        let queue = &consumer.queues[place];
        let received = consumer.report(queue, queue.receive_many(1, Timeout::ZERO));
        self.end_turn(place, received.as_ref().err());
        received.or(Err(Error::Empty))
    }

    fn take_turn(&self) -> Option<usize> {
        let must_wait = |state: &mut State| state.turns.is_empty() && !state.is_over;
        let woken = self.changed.wait_while(lock(&self.state), must_wait);
        let state = &mut *woken.unwrap_or_else(PoisonError::into_inner);
        let place = state.turns.pop_front().filter(|_| !state.is_over)?;
        let claims = &mut state.claims[place];
        (claims.credit, claims.under_way) = (claims.credit - 1, claims.under_way + 1);
        if claims.credit > 0 {
            state.turns.push_back(place);
        }
        Some(place)
    }

    fn end_turn(&self, place: usize, error: Option<&Error>) {
        let state = &mut *lock(&self.state);
        let claims = &mut state.claims[place];
        claims.under_way -= 1;
        let Some(error) = error else {
            claims.has_found = true;
            return self.add_credit(state, place, 2);
        };
        claims.has_failed |= error.is_failure();
        if mem::take(&mut claims.credit) > 0 {
            state.turns.retain(|&other| other != place);
        }
        if claims.under_way == 0 {
            match mem::take(claims) {
                Claims { has_failed: true, .. } => self.watch.resume_failed(place),
                Claims { has_found: true, .. } => self.watch.resume(place),
                _ => self.watch.resume_beaten(place),
            }
            self.watch.interrupt();
        }
    }

    fn add_credit(&self, state: &mut State, place: usize, more: usize) {
        let credit = &mut state.claims[place].credit;
        if *credit == 0 {
            state.turns.push_back(place);
        }
        *credit = (*credit + more).min(self.threads);
        (0..more).for_each(|_| self.changed.notify_one());
    }
}
