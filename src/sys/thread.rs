//! Threads that take none of the host's signals.

use super::fork;
use crate::time::Deadline;
use crate::{Error, Result};
use std::mem::{self, MaybeUninit};
use std::ptr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{Builder, JoinHandle};

pub(crate) use std::thread::{sleep, yield_now};

/// Starts a thread with every signal blocked. The host's handlers never run on it, its system
/// calls are never interrupted, and a SIGPIPE that it causes is never delivered.
pub(crate) fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> Result<Thread> {
    let (alive, ended) = mpsc::channel();
    let body = move || {
        let _alive = alive;
        body();
    };
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: both sets are writable, and `sigfillset` initialises the one that is read.
    // A thread inherits its creator's mask, so it has no unblocked moment.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let thread = Builder::new().name(name.to_owned()).spawn(body);
    // SAFETY: the call above initialised `before`.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut()) };
    let handle =
        thread.map_err(|error| Error::NoMemory(format!("cannot start a thread: {error}")))?;
    Ok(Thread { running: Some((handle, ended)), generation: fork::generation() })
}

/// A running thread. Dropping this lets it run on.
pub(crate) struct Thread {
    running: Option<(JoinHandle<()>, mpsc::Receiver<()>)>,
    generation: u32,
}

impl Thread {
    /// False in a forked child, where the thread does not exist.
    pub fn is_ours(&self) -> bool {
        self.generation == fork::generation()
    }

    /// Waits for the thread to end, and says whether it did by the deadline.
    pub fn join(mut self, deadline: Deadline) -> bool {
        let is_ours = self.is_ours();
        let Some((handle, ended)) = self.running.take_if(|_| is_ours) else { return true };
        let ended = ended.recv_timeout(deadline.remaining()) != Err(RecvTimeoutError::Timeout);
        if ended {
            // A panic has nobody left to tell.
            let _ = handle.join();
        }
        ended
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
