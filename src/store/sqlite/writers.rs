//! Keeps a busy process from starving the other writers of a file.
//!
//! SQLite gives its write lock to whoever asks while it is free, and a process that has just
//! committed asks first. So a writer that has waited long posts a notice, and newer ones hold
//! back. The notice lapses unless renewed, so a writer that dies holds nobody up. It is only a
//! hint: SQLite's lock does the excluding, and a race here costs at most one unfair turn.

use crate::sys::{os, thread};
use crate::time::Deadline;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// All in microseconds.
const TOO_LONG: u64 = 4_000;
const NOTICE_LIFE: u64 = 6_000;
const SHORTEST_SLEEP: u64 = 100;
const LONGEST_SLEEP: u64 = 2_000;

#[repr(C)]
pub struct Writers {
    /// When the writer of the notice began to wait, on the host's monotonic clock.
    waiting_since: AtomicU64,
    posted_at: AtomicU64,
}

impl Writers {
    /// Repeats `try_lock` in fair turn until it gives something, or the deadline passes.
    pub fn take_turn<T>(
        &self,
        deadline: Deadline,
        mut try_lock: impl FnMut() -> Option<T>,
    ) -> Option<T> {
        let since = micros();
        loop {
            let now = micros();
            // A notice from before a reboot may be dated in the future, which wraps to very old.
            let is_posted = now.wrapping_sub(self.posted_at.load(Relaxed)) < NOTICE_LIFE;
            if !is_posted || self.waiting_since.load(Relaxed) >= since {
                if let Some(locked) = try_lock() {
                    if self.waiting_since.load(Relaxed) == since {
                        self.posted_at.store(0, Relaxed);
                    }
                    return Some(locked);
                }
                if now - since > TOO_LONG {
                    self.waiting_since.store(since, Relaxed);
                    self.posted_at.store(now, Relaxed);
                }
            }
            if deadline.has_passed() {
                return None;
            }
            let sleep = ((now - since) / 32).clamp(SHORTEST_SLEEP, LONGEST_SLEEP);
            thread::sleep(Duration::from_micros(sleep));
        }
    }
}

fn micros() -> u64 {
    os::monotonic().as_micros() as u64
}
