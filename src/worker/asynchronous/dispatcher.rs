//! Hands lanes to threads, and completions to the caller. Its one lock is never held across a call to the store.

use super::MAX_PENDING_BYTES;
use super::call::{self, Call, Completion, LaneKey, Tried, Work};
use super::lane::{Batch, Ended, Lane};
use crate::sys::alarm::{Alarm, Descriptor};
use crate::sys::os;
use crate::time::Deadline;
use crate::wait::{Event, lock};
use crate::{Error, Result, Store};
use std::collections::{HashMap, VecDeque};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub struct Dispatcher {
    pub store: Store,
    max_pending: usize,
    state: Mutex<State>,
    has_work: Condvar,
    /// Both say that `take` would not wait. The alarm is set only under the lock.
    has_news: Event,
    alarm: Alarm,
}

struct State {
    /// Each lane is in `runnable`, in `resting` or with one thread.
    lanes: HashMap<LaneKey, Lane>,
    runnable: VecDeque<LaneKey>,
    /// These pause after a failure, each until its time. The earliest is first.
    resting: VecDeque<(Deadline, LaneKey)>,
    completions: VecDeque<Completion>,
    /// The calls that have no completion yet, and the bytes of their bodies.
    unfinished: usize,
    bytes: usize,
    answered_at: Instant,
    is_closed: bool,
    is_readable: bool,
}

impl State {
    fn is_over(&self) -> bool {
        self.is_closed && self.unfinished == 0
    }

    fn lane(&mut self, key: &LaneKey) -> &mut Lane {
        self.lanes.get_mut(key).expect("only the thread that has a lane removes it")
    }
}

impl Dispatcher {
    pub fn new(store: &Store, max_pending: usize) -> Result<Self> {
        let alarm = Alarm::default();
        alarm.open()?;
        let state = Mutex::new(State {
            lanes: HashMap::new(),
            runnable: VecDeque::new(),
            resting: VecDeque::new(),
            completions: VecDeque::new(),
            unfinished: 0,
            bytes: 0,
            answered_at: Instant::now(),
            is_closed: false,
            is_readable: false,
        });
        let (has_work, has_news) = Default::default();
        Ok(Self { store: store.clone(), max_pending, state, has_work, has_news, alarm })
    }

    pub fn descriptor(&self) -> Result<Descriptor> {
        self.alarm.open()
    }

    pub fn submit(&self, work: Work, tag: usize) -> Result<()> {
        let (key, bytes, mut guard) = (work.lane(&self.store), work.bytes(), lock(&self.state));
        let state = &mut *guard;
        if state.is_closed {
            return Err(Error::Closed);
        } else if state.unfinished + state.completions.len() >= self.max_pending
            || state.bytes + bytes > MAX_PENDING_BYTES
        {
            return Err(Error::Full);
        }
        let mut is_new = false;
        let lane = state.lanes.entry(key).or_insert_with_key(|key| {
            state.runnable.push_back(key.clone());
            is_new = true;
            Lane::new(self.store.timeout())
        });
        lane.calls.push_back(Call { work, tag, submitted: Instant::now() });
        (state.unfinished, state.bytes) = (state.unfinished + 1, state.bytes + bytes);
        drop(guard);
        if is_new {
            self.has_work.notify_one();
        }
        Ok(())
    }

    pub fn take(&self, deadline: Deadline) -> Result<Completion> {
        // The first try does not listen, since a listener costs the next notifier a system call.
        let mut listening = None;
        loop {
            let mut state = lock(&self.state);
            if let Some(completion) = state.completions.pop_front() {
                self.update_alarm(&mut state);
                return Ok(completion);
            } else if state.is_over() {
                return Err(Error::Closed);
            }
            drop(state);
            if deadline.has_passed() {
                return Err(Error::Empty);
            }
            listening.inspect(|&since| self.has_news.wait(since, deadline));
            listening = Some(self.has_news.listen());
        }
    }

    pub fn close(&self) {
        let mut state = lock(&self.state);
        state.is_closed = true;
        self.complete(state, Vec::new());
    }

    /// Runs on each thread, until this is closed and every call has its completion.
    pub fn serve(&self) {
        while let Some(key) = self.next_lane() {
            let mut state = lock(&self.state);
            let answered_at = state.answered_at;
            let (ended, batch) = state.lane(&key).begin(answered_at);
            self.complete(state, ended);
            let pause = batch.map_or(Duration::ZERO, |batch| self.run(&key, batch));

            let mut state = lock(&self.state);
            match (state.lane(&key).calls.is_empty(), pause) {
                (true, _) => drop(state.lanes.remove(&key)),
                (false, Duration::ZERO) => state.runnable.push_back(key),
                (false, pause) => {
                    let until = Deadline::after(os::jittered(pause));
                    let place = state.resting.partition_point(|(other, _)| *other <= until);
                    state.resting.insert(place, (until, key));
                }
            }
        }
    }

    fn next_lane(&self) -> Option<LaneKey> {
        let mut state = lock(&self.state);
        while !state.is_over() {
            while let Some((_, key)) = state.resting.pop_front_if(|(until, _)| until.has_passed()) {
                state.runnable.push_back(key);
            }
            if let Some(key) = state.runnable.pop_front() {
                // This thread may have been the one that was to wake for the others.
                if !(state.runnable.is_empty() && state.resting.is_empty()) {
                    self.has_work.notify_one();
                }
                return Some(key);
            }
            let wake_at = state.resting.front().map_or(Deadline::Never, |&(until, _)| until);
            let woken = self.has_work.wait_timeout(state, wake_at.remaining());
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    /// Gives the pause before the lane's next try.
    fn run(&self, key: &LaneKey, Batch { calls, company, deadline }: Batch) -> Duration {
        let try_batch =
            AssertUnwindSafe(|| call::try_batch(&self.store, &calls, company, deadline));
        let tried = panic::catch_unwind(try_batch)
            .unwrap_or_else(|panic| Tried::Failed(Error::from_panic(panic)));
        let mut state = lock(&self.state);
        if !matches!(tried, Tried::Failed(Error::Unavailable(_) | Error::InDoubt(_))) {
            state.answered_at = Instant::now();
        }
        let lane = state.lane(key);
        let (ended, pause) = (lane.end(calls, tried), lane.pause());
        self.complete(state, ended);
        pause
    }

    /// The bodies are freed after the lock is given back, so that a submission does not wait for that.
    fn complete(&self, mut state: MutexGuard<State>, ended: Ended) {
        let (calls, results): (Vec<_>, Vec<_>) = ended.into_iter().unzip();
        for (Call { work, tag, .. }, result) in calls.iter().zip(results) {
            state.completions.push_back(Completion { tag: *tag, result });
            (state.unfinished, state.bytes) = (state.unfinished - 1, state.bytes - work.bytes());
        }
        self.update_alarm(&mut state);
        let is_over = state.is_over();
        drop(state);
        if is_over {
            self.has_work.notify_all();
        }
        if is_over || !calls.is_empty() {
            self.has_news.notify();
        }
    }

    fn update_alarm(&self, state: &mut State) {
        let is_readable = !state.completions.is_empty() || state.is_over();
        if is_readable != state.is_readable {
            state.is_readable = is_readable;
            self.alarm.set(if is_readable { Duration::ZERO } else { Duration::MAX });
        }
    }
}
