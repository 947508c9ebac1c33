//! Sleeping on a word of memory, which may be shared with other processes.

use std::sync::atomic::AtomicU32;
use std::time::Duration;

/// Longer sleeps are cut to this, so that no `time_t` overflows. Callers loop.
const LONGEST_SLEEP: Duration = Duration::from_secs(86_400);

/// Sleeps while `word` holds `expected`. It may return early, as on a signal.
pub(crate) fn wait(word: &AtomicU32, expected: u32, timeout: Duration) {
    let timeout = timeout.min(LONGEST_SLEEP);
    let timeout =
        libc::timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos() as _ };
    // SAFETY: both pointers are valid for the call, which only reads through them.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT, expected, &timeout) };
}

pub(crate) fn wake_one(word: &AtomicU32) {
    wake(word, 1);
}

pub(crate) fn wake_all(word: &AtomicU32) {
    wake(word, i32::MAX);
}

/// Async-signal-safe. It cannot fail on a valid address, so it leaves `errno` alone.
fn wake(word: &AtomicU32, count: i32) {
    // SAFETY: the kernel uses the address only as a key.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, count) };
}
