//! The classic `Queue`.
//!
//! `dueq_queue_size` is never set. cbindgen turns it into the header's test of `DUEQ_QUEUE_SIZE`.

use super::{args, guard};
use crate::classic::Locked;
use std::ffi::{c_int, c_void};

/// cbindgen:ignore
const MAX_SIZE: usize = 10;

/// A ring of MAX_SIZE ints. `Queue q = {0};` or `q.head = q.tail = 0;` is all the set-up, and there
/// is nothing to free. Any number of one process's threads may call at once.
///
/// Between calls 0 <= head < MAX_SIZE and head <= tail <= head + MAX_SIZE. So head == tail means
/// empty, tail - head is the count and data[head] is the front. Other values make calls return -1.
#[repr(C)]
pub struct Queue {
    pub data: [c_int; MAX_SIZE],
    pub head: c_int,
    pub tail: c_int,
}

/// Adds `value` at the back. Returns 0, or -1 when the queue is full. Never waits for room.
#[cfg(not(dueq_queue_size))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enqueue(queue: *mut Queue, value: c_int) -> c_int {
    // SAFETY: a `Queue` has the layout for this size.
    unsafe { push(queue.cast(), MAX_SIZE as c_int, value) }
}

/// Moves the front item to `*value`. Returns 0, or -1 when the queue is empty, which leaves
/// `*value` alone. Never waits for an item.
#[cfg(not(dueq_queue_size))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dequeue(queue: *mut Queue, value: *mut c_int) -> c_int {
    // SAFETY: a `Queue` has the layout for this size.
    unsafe { pop(queue.cast(), MAX_SIZE as c_int, value) }
}

/// enqueue() for a Queue whose MAX_SIZE is `size`, with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_classic_enqueue(
    queue: *mut c_void,
    size: c_int,
    value: c_int,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { push(queue.cast(), size, value) }
}

/// dequeue() for a Queue whose MAX_SIZE is `size`, with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_classic_dequeue(
    queue: *mut c_void,
    size: c_int,
    value: *mut c_int,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { pop(queue.cast(), size, value) }
}

#[inline(always)]
unsafe fn push(queue: *mut c_int, size: c_int, value: c_int) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe { Locked::new(args::non_null(queue, "queue")?, size)?.enqueue(value) })
        .max(-1)
}

#[inline(always)]
unsafe fn pop(queue: *mut c_int, size: c_int, value: *mut c_int) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        let (queue, value) = (args::non_null(queue, "queue")?, args::non_null(value, "value")?);
        value.write(Locked::new(queue, size)?.dequeue()?);
        Ok(())
    })
    .max(-1)
}
