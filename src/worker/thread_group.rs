//! Threads that stop together.

use crate::sys::{fork, thread};
use crate::time::Deadline;
use crate::wait::Event;
use crate::{Error, Result, Timeout};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

thread_local! {
    /// The group for which this thread is working, though it is not one of its own.
    static SERVED: Cell<*const GroupState> = const { Cell::new(ptr::null()) };
}

pub struct ThreadGroup {
    pub group: Arc<GroupState>,
    threads: Vec<thread::Thread>,
    /// It wakes the threads that wait for something other than `group`. If `close` is called from a signal
    /// handler, it must be async-signal-safe.
    interrupt: Box<dyn Fn() + Send + Sync>,
    generation: u32,
}

/// What the threads share.
#[derive(Default)]
pub struct GroupState {
    started: AtomicBool,
    stopping: AtomicBool,
    /// The first failure that kept a delivery from being ended.
    lost_ending: OnceLock<Error>,
    running: AtomicUsize,
    pub changed: Event,
}

impl GroupState {
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(SeqCst)
    }

    /// Runs `work` as if on one of the group's threads, so that stopping from there does not wait for itself.
    pub fn as_member(&self, work: impl FnOnce()) {
        SERVED.set(self);
        work();
        SERVED.set(ptr::null());
    }

    fn running(&self) -> usize {
        self.running.load(SeqCst)
    }

    /// Has `ThreadGroup::stop` report that an ending did not reach the store.
    pub fn give_up_ending(&self, failure: Error) {
        let _ = self.lost_ending.set(failure);
    }

    /// Says whether the condition came true in time. Whoever makes it true notifies `changed`.
    pub fn wait_until(&self, deadline: Deadline, condition: impl Fn() -> bool) -> bool {
        loop {
            let listening = self.changed.listen();
            let holds = condition();
            if holds || deadline.has_passed() {
                return holds;
            }
            self.changed.wait(listening, deadline);
        }
    }
}

/// Counts a thread as running, until it ends in whatever way.
struct Member(Arc<GroupState>);

impl Drop for Member {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, SeqCst);
        self.0.changed.notify();
    }
}

impl ThreadGroup {
    pub fn new(interrupt: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            group: Arc::default(),
            threads: Vec::new(),
            interrupt: Box::new(interrupt),
            generation: fork::generation(),
        }
    }

    /// Adds a thread, which waits for `start`. So no work is done if a later thread cannot start.
    pub fn spawn(
        &mut self,
        name: &str,
        body: impl FnOnce(&GroupState) + Send + 'static,
    ) -> Result<()> {
        self.group.running.fetch_add(1, SeqCst);
        let member = Member(Arc::clone(&self.group));
        self.threads.push(thread::spawn_for_callbacks(name, move || {
            let Member(group) = &{ member };
            let has_started = || group.started.load(SeqCst);
            group.wait_until(Deadline::Never, || has_started() || group.is_stopping());
            if has_started() {
                body(group);
            }
        })?);
        Ok(())
    }

    pub fn start(self) -> Self {
        self.group.started.store(true, SeqCst);
        self.group.changed.notify();
        self
    }

    pub fn check_process(&self) -> Result<()> {
        fork::check_own(self.generation, "this handle")
    }

    /// Async-signal-safe.
    pub fn close(&self) {
        if self.generation == fork::generation() {
            self.group.stopping.store(true, SeqCst);
            self.group.changed.notify();
            (self.interrupt)();
        }
    }

    pub fn stop(&self, timeout: Timeout) -> Result<()> {
        self.close_and_wait(timeout)?;
        let explain = |failure: &Error| {
            failure.clone().within("a delivery could not be ended, so its message may come again")
        };
        self.group.lost_ending.get().map(explain).map_or(Ok(()), Err)
    }

    fn close_and_wait(&self, timeout: Timeout) -> Result<()> {
        self.check_process()?;
        self.close();
        let is_member = ptr::eq(SERVED.get(), &*self.group)
            || self.threads.iter().any(thread::Thread::is_current);
        let deadline = if is_member { Timeout::ZERO } else { timeout }.start();
        self.group
            .wait_until(deadline, || self.group.running() == 0)
            .then_some(())
            .ok_or(Error::Busy)
    }
}

impl Drop for ThreadGroup {
    fn drop(&mut self) {
        if self.close_and_wait(Timeout::FOREVER).is_ok() {
            self.threads.drain(..).for_each(|thread| thread.join(Deadline::Never));
        }
    }
}
