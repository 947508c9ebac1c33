//! The classic array queue: `int data[N]; int head; int tail;` in the caller's own memory.
//!
//! The struct has no room for a lock, so its address picks one from a table.

use crate::sys::fork;
use crate::wait::{Backoff, Padded};
use crate::{Error, Result};
use parking_lot::{Mutex, MutexGuard};
use std::cell::Cell;
use std::mem;
use std::ptr::NonNull;

/// `tail` reaches twice the size, and must fit an `int`.
const MAX_SIZE: i32 = i32::MAX / 2;
const LOCK_BITS: u32 = 6;

static LOCKS: [Padded<Mutex<()>>; 1 << LOCK_BITS] =
    [const { Padded(Mutex::new(())) }; 1 << LOCK_BITS];

/// A caller's queue, locked and found in order.
pub(crate) struct Locked<'a> {
    data: &'a mut [i32],
    /// In `0..size`.
    head: &'a mut i32,
    /// In `head..=head + size`.
    tail: &'a mut i32,
    _guard: MutexGuard<'static, ()>,
}

impl Locked<'_> {
    /// # Safety
    /// `queue` points to `size + 2` ints, which other threads reach only through this function.
    #[inline(always)]
    pub unsafe fn new(queue: NonNull<i32>, size: i32) -> Result<Self> {
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(Error::Invalid(format!("size must be from 1 to {MAX_SIZE}")));
        }
        let hash = (queue.as_ptr() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let guard = acquire(&LOCKS[(hash >> (64 - LOCK_BITS)) as usize]);
        // SAFETY: the caller vouches for the memory, and the lock makes this access the only one.
        let (data, [head, tail]) = unsafe {
            let data = NonNull::slice_from_raw_parts(queue, size as usize).as_mut();
            (data, queue.add(size as usize).cast::<[i32; 2]>().as_mut())
        };
        if !(0..size).contains(head) || !(*head..=*head + size).contains(tail) {
            return Err(out_of_order(*head, *tail));
        }
        Ok(Self { data, head, tail, _guard: guard })
    }

    #[inline(always)]
    pub fn enqueue(self, value: i32) -> Result<()> {
        let size = self.data.len() as i32;
        if *self.tail - *self.head == size {
            return Err(Error::Full);
        }
        let back = if *self.tail < size { *self.tail } else { *self.tail - size };
        self.data[back as usize] = value;
        *self.tail += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn dequeue(self) -> Result<i32> {
        if *self.head == *self.tail {
            return Err(Error::Empty);
        }
        let value = self.data[*self.head as usize];
        *self.head += 1;
        if *self.head == self.data.len() as i32 {
            *self.tail -= mem::take(self.head);
        }
        Ok(value)
    }
}

#[cold]
fn out_of_order(head: i32, tail: i32) -> Error {
    Error::Invalid(format!("queue has head {head} and tail {tail}: set both to 0 before use"))
}

/// Never parks. parking_lot's table of parked threads is not safe across a fork, and a lock that
/// is held for a few instructions has no need of it.
#[inline(always)]
fn acquire(lock: &'static Mutex<()>) -> MutexGuard<'static, ()> {
    let mut backoff = Backoff::default();
    loop {
        match lock.try_lock() {
            Some(guard) => return guard,
            None => backoff.pause(),
        }
    }
}

// A fork takes every lock first, so that the child finds no queue half changed.
fork::on_fork!(lock_all, unlock_all, unlock_all);

thread_local! {
    /// Every lock, held by a forking thread from before the fork until after it.
    static HELD: Cell<Vec<MutexGuard<'static, ()>>> = const { Cell::new(Vec::new()) };
}

extern "C" fn lock_all() {
    let _ = HELD.try_with(|held| held.set(LOCKS.iter().map(|lock| acquire(lock)).collect()));
}

extern "C" fn unlock_all() {
    drop(HELD.try_with(Cell::take));
}
