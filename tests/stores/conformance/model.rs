//! Random calls, checked against a plain model of the guarantees.
//!
//! Every wait is nothing or an hour, so the passing of real time changes no message's state.

use super::counts;
use crate::support::{HOUR, Target};
use dueq::{Due, Error, Message, Queue, Result, State, Timeout};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::time::Duration;

const MAX_ATTEMPTS: u32 = 3;

#[derive(Clone, Copy)]
struct Stored {
    state: State,
    attempts: u32,
    ever_leased: bool,
    /// The index of the delivery that is good.
    holder: Option<usize>,
}

impl Stored {
    fn new(delay: Duration) -> Self {
        Self { state: waiting(delay), attempts: 0, ever_leased: false, holder: None }
    }
}

fn waiting(delay: Duration) -> State {
    if delay.is_zero() { State::Ready } else { State::Delayed }
}

struct Run {
    queue: Queue,
    model: BTreeMap<u8, Stored>,
    deliveries: Vec<Message>,
    random: Rng,
}

impl Run {
    /// Makes one call, and returns its answer and the model's.
    fn step(&mut self) -> (Result<()>, Result<()>) {
        let (key, delay) = (self.random.u8(b'a'..b'h'), HOUR * u32::from(self.random.u8(..4) == 0));
        let stored = self.model.get(&key).copied().ok_or(Error::NotFound);
        let withdrawable = stored
            .clone()
            .and_then(|stored| if stored.ever_leased { Err(Error::TooLate) } else { Ok(()) });
        match self.random.u8(..16) {
            0..3 => {
                self.model.entry(key).or_insert(Stored::new(delay));
                let expected = if stored.is_ok() { Err(Error::Duplicate) } else { Ok(()) };
                (self.queue.send(&[key], Some(&[key]), Due::In(delay)), expected)
            }
            3 => (self.queue.cancel(&[key]), withdrawable.map(|()| _ = self.model.remove(&key))),
            4 => {
                let expected =
                    withdrawable.map(|()| _ = self.model.insert(key, Stored::new(delay)));
                (self.queue.reschedule(&[key], Due::In(delay)), expected)
            }
            5 => (self.queue.delete(&[key]), stored.map(|_| _ = self.model.remove(&key))),
            6 => {
                let dead = self.model.get_mut(&key).filter(|stored| stored.state == State::Dead);
                let revived = Stored { ever_leased: true, ..Stored::new(Duration::ZERO) };
                let got = self.queue.find_key(&[key]).and_then(|entry| self.queue.redrive(&entry));
                (got, dead.map(|dead| *dead = revived).ok_or(Error::NotFound))
            }
            7..11 => self.receive(),
            _ if self.deliveries.is_empty() => self.receive(),
            _ => self.use_delivery(delay),
        }
    }

    fn receive(&mut self) -> (Result<()>, Result<()>) {
        let any_ready = self.model.values().any(|stored| stored.state == State::Ready);
        let first = self.queue.list(State::Ready, None, 1).unwrap();
        let got = self.queue.receive(Timeout::ZERO).map(|message| {
            let stored = self.model.get_mut(&message.body()[0]).unwrap();
            assert_eq!(
                (stored.state, stored.attempts + 1, first[0].id()),
                (State::Ready, message.attempt(), message.id())
            );
            let holder = Some(self.deliveries.len());
            *stored = Stored {
                state: State::Leased,
                attempts: message.attempt(),
                ever_leased: true,
                holder,
            };
            self.deliveries.push(message);
        });
        (got, any_ready.then_some(()).ok_or(Error::Empty))
    }

    fn use_delivery(&mut self, delay: Duration) -> (Result<()>, Result<()>) {
        let index =
            self.random.usize(self.deliveries.len().saturating_sub(3)..self.deliveries.len());
        let message = &self.deliveries[index];
        let (key, attempts) = (message.body()[0], message.attempt());
        let ended = |state| Stored { state, attempts, ever_leased: true, holder: None };
        let failed = |delay| if attempts >= MAX_ATTEMPTS { State::Dead } else { waiting(delay) };
        let extended = if delay.is_zero() { failed(delay) } else { State::Leased };
        let (got, after) = match self.random.u8(..8) {
            0 => (message.ack(), None),
            1 => {
                (message.release(), Some(Stored { attempts: attempts - 1, ..ended(State::Ready) }))
            }
            2 => (message.bury(b"why"), Some(ended(State::Dead))),
            3 => (message.repeat(Due::In(delay)), Some(Stored::new(delay))),
            4 | 5 => {
                (message.extend(delay), Some(Stored { holder: Some(index), ..ended(extended) }))
            }
            _ => (message.retry(delay), Some(ended(failed(delay)))),
        };
        if self.model.get(&key).is_none_or(|stored| stored.holder != Some(index)) {
            return (got, Err(Error::LeaseLost));
        }
        self.model.remove(&key);
        self.model.extend(after.map(|after| (key, after)));
        (got, Ok(()))
    }
}

cases! {
    on dyn Target;

    fn random_calls_match_the_model(target) {
        for seed in 0..5 {
            let (queue, random) = (target.queue_with(HOUR, MAX_ATTEMPTS), Rng::with_seed(seed));
            let mut run = Run { queue, model: BTreeMap::new(), deliveries: Vec::new(), random };
            for step in 0..300 {
                let (got, expected) = run.step();
                assert_eq!(got, expected, "seed {seed}, step {step}");
                let count = |state| run.model.values().filter(|stored| stored.state == state).count() as u64;
                assert_eq!(counts(&run.queue), State::ALL.map(count), "seed {seed}, step {step}");
            }
        }
    }
}
