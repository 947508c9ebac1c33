//! The ring buffer.

use super::{args, guard};
use crate::{Ring, Timeout};
use std::ffi::{c_int, c_void};

/// A flag for dueq_ring_new(): the caller promises one producer thread and one consumer thread.
pub const DUEQ_RING_SPSC: u32 = 1;

/// A bounded queue of fixed-size items, copied in and out, with one first-in first-out order
/// across all threads. Waiters spin briefly, then sleep. Even with timeout 0, a call may wait for
/// another thread's unfinished copy.
pub struct dueq_ring(Ring);

/// Makes a ring for exactly `capacity` items of `item_size` bytes; both must be at least 1.
/// Free it with dueq_ring_free(). Returns DUEQ_OK, DUEQ_TOO_LARGE or DUEQ_NO_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_new(
    capacity: usize,
    item_size: usize,
    flags: u32,
    ring: *mut *mut dueq_ring,
) -> c_int {
    // SAFETY: the header's contract, which includes the promise of DUEQ_RING_SPSC.
    unsafe {
        guard::create(ring, "ring", || match args::flags(flags, DUEQ_RING_SPSC, "flags")? {
            0 => Ring::new(capacity, item_size).map(dueq_ring),
            _ => Ring::new_spsc(capacity, item_size).map(dueq_ring),
        })
    }
}

/// Copies `*item` in, waiting up to `timeout_ms` for room.
/// Returns DUEQ_OK, DUEQ_FULL or DUEQ_CLOSED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_push(
    ring: *mut dueq_ring,
    item: *const c_void,
    timeout_ms: i64,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let ring = &args::handle(ring, "ring")?.0;
        ring.push(args::item(item, ring.item_size())?, Timeout::from_millis(timeout_ms))
    })
}

/// Moves the oldest item to `*item`, waiting up to `timeout_ms` for one.
/// Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED once the ring is closed and drained.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_pop(
    ring: *mut dueq_ring,
    item: *mut c_void,
    timeout_ms: i64,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let ring = &args::handle(ring, "ring")?.0;
        ring.pop(args::item_mut(item, ring.item_size())?, Timeout::from_millis(timeout_ms))
    })
}

/// Waits up to `timeout_ms` for room for one item, then copies in as many of the `count` items as
/// fit and sets `*pushed`. A `count` of 0 succeeds at once.
/// Returns DUEQ_OK, DUEQ_FULL or DUEQ_CLOSED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_push_many(
    ring: *mut dueq_ring,
    items: *const c_void,
    count: usize,
    timeout_ms: i64,
    pushed: *mut usize,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let ring = &args::handle(ring, "ring")?.0;
        let items = args::array(items.cast(), ring.item_size().times(count, "count")?, "items")?;
        let pushed = args::output(pushed, "pushed")?;
        pushed.write(ring.push_many(items, Timeout::from_millis(timeout_ms))?);
        Ok(())
    })
}

/// Waits up to `timeout_ms` for one item, then moves up to `max` to `items` and sets `*popped`.
/// A `max` of 0 succeeds at once.
/// Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED once the ring is closed and drained.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_pop_many(
    ring: *mut dueq_ring,
    items: *mut c_void,
    max: usize,
    timeout_ms: i64,
    popped: *mut usize,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let ring = &args::handle(ring, "ring")?.0;
        let items = args::array_mut(items.cast(), ring.item_size().times(max, "max")?, "items")?;
        let popped = args::output(popped, "popped")?;
        popped.write(ring.pop_many(items, Timeout::from_millis(timeout_ms))?);
        Ok(())
    })
}

/// Returns how many items the ring holds, or 0 for NULL. Other threads may change that at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_len(ring: *const dueq_ring) -> usize {
    // SAFETY: the header's contract.
    unsafe { ring.as_ref() }.map_or(0, |ring| ring.0.len())
}

/// Ends pushes and wakes every waiter. Pops drain what is left. Safe in a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_close(ring: *mut dueq_ring) {
    // SAFETY: the header's contract.
    if let Some(ring) = unsafe { ring.as_ref() } {
        ring.0.close();
    }
}

/// Frees the ring and any items in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ring_free(ring: *mut dueq_ring) {
    // SAFETY: the header's contract.
    unsafe { guard::free(ring) }
}
