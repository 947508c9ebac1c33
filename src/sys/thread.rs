//! Threads that take none of the host's signals.

use super::fork;
use crate::time::Deadline;
use crate::{Error, Result};
use std::mem::{self, MaybeUninit};
use std::os::unix::thread::JoinHandleExt;
use std::ptr;
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

pub(crate) use std::thread::{sleep, yield_now};

/// What C callbacks and drivers are used to. Only the pages that are touched cost memory.
const STACK: usize = 8 << 20;

/// Starts a thread with every signal blocked. The host's handlers never run on it, its system
/// calls are never interrupted, and a SIGPIPE that it causes is never delivered.
pub(crate) fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> Result<Thread> {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: both sets are writable, and `sigfillset` initialises the one that is read.
    // A thread inherits its creator's mask, so it has no unblocked moment.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let thread = Builder::new().name(name.to_owned()).stack_size(STACK).spawn(body);
    // SAFETY: the call above initialised `before`.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut()) };
    let handle =
        thread.map_err(|error| Error::NoMemory(format!("cannot start a thread: {error}")))?;
    Ok(Thread { running: Some(handle), generation: fork::generation() })
}

/// A running thread. Dropping this lets it run on.
pub(crate) struct Thread {
    running: Option<JoinHandle<()>>,
    generation: u32,
}

impl Thread {
    /// False in a forked child, where the thread does not exist.
    pub fn is_ours(&self) -> bool {
        self.generation == fork::generation()
    }

    pub fn is_current(&self) -> bool {
        // SAFETY: it takes no arguments and cannot fail.
        let current = unsafe { libc::pthread_self() };
        self.running.as_ref().is_some_and(|handle| handle.as_pthread_t() == current)
    }

    /// Waits for a thread that is about to end. After the deadline it is left to run on.
    pub fn join(mut self, deadline: Deadline) {
        let is_ours = self.is_ours();
        let Some(handle) = self.running.take_if(|_| is_ours) else { return };
        while !handle.is_finished() && !deadline.has_passed() {
            sleep(Duration::from_micros(200));
        }
        if handle.is_finished() {
            // A panic has nobody left to tell.
            let _ = handle.join();
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        if !self.is_ours() {
            // The C library may have given its identity to a new thread.
            mem::forget(self.running.take());
        }
    }
}
