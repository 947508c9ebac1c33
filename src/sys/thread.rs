//! Threads that take none of the host's signals.

use crate::time::Deadline;
use crate::{Error, Result};
use std::mem::MaybeUninit;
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
    Ok(Thread { handle, ended })
}

/// A running thread. Dropping this lets it run on.
pub(crate) struct Thread {
    handle: JoinHandle<()>,
    ended: mpsc::Receiver<()>,
}

impl Thread {
    /// Waits for the thread to end, and says whether it did by the deadline.
    pub fn join(self, deadline: Deadline) -> bool {
        let ended = self.ended.recv_timeout(deadline.remaining()) != Err(RecvTimeoutError::Timeout);
        if ended {
            // A panic has nobody left to tell.
            let _ = self.handle.join();
        }
        ended
    }
}
