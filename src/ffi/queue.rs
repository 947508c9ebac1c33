//! The durable queue.

use super::growable::{self, Growable};
use super::message::{Delivery, dueq_message};
use super::store::dueq_store;
use super::{args, guard};
use crate::store::contract::check_size;
use crate::{Due, Queue, QueueOptions, RescheduleOptions, Result, Timeout};
use std::ffi::{c_char, c_int};
use std::mem::offset_of;
use std::ptr;

/// The most bytes in a body, and in all the bodies of a batch. Past this and the next five limits,
/// a call returns DUEQ_TOO_LARGE at once.
pub const DUEQ_MAX_BODY: usize = 8_388_608;
/// The most bytes in a key, and in the name of a group.
pub const DUEQ_MAX_KEY: usize = 255;
/// The most bytes in the name of a queue or a schedule.
pub const DUEQ_MAX_NAME: usize = 128;
/// The most bytes in the reason for a failure or a burial.
pub const DUEQ_MAX_REASON: usize = 4096;
/// The most messages in a batch.
pub const DUEQ_MAX_BATCH: usize = 256;
/// The most waits in a retry schedule.
pub const DUEQ_MAX_RETRY_WAITS: usize = 256;
/// A max_attempts with which no message dies unless it is buried.
pub const DUEQ_UNLIMITED: u32 = 0xFFFF_FFFF;
/// A flag for rescheduling: a message that is already due later stays as it is, with DUEQ_OK.
pub const DUEQ_ONLY_LATER: u32 = 1;
/// A flag for rescheduling: it also moves a message that is waiting to come again, as to send it
/// again now. That keeps its attempts and its due_unix_ms.
pub const DUEQ_EVEN_RETRYING: u32 = 2;

const _: () = assert!(
    DUEQ_MAX_BODY == crate::MAX_BODY
        && DUEQ_MAX_KEY == crate::MAX_KEY
        && DUEQ_MAX_NAME == crate::MAX_NAME
        && DUEQ_MAX_REASON == crate::MAX_REASON
        && DUEQ_MAX_BATCH == crate::MAX_BATCH
        && DUEQ_MAX_RETRY_WAITS == crate::MAX_RETRY_WAITS
        && DUEQ_UNLIMITED == QueueOptions::UNLIMITED
);

/// A handle on a queue, which is shared by all that open the same store and name. Delivery is
/// at least once and never early, by the store's clock. Names and keys compare byte for byte, and
/// may not be empty. A due time past the year 9999 is DUEQ_INVALID.
pub struct dueq_queue(pub(super) Queue);

/// How this handle receives. Other handles need not agree.
#[repr(C)]
pub struct dueq_queue_options {
    /// sizeof(dueq_queue_options).
    pub size: usize,
    /// How long a received message stays hidden from others. Default: 30000.
    pub lease_ms: i64,
    /// A message is dead once this many deliveries have failed or lapsed. Workers and feeds let no
    /// lapse kill a message until they have handled it alone. Default: 20.
    pub max_attempts: u32,
    /// The retry schedule of dueq_fail(), workers and feeds: the waits after a message's first, second
    /// and later attempts. The last one repeats. Default: a wait that doubles from 1 s to 1 h, with jitter.
    pub retry_ms: *const i64,
    pub retry_count: usize,
}

// SAFETY: it starts with its size, and its pointer may be NULL.
unsafe impl Growable for dueq_queue_options {
    const OFFSETS: &[usize] = &[
        offset_of!(Self, lease_ms),
        offset_of!(Self, max_attempts),
        offset_of!(Self, max_attempts) + 4,
        offset_of!(Self, retry_ms),
    ];
}

pub(super) unsafe fn with(
    queue: *mut dueq_queue,
    call: impl FnOnce(&Queue) -> Result<()>,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| call(&unsafe { args::handle(queue, "queue") }?.0))
}

pub(super) fn reschedule_options(flags: u32) -> Result<RescheduleOptions> {
    let flags = args::flags(flags, DUEQ_ONLY_LATER | DUEQ_EVEN_RETRYING, "flags")?;
    Ok(RescheduleOptions {
        only_later: flags & DUEQ_ONLY_LATER != 0,
        even_retrying: flags & DUEQ_EVEN_RETRYING != 0,
    })
}

unsafe fn reschedule(queue: *mut dueq_queue, key: *const c_char, due: Due, flags: u32) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(queue, |queue| {
            let options = reschedule_options(flags)?;
            queue.reschedule_with(args::bytes(key, "key")?, due, options)
        })
    }
}

/// Makes a handle, without reaching the store: a queue exists once it is sent to.
/// Free it with dueq_queue_free(). Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_open(
    store: *mut dueq_store,
    name: *const c_char,
    options: *const dueq_queue_options,
    queue: *mut *mut dueq_queue,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        guard::create(queue, "queue", || {
            let (store, name) = (args::handle(store, "store")?, args::bytes(name, "name")?);
            let (given, default) = (growable::options(options)?, QueueOptions::default());
            check_size(given.retry_count, DUEQ_MAX_RETRY_WAITS, "options->retry_count")?;
            let waits = args::array(given.retry_ms, given.retry_count, "options->retry_ms")?.iter();
            let waits = waits.map(|&wait| args::duration(wait, "one of options->retry_ms"));
            let options = QueueOptions {
                retry_waits: waits.collect::<Result<_>>()?,
                lease: args::duration_or(given.lease_ms, default.lease, "options->lease_ms")?,
                max_attempts: args::count_or(given.max_attempts, default.max_attempts),
            };
            Queue::open(&store.0, name, &options).map(dueq_queue)
        })
    }
}

/// Leases the visible message with the highest priority, and then the least (visible time, id), waiting
/// up to `timeout_ms` for one. The visible time is its due time, lease end or retry time. End the
/// delivery, for example with dueq_ack(), and then free it with dueq_message_free().
/// Returns DUEQ_OK, DUEQ_EMPTY or DUEQ_CLOSED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_receive(
    queue: *mut dueq_queue,
    timeout_ms: i64,
    message: *mut *mut dueq_message,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        args::give(message, ptr::null_mut());
        with(queue, |queue| {
            let message = args::output(message, "message")?;
            message.write(Delivery::into_raw(queue.receive(Timeout::from_millis(timeout_ms))?));
            Ok(())
        })
    }
}

/// Waits up to `timeout_ms` for one message, then leases up to `max` in order and sets `*received`.
/// It stops early once their bodies reach DUEQ_MAX_BODY together. Free each one.
/// Returns DUEQ_OK, DUEQ_EMPTY or DUEQ_CLOSED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_receive_many(
    queue: *mut dueq_queue,
    timeout_ms: i64,
    messages: *mut *mut dueq_message,
    max: usize,
    received: *mut usize,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(queue, |queue| {
            args::give_handles((messages, "messages"), max, (received, "received"), || {
                let batch = queue.receive_many(max, Timeout::from_millis(timeout_ms))?;
                Ok(batch.into_iter().map(Delivery::into_raw))
            })
        })
    }
}

/// Withdraws a message. Against a receive, exactly one wins. Returns
///   DUEQ_OK:        it is removed, and was never leased;
///   DUEQ_TOO_LATE:  it has been leased, and nothing changed;
///   DUEQ_NOT_FOUND: it was never sent, or is already cancelled or acknowledged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_cancel(queue: *mut dueq_queue, key: *const c_char) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.cancel(args::bytes(key, "key")?)) }
}

/// Removes a message whatever its state. Returns DUEQ_OK or DUEQ_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delete(queue: *mut dueq_queue, key: *const c_char) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.delete(args::bytes(key, "key")?)) }
}

/// Makes a message fall due `delay_ms` from now. `flags` may hold DUEQ_ONLY_LATER and DUEQ_EVEN_RETRYING.
/// Returns DUEQ_OK, DUEQ_TOO_LATE or DUEQ_NOT_FOUND, as dueq_cancel() does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_reschedule(
    queue: *mut dueq_queue,
    key: *const c_char,
    delay_ms: i64,
    flags: u32,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { reschedule(queue, key, Due::In(args::delay(delay_ms)), flags) }
}

/// As dueq_reschedule(), to a Unix time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_reschedule_at(
    queue: *mut dueq_queue,
    key: *const c_char,
    unix_ms: i64,
    flags: u32,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { reschedule(queue, key, Due::At(unix_ms), flags) }
}

/// Makes sends and receives through this handle return DUEQ_CLOSED, and wakes those that wait.
/// Its other calls, its deliveries and other handles go on working. Safe in a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_close(queue: *mut dueq_queue) {
    // SAFETY: the header's contract.
    if let Some(queue) = unsafe { queue.as_ref() } {
        queue.0.close();
    }
}

/// Frees the handle. The messages stay in the store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_free(queue: *mut dueq_queue) {
    // SAFETY: the header's contract.
    unsafe { guard::free(queue) }
}
