//! An event count: lets a thread sleep until a condition held elsewhere may have changed.
//!
//! A waiter calls `listen`, checks its condition, and only then calls `wait`. A notifier changes
//! the condition and then calls `notify`. Each side has a sequentially consistent fence between
//! its write and its read, so either the waiter sees the new condition or the notifier sees the
//! listening bit. In the second case the word changes, and `wait` sleeps only while it has not.
//!
//! There is no lock and no list of waiters, so an event works from a signal handler, after a
//! fork, and in memory shared with a process that may be killed at any moment.

use crate::sys::atomic::{AtomicU32, Ordering, fence};
use crate::sys::futex;
use crate::time::Deadline;

const LISTENING: u32 = 1;

/// The low bit says that someone may be asleep; the rest counts notifications that found it set.
/// Any bit pattern is valid.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct Event(AtomicU32);

/// The state of an event when `listen` was called.
#[derive(Clone, Copy)]
pub(crate) struct Listening(pub u32);

impl Event {
    pub fn listen(&self) -> Listening {
        let word = self.0.fetch_or(LISTENING, Ordering::Relaxed) | LISTENING;
        fence(Ordering::SeqCst);
        Listening(word)
    }

    /// Returns after a `notify` that followed `since`, at the deadline, or spuriously.
    pub fn wait(&self, since: Listening, deadline: Deadline) {
        while self.0.load(Ordering::Acquire) == since.0 && !deadline.has_passed() {
            futex::wait(&self.0, since.0, deadline.remaining());
        }
    }

    /// Wakes every waiter. It makes no system call unless someone listens.
    pub fn notify(&self) {
        fence(Ordering::SeqCst);
        self.notify_unfenced();
    }

    /// `notify` for a caller that is ordered against `listen` by other means, such as a lock.
    #[inline]
    pub fn notify_unfenced(&self) {
        let word = self.0.load(Ordering::Relaxed);
        if word & LISTENING != 0 {
            self.wake(word);
        }
    }

    #[cold]
    fn wake(&self, word: u32) {
        // Adding one clears the bit and counts. Whoever wins the exchange does the waking.
        let next = word.wrapping_add(1);
        let exchange = self.0.compare_exchange(word, next, Ordering::Release, Ordering::Relaxed);
        if exchange.is_ok() {
            futex::wake_all(&self.0);
        }
    }
}
