//! One end of the ring: the producers' or the consumers'.
//!
//! An end admits one call at a time, and publishes how many items have passed through it. It
//! remembers how far the other end's count last let it go, and looks again only on getting there.
//! So while the ring is neither empty nor full, the two ends share no cache line that changes.

use crate::sys::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sys::atomic::{AtomicBool, AtomicUsize};
use crate::sys::membarrier;
use crate::wait::{Backoff, Event, Padded, Turn};

#[derive(Default)]
pub struct End {
    cursor: Padded<Cursor>,
    /// Items that have passed, wrapping. Its release and acquire hand slots to the other end.
    passed: Padded<AtomicUsize>,
    /// Notified when `passed` grows.
    pub progress: Padded<Event>,
    /// Orders this end's callers while they wait for the other end.
    pub waiters: Padded<Turn>,
}

/// Only the call that set `busy` changes the counts, so they need no ordering of their own.
#[derive(Default)]
struct Cursor {
    busy: AtomicBool,
    /// The caller promised a single thread here, so `busy` is a notice and not a lock.
    lone: bool,
    /// How far this end may run ahead of the other: the capacity for producers, else zero.
    lead: usize,
    capacity: usize,
    /// A copy of `passed` that the other end never pulls out of this core's cache.
    passed: AtomicUsize,
    /// The value of `passed` at which the other end must be consulted.
    limit: AtomicUsize,
    /// The next slot, in `0..capacity`.
    slot: AtomicUsize,
}

/// The right to move items through an end.
pub struct Entered<'a>(&'a End);

impl End {
    pub fn new(capacity: usize, lead: usize, lone: bool) -> Self {
        let cursor = Padded(Cursor { lone, lead, capacity, ..Cursor::default() });
        Self { cursor, ..Self::default() }
    }

    #[inline(always)]
    pub fn passed(&self) -> usize {
        self.passed.load(Acquire)
    }

    /// A hint that `advance` would move something.
    #[inline]
    pub fn seems_ready(&self, other: &End) -> bool {
        other.passed().wrapping_add(self.cursor.lead) != self.passed.load(Relaxed)
    }

    #[inline(always)]
    pub fn enter(&self) -> Entered<'_> {
        if self.cursor.lone {
            self.cursor.busy.store(true, Relaxed);
            membarrier::light();
        } else if !self.try_lock() {
            self.enter_contended();
        }
        Entered(self)
    }

    #[inline(always)]
    fn try_lock(&self) -> bool {
        self.cursor.busy.compare_exchange(false, true, Acquire, Relaxed).is_ok()
    }

    #[cold]
    fn enter_contended(&self) {
        let mut backoff = Backoff::default();
        while self.cursor.busy.load(Relaxed) || !self.try_lock() {
            backoff.pause();
        }
    }

    /// Waits out any call that is inside. Every call here then either has its result visible to
    /// this thread, or will see all that this thread saw and wrote before. That spares the calls
    /// themselves a fence: the cost falls on a thread that is about to sleep or to give up.
    pub fn settle(&self) {
        if self.cursor.lone {
            membarrier::heavy();
            let mut backoff = Backoff::default();
            while self.cursor.busy.load(Acquire) {
                backoff.pause();
            }
        } else {
            drop(self.enter());
        }
    }
}

impl Entered<'_> {
    /// Has `copy` move up to `max` items, given the first slot and the count. Returns the count.
    #[inline(always)]
    pub fn advance(self, other: &End, max: usize, copy: &mut impl FnMut(usize, usize)) -> usize {
        let (end, cursor) = (self.0, &self.0.cursor);
        let passed = cursor.passed.load(Relaxed);
        let mut limit = cursor.limit.load(Relaxed);
        if limit.wrapping_sub(passed) < max {
            limit = other.passed().wrapping_add(cursor.lead);
            cursor.limit.store(limit, Relaxed);
            if limit == passed {
                return 0;
            }
        }
        let count = if max == 1 { 1 } else { max.min(limit.wrapping_sub(passed)) };
        let slot = cursor.slot.load(Relaxed);
        copy(slot, count);
        let next = slot + count;
        cursor
            .slot
            .store(if next < cursor.capacity { next } else { next - cursor.capacity }, Relaxed);
        cursor.passed.store(passed.wrapping_add(count), Relaxed);
        end.passed.store(passed.wrapping_add(count), Release);
        drop(self);
        // Sleepers call `settle` after they listen, which stands in for the fence.
        end.progress.notify_unfenced();
        count
    }
}

impl Drop for Entered<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.cursor.busy.store(false, Release);
    }
}
