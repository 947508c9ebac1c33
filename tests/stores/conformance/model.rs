//! Random calls, checked against a plain model of the guarantees.
//!
//! Every wait is nothing or an hour, so the passing of real time changes no message's state.

use crate::support::{HOUR, Target, unique_name};
use dueq::{
    Due, Error, Message, Outgoing, Queue, QueueOptions, RateLimit, RescheduleOptions, Result,
    SendOptions, State, Timeout,
};
use fastrand::Rng;
use std::time::Duration;

const MAX_ATTEMPTS: u32 = 3;
const RETRY_WAITS: [Duration; 2] = [Duration::ZERO, HOUR];

#[derive(Clone, Copy)]
struct Stored {
    key: u8,
    group: Option<u8>,
    priority: i32,
    /// The state that it has once it is the first of its group.
    state: State,
    attempts: u32,
    ever_leased: bool,
    /// The index of the delivery that is good.
    holder: Option<usize>,
    /// Whether its last delivery ended by a lapse, which leaves that delivery good.
    has_lapsed: bool,
}

impl Stored {
    fn fresh(self, delay: Duration) -> Self {
        Self {
            state: waiting(delay),
            attempts: 0,
            ever_leased: false,
            holder: None,
            has_lapsed: false,
            ..self
        }
    }
}

fn waiting(delay: Duration) -> State {
    if delay.is_zero() { State::Ready } else { State::Delayed }
}

struct Run {
    queue: Queue,
    /// In the order of their sends.
    model: Vec<Stored>,
    deliveries: Vec<Message>,
    is_paused: bool,
    limit: Option<u32>,
    /// The deliveries that were made under a limit, whose one window outlasts the test.
    spent: u32,
    random: Rng,
}

impl Run {
    fn state(&self, place: usize) -> State {
        let Stored { group, state, .. } = self.model[place];
        let is_behind =
            group.is_some() && self.model[..place].iter().any(|other| other.group == group);
        if is_behind { State::Behind } else { state }
    }

    fn place_of(&self, key: u8) -> Result<usize> {
        self.model.iter().position(|stored| stored.key == key).ok_or(Error::NotFound)
    }

    fn movable(&self, key: u8, even_retrying: bool) -> Result<usize> {
        let place = self.place_of(key)?;
        let Stored { state, ever_leased, has_lapsed, .. } = self.model[place];
        let is_retrying = matches!(state, State::Ready | State::Delayed) && !has_lapsed;
        (!ever_leased || (even_retrying && is_retrying)).then_some(place).ok_or(Error::TooLate)
    }

    /// Makes one call, and returns its answer and the model's.
    fn step(&mut self) -> (Result<()>, Result<()>) {
        let (key, delay) = (self.random.u8(b'a'..b'j'), HOUR * u32::from(self.random.u8(..4) == 0));
        match self.random.u8(..20) {
            0..4 => self.send(key, delay),
            4 => (
                self.queue.cancel(&[key]),
                self.movable(key, false).map(|place| _ = self.model.remove(place)),
            ),
            5 | 6 => {
                let options =
                    RescheduleOptions { only_later: false, even_retrying: self.random.bool() };
                let moved = self
                    .movable(key, options.even_retrying)
                    .map(|place| self.model[place].state = waiting(delay));
                (self.queue.reschedule_with(&[key], Due::In(delay), options), moved)
            }
            7 => (
                self.queue.delete(&[key]),
                self.place_of(key).map(|place| _ = self.model.remove(place)),
            ),
            8 => {
                let dead = self
                    .model
                    .iter_mut()
                    .find(|stored| (stored.key, stored.state) == (key, State::Dead));
                let revive = |dead: &mut Stored| {
                    *dead = Stored { ever_leased: true, ..dead.fresh(Duration::ZERO) }
                };
                let got = self.queue.find_key(&[key]).and_then(|entry| self.queue.redrive(&entry));
                (got, dead.map(revive).ok_or(Error::NotFound))
            }
            9 => (self.control(), Ok(())),
            10..15 => self.receive(),
            _ if self.deliveries.is_empty() => self.receive(),
            _ => self.use_delivery(delay),
        }
    }

    fn send(&mut self, key: u8, delay: Duration) -> (Result<()>, Result<()>) {
        let group = self.random.choice([None, None, Some(b'x'), Some(b'y')]).flatten();
        let (priority, replace) =
            (self.random.i32(-3..=3) * self.random.i32(0..2), self.random.u8(..4) == 0);
        let expected = match self.place_of(key) {
            Ok(_) if replace => {
                self.movable(key, false).map(|place| self.model[place].state = waiting(delay))
            }
            Ok(_) => Err(Error::Duplicate),
            Err(_) => {
                let state = waiting(delay);
                self.model.push(Stored {
                    key,
                    group,
                    priority,
                    state,
                    attempts: 0,
                    ever_leased: false,
                    holder: None,
                    has_lapsed: false,
                });
                Ok(())
            }
        };
        let options =
            SendOptions { group: group.as_ref().map(std::slice::from_ref), priority, replace };
        let message = Outgoing { body: &[key], key: Some(&[key]), due: Due::In(delay) };
        (self.queue.send_with(&[message], &options).unwrap().swap_remove(0), expected)
    }

    fn control(&mut self) -> Result<()> {
        if self.is_paused || self.random.u8(..3) == 0 {
            self.is_paused = !self.is_paused;
            return if self.is_paused { self.queue.pause(None) } else { self.queue.resume() };
        }
        self.limit = self.random.bool().then(|| self.spent + self.random.u32(1..4));
        self.queue.limit(self.limit.map(|count| RateLimit { count, per: HOUR }))
    }

    fn receive(&mut self) -> (Result<()>, Result<()>) {
        let ready = (0..self.model.len()).filter(|&place| self.state(place) == State::Ready);
        let highest = ready.map(|place| self.model[place].priority).max();
        let is_allowed = !self.is_paused && self.limit.is_none_or(|count| self.spent < count);
        let listed = self.queue.list(State::Ready, None, 9).unwrap();
        let first = listed.iter().find(|entry| Some(entry.priority()) == highest);
        let got = self.queue.receive(Timeout::ZERO).map(|message| {
            let place = self.place_of(message.body()[0]).unwrap();
            let Stored { attempts, group, priority, .. } = self.model[place];
            assert_eq!(
                (self.state(place), attempts + 1, first.unwrap().id(), priority, group),
                (
                    State::Ready,
                    message.attempt(),
                    message.id(),
                    message.priority(),
                    message.group().map(|group| group.to_bytes()[0])
                )
            );
            let (state, holder) = (State::Leased, Some(self.deliveries.len()));
            self.model[place] = Stored {
                state,
                attempts: attempts + 1,
                ever_leased: true,
                holder,
                has_lapsed: false,
                ..self.model[place]
            };
            self.spent += u32::from(self.limit.is_some());
            self.deliveries.push(message);
        });
        (got, (is_allowed && highest.is_some()).then_some(()).ok_or(Error::Empty))
    }

    fn use_delivery(&mut self, delay: Duration) -> (Result<()>, Result<()>) {
        let index =
            self.random.usize(self.deliveries.len().saturating_sub(3)..self.deliveries.len());
        let (message, call) = (&self.deliveries[index], self.random.u8(..11));
        let attempts = message.attempt();
        let failed = |delay| if attempts >= MAX_ATTEMPTS { State::Dead } else { waiting(delay) };
        let (got, state) = match call {
            0..3 => (message.ack(), None),
            3 => (message.repeat(Due::In(delay)), None),
            4 => (message.release(), Some(State::Ready)),
            5 => (message.defer(delay), Some(waiting(delay))),
            6 => (message.bury(b"why"), Some(State::Dead)),
            7 => (message.retry(delay), Some(failed(delay))),
            8 => (message.fail(b"why"), Some(failed(RETRY_WAITS[usize::from(attempts > 1)]))),
            _ => (
                message.extend(delay),
                Some(if delay.is_zero() { failed(delay) } else { State::Leased }),
            ),
        };
        let Some(place) = self.model.iter().position(|stored| stored.holder == Some(index)) else {
            return (got, Err(Error::LeaseLost));
        };
        match state {
            Some(state) => {
                let (attempts, holder) =
                    (attempts - u32::from(matches!(call, 4 | 5)), (call > 8).then_some(index));
                self.model[place] =
                    Stored { state, attempts, holder, has_lapsed: call > 8, ..self.model[place] };
            }
            None => {
                let removed = self.model.remove(place);
                self.model.extend((call == 3).then(|| removed.fresh(delay)));
            }
        }
        (got, Ok(()))
    }
}

cases! {
    on dyn Target;

    fn random_calls_match_the_model(target) {
        let options = QueueOptions { lease: HOUR, max_attempts: MAX_ATTEMPTS, retry_waits: RETRY_WAITS.into() };
        for seed in 0..5 {
            let (queue, random) = (Queue::open(&target.store(), unique_name(), &options).unwrap(), Rng::with_seed(seed));
            let mut run = Run { queue, model: Vec::new(), deliveries: Vec::new(), is_paused: false, limit: None, spent: 0, random };
            for step in 0..400 {
                let (got, expected) = run.step();
                assert_eq!(got, expected, "seed {seed}, step {step}");
                let (stats, states) = (run.queue.stats().unwrap(), Vec::from_iter((0..run.model.len()).map(|place| run.state(place))));
                let count = |state| states.iter().filter(|&&other| other == state).count() as u64;
                assert_eq!(State::ALL.map(|state| stats.count(state)), State::ALL.map(count), "seed {seed}, step {step}");
            }
        }
    }
}
