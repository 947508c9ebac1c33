//! A server for unit tests. Its logins can be held up, and its rows can be locked.

use super::{LocalNotifier, Store};
use crate::store::contract::notifier::Notifier;
use crate::store::contract::{
    Action, Answers, Backend, Batch, Committed, Connection, Counter, CounterChange, CounterKey,
    PhaseCount, Profile, QueueName, Row, ScheduleRow, Selection, Setting, Sharing, StoreOptions,
};
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Result};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

/// A change by this key finds its row locked.
pub const LOCKED_KEY: &[u8] = b"locked";

#[derive(Clone, Default)]
pub struct Server(Arc<(Mutex<State>, LocalNotifier)>);

#[derive(Default)]
pub struct State {
    /// Logins with these numbers, counted from 1, do not return until they are taken off the list.
    pub held_logins: Vec<usize>,
    pub logins: usize,
    pub connections: usize,
    /// What its connections say after a failed call.
    pub survives: bool,
    pub is_row_locked: bool,
    /// The commits that are waiting for the locked row now, and the most that ever were.
    pub blocked: usize,
    pub most_blocked: usize,
}

struct Session(Server);

impl Server {
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.0)
    }

    pub fn open(&self, options: &StoreOptions) -> Store {
        Store::new(Arc::new(self.clone()), options, Deadline::Never).unwrap()
    }

    pub fn wait_for(&self, condition: impl Fn(&State) -> bool) {
        let started = Instant::now();
        while !condition(&self.state()) {
            assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting");
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Backend for Server {
    fn profile(&self) -> Profile {
        Profile {
            remote: true,
            sharing: Sharing::Everything,
            poll: Duration::ZERO..=Duration::ZERO,
        }
    }

    fn connect(&self, _: Deadline) -> Result<Box<dyn Connection>> {
        let mut state = self.state();
        state.logins += 1;
        let number = state.logins;
        drop(state);
        self.wait_for(|state| !state.held_logins.contains(&number));
        self.state().connections += 1;
        Ok(Box::new(Session(self.clone())))
    }

    fn notifier(&self) -> &dyn Notifier {
        &self.0.1
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.0.state().connections -= 1;
    }
}

impl Connection for Session {
    fn has_survived(&self) -> bool {
        self.0.state().survives
    }

    fn ping(&mut self) -> Result<()> {
        Ok(())
    }

    /// As on SQL Server, a commit waits a moment for a locked row before it gives up.
    fn commit(&mut self, batch: &Batch) -> Result<Committed> {
        let needs_row = batch.changes.iter().any(
            |change| matches!(&change.action, Action::Cancel(key) if key.as_bytes() == LOCKED_KEY),
        );
        let mut state = self.0.state();
        if needs_row && state.is_row_locked {
            state.blocked += 1;
            state.most_blocked = state.most_blocked.max(state.blocked);
            drop(state);
            thread::sleep(Duration::from_millis(25));
            self.0.state().blocked -= 1;
            return Ok(Committed::Blocked("the row is locked".into()));
        }
        let changes = batch.changes.iter().map(|_| Ok(())).collect();
        Ok(Committed::Yes(Answers { changes, ..Answers::default() }))
    }

    fn unix_ms(&mut self) -> Result<i64> {
        refuse()
    }

    fn next_visible(&mut self, _: &[QueueName]) -> Result<Vec<Result<Option<i64>>>> {
        refuse()
    }

    fn select(&mut self, _: &QueueName, _: &Selection, _: usize) -> Result<Vec<Row>> {
        refuse()
    }

    fn count_phases(&mut self, _: &QueueName) -> Result<[PhaseCount; 4]> {
        refuse()
    }

    fn setting(&mut self, _: &QueueName) -> Result<Setting> {
        refuse()
    }

    fn schedules(&mut self, _: &QueueName, _: bool) -> Result<Vec<ScheduleRow>> {
        refuse()
    }

    fn queues(&mut self) -> Result<Vec<Vec<u8>>> {
        refuse()
    }

    fn read_counter(&mut self, _: &CounterKey) -> Result<Option<i64>> {
        refuse()
    }

    fn change_counter(&mut self, _: &CounterKey, _: CounterChange) -> Result<Option<i64>> {
        refuse()
    }

    fn counters(&mut self) -> Result<Vec<Counter>> {
        refuse()
    }
}

fn refuse<T>() -> Result<T> {
    Err(Error::Store("this server keeps no data".into()))
}
