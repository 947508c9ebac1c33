//! Deliveries.

use super::{args, guard};
use crate::store::contract::check_size;
use crate::{Due, MAX_BATCH, Message, Result};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

/// One delivery of a message: allocated by the library, and read-only. Its pointers last until
/// dueq_message_free().
///
/// A delivery stays good, even past its lease and after dueq_queue_close(), until it is ended or
/// another receive takes the message. From then on calls through it return DUEQ_LEASE_LOST and
/// change nothing. Otherwise they return DUEQ_OK, or DUEQ_FORKED in a child that inherited it.
#[repr(C)]
pub struct dueq_message {
    /// Never reused within its queue.
    pub id: u64,
    /// Followed by a zero byte that body_len does not count.
    pub body: *const c_void,
    pub body_len: usize,
    /// NULL if it has none.
    pub key: *const c_char,
    pub due_unix_ms: i64,
    /// 1 on the first delivery. In workers and feeds it can be one above max_attempts after a crash.
    pub attempt: u32,
    /// With `id`, it names this delivery to the public procedures of a SQL server.
    pub receipt: u64,
    /// The name of its queue.
    pub queue: *const c_char,
    /// NULL if it has none.
    pub group: *const c_char,
    /// Why its last attempt failed: the reason given to dueq_fail(), or that the lease lapsed. May be NULL.
    pub reason: *const c_char,
    pub priority: i32,
}

/// What a `dueq_message` pointer really points to.
/// cbindgen:ignore
#[repr(C)]
pub(super) struct Delivery {
    view: dueq_message,
    pub message: Message,
}

impl Delivery {
    pub fn new(message: Message) -> Self {
        let view = dueq_message {
            id: message.id(),
            body: message.body().as_ptr().cast(),
            body_len: message.body().len(),
            key: message.key().map_or(ptr::null(), CStr::as_ptr),
            due_unix_ms: message.due_unix_ms(),
            attempt: message.attempt(),
            receipt: message.receipt(),
            queue: message.queue_name().as_ptr(),
            group: message.group().map_or(ptr::null(), CStr::as_ptr),
            reason: message.reason().map_or(ptr::null(), CStr::as_ptr),
            priority: message.priority(),
        };
        Self { view, message }
    }

    pub fn into_raw(message: Message) -> *mut dueq_message {
        Box::into_raw(Box::new(Self::new(message))).cast()
    }
}

pub(super) unsafe fn with(
    message: *mut dueq_message,
    call: impl FnOnce(&Message) -> Result<()>,
) -> c_int {
    // SAFETY: the header's contract: it came from `Delivery::into_raw`.
    guard::status(|| call(&unsafe { args::handle(message.cast::<Delivery>(), "message") }?.message))
}

/// Ends the delivery as done: removes the message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ack(message: *mut dueq_message) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(message, Message::ack) }
}

/// Acknowledges up to DUEQ_MAX_BATCH messages of one queue in one commit. Returns DUEQ_OK, or
/// DUEQ_LEASE_LOST if that is the status of any, in which case the others are still acknowledged.
/// With either, `results` receives the status of each, unless it is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_ack_many(
    messages: *const *mut dueq_message,
    count: usize,
    results: *mut c_int,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        check_size(count, MAX_BATCH, "count")?;
        let messages = args::array(messages, count, "messages")?.iter().map(|message| {
            Ok(&args::handle(message.cast::<Delivery>(), "one of messages")?.message)
        });
        args::give_results(results, Message::ack_many(&messages.collect::<Result<Vec<_>>>()?)?)
    })
}

/// Ends the delivery as failed: the message comes again in `delay_ms`, or is dead if this was its
/// last attempt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_retry(message: *mut dueq_message, delay_ms: i64) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(message, |message| message.retry(args::delay(delay_ms))) }
}

/// As dueq_retry(), with the wait that the handle's retry schedule has for this attempt. `reason` may be
/// NULL, or up to DUEQ_MAX_REASON bytes that the next delivery and lists show.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_fail(message: *mut dueq_message, reason: *const c_char) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(message, |message| message.fail(args::optional_bytes(reason).unwrap_or_default()))
    }
}

/// Ends the delivery by handing the message back, to come again in `delay_ms`. The attempt is not counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_defer(message: *mut dueq_message, delay_ms: i64) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(message, |message| message.defer(args::delay(delay_ms))) }
}

/// Ends the delivery by handing the message back now. The attempt is not counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_release(message: *mut dueq_message) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(message, Message::release) }
}

/// Acknowledges the message and, in the same step, sends its key and body again, due at
/// `unix_ms`. The new message has a new id and no attempts, and can be cancelled. It has the same
/// priority, and goes to the end of the same group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_repeat_at(message: *mut dueq_message, unix_ms: i64) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(message, |message| message.repeat(Due::At(unix_ms))) }
}

/// Ends the delivery by making the message dead. `reason` may be NULL, or up to DUEQ_MAX_REASON
/// bytes to keep with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_bury(message: *mut dueq_message, reason: *const c_char) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(message, |message| message.bury(args::optional_bytes(reason).unwrap_or_default()))
    }
}

/// Makes the lease end `lease_ms` from now. The delivery goes on. No lease lasts for ever, so a
/// negative `lease_ms` is DUEQ_INVALID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_extend(message: *mut dueq_message, lease_ms: i64) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(message, |message| message.extend(args::duration(lease_ms, "lease_ms")?)) }
}

/// Frees the memory, and does not reach the store. If the delivery was not ended, the message comes
/// again when its lease lapses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_message_free(message: *mut dueq_message) {
    // SAFETY: the header's contract.
    unsafe { guard::free(message.cast::<Delivery>()) }
}
