//! The classic `Queue`. Its header wraps these two calls in `enqueue` and `dequeue`.

use super::{args, guard};
use crate::classic::Locked;
use std::ffi::{c_int, c_void};

/// enqueue() for a Queue whose MAX_SIZE is `size`, with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_classic_enqueue(
    queue: *mut c_void,
    size: c_int,
    value: c_int,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        Locked::new(args::non_null(queue.cast(), "queue")?, size)?.enqueue(value)
    })
    .max(-1)
}

/// dequeue() for a Queue whose MAX_SIZE is `size`, with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_classic_dequeue(
    queue: *mut c_void,
    size: c_int,
    value: *mut c_int,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let queue = args::non_null(queue.cast(), "queue")?;
        let value = args::non_null(value, "value")?;
        value.write(Locked::new(queue, size)?.dequeue()?);
        Ok(())
    })
    .max(-1)
}
