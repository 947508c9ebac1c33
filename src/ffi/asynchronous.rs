//! Asynchronous calls, for event loops.

use super::args::terminated;
use super::growable::{self, Growable};
use super::orders::{DUEQ_ORDER_ID_SIZE, dueq_orders};
use super::queue::{dueq_queue, reschedule_options};
use super::send::{dueq_outgoing, dueq_send_options, read_outgoing, read_send_options};
use super::sequence::{DUEQ_SEQUENCE_KEY_SIZE, dueq_sequence};
use super::status::DUEQ_OK;
use super::store::dueq_store;
use super::{args, guard};
use crate::{Answer, Async, Completion, Due, Result, Timeout};
use std::ffi::{c_char, c_int, c_void};
use std::mem::offset_of;
use std::ptr;

/// cbindgen:ignore
const DEFAULT_PENDING: usize = 1024;

/// Makes calls on one store in the background. Submitting one copies its arguments and returns at
/// once, whatever the store is doing. It returns
///   DUEQ_OK:     the call is accepted, and gets exactly one completion;
///   DUEQ_FULL:   `max_pending` completions are yet to be taken, or 64 MiB of bodies to be sent;
///   DUEQ_CLOSED: after dueq_async_stop(), or for a send through a queue that is closed;
/// or a failure, as for a bad argument or a handle of another store. Only DUEQ_OK leads to a completion.
///
/// Calls on one queue take effect in the order of submission, and share commits. Their completions
/// come in that order, as do those of one orders or sequence handle. Only a call that completes with
/// DUEQ_IN_DOUBT may take effect after later ones. A call may be lost if the process ends before its
/// completion. In a child that inherited it, calls return DUEQ_FORKED.
pub struct dueq_async(Async);

/// What came of one asynchronous call. The strings are empty, and `number` is 0, unless the call gave them.
#[repr(C)]
pub struct dueq_completion {
    /// Set this to sizeof(dueq_completion).
    pub size: usize,
    /// As it was submitted.
    pub tag: *mut c_void,
    /// What the blocking call would have returned.
    pub status: c_int,
    pub order_id: [c_char; DUEQ_ORDER_ID_SIZE],
    /// A sequence's number, and the key that it belongs to.
    pub number: u64,
    pub key: [c_char; DUEQ_SEQUENCE_KEY_SIZE],
}

// SAFETY: it starts with its size, and its pointer may be NULL.
unsafe impl Growable for dueq_completion {
    const OFFSETS: &[usize] = &[offset_of!(Self, number)];
}

impl From<Completion> for dueq_completion {
    fn from(Completion { tag, result }: Completion) -> Self {
        let mut completion = Self {
            size: size_of::<Self>(),
            tag: ptr::with_exposed_provenance_mut(tag),
            status: DUEQ_OK,
            order_id: terminated(b""),
            number: 0,
            key: terminated(b""),
        };
        match result {
            Ok(Answer::Done) => {}
            Ok(Answer::Order(id)) => completion.order_id = terminated(id.as_bytes()),
            Ok(Answer::Number(next)) => {
                (completion.number, completion.key) = (next.number, terminated(next.key.as_bytes()))
            }
            Err(error) => completion.status = guard::report(error),
        }
        completion
    }
}

unsafe fn with(calls: *mut dueq_async, body: impl FnOnce(&Async) -> Result<()>) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| body(&unsafe { args::handle(calls, "async") }?.0))
}

/// Starts its threads. `max_pending` is at most 1048576, and 1024 for 0. Free it with
/// dueq_async_free(). Returns DUEQ_OK or DUEQ_NO_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_new(
    store: *mut dueq_store,
    max_pending: usize,
    r#async: *mut *mut dueq_async,
) -> c_int {
    let max_pending = if max_pending == 0 { DEFAULT_PENDING } else { max_pending };
    // SAFETY: the header's contract.
    unsafe {
        guard::create(r#async, "async", || {
            Async::new(&args::handle(store, "store")?.0, max_pending).map(dueq_async)
        })
    }
}

/// Submits dueq_send_with(), for one message. A delay counts from when the store makes the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_send(
    r#async: *mut dueq_async,
    queue: *mut dueq_queue,
    message: *const dueq_outgoing,
    options: *const dueq_send_options,
    tag: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(r#async, |calls| {
            let (queue, message) =
                (args::handle(queue, "queue")?, args::handle(message, "message")?);
            calls.send(
                &queue.0,
                &read_outgoing(message)?,
                &read_send_options(options)?,
                tag.expose_provenance(),
            )
        })
    }
}

/// Submits dueq_cancel().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_cancel(
    r#async: *mut dueq_async,
    queue: *mut dueq_queue,
    key: *const c_char,
    tag: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(r#async, |calls| {
            calls.cancel(
                &args::handle(queue, "queue")?.0,
                args::bytes(key, "key")?,
                tag.expose_provenance(),
            )
        })
    }
}

unsafe fn reschedule(
    calls: *mut dueq_async,
    queue: *mut dueq_queue,
    key: *const c_char,
    due: Due,
    flags: u32,
    tag: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(calls, |calls| {
            let (queue, key) = (args::handle(queue, "queue")?, args::bytes(key, "key")?);
            calls.reschedule(
                &queue.0,
                key,
                due,
                reschedule_options(flags)?,
                tag.expose_provenance(),
            )
        })
    }
}

/// Submits dueq_reschedule().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_reschedule(
    r#async: *mut dueq_async,
    queue: *mut dueq_queue,
    key: *const c_char,
    delay_ms: i64,
    flags: u32,
    tag: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { reschedule(r#async, queue, key, Due::In(args::delay(delay_ms)), flags, tag) }
}

/// Submits dueq_reschedule_at().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_reschedule_at(
    r#async: *mut dueq_async,
    queue: *mut dueq_queue,
    key: *const c_char,
    unix_ms: i64,
    flags: u32,
    tag: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { reschedule(r#async, queue, key, Due::At(unix_ms), flags, tag) }
}

/// Submits dueq_orders_next(). Its completion has the `order_id`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_order(
    r#async: *mut dueq_async,
    orders: *mut dueq_orders,
    business: *const c_char,
    city: *const c_char,
    channel: *const c_char,
    tag: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(r#async, |calls| {
            let orders = args::handle(orders, "orders")?;
            let (business, city) = (args::bytes(business, "business")?, args::bytes(city, "city")?);
            calls.order(
                &orders.0,
                [business, city, args::bytes(channel, "channel")?],
                tag.expose_provenance(),
            )
        })
    }
}

/// Submits dueq_sequence_next(). Its completion has the `number` and the `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_sequence(
    r#async: *mut dueq_async,
    sequence: *mut dueq_sequence,
    tag: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(r#async, |calls| {
            calls.sequence(&args::handle(sequence, "sequence")?.0, tag.expose_provenance())
        })
    }
}

/// Gives a descriptor to poll for reading. When it is ready, call dueq_async_next() until
/// DUEQ_EMPTY. It belongs to `async`: neither read nor close it. Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_fd(r#async: *mut dueq_async, fd: *mut c_int) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(r#async, |calls| {
            args::output(fd, "fd")?.write(calls.descriptor()?);
            Ok(())
        })
    }
}

/// Takes a completion, waiting up to `timeout_ms` for one. If its status is a failure,
/// dueq_last_error() then has the text. Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED once it has
/// been stopped and every completion is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_next(
    r#async: *mut dueq_async,
    timeout_ms: i64,
    completion: *mut dueq_completion,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(r#async, |calls| {
            let take = || calls.next(Timeout::from_millis(timeout_ms)).map(dueq_completion::from);
            growable::fill(completion, "completion", take)
        })
    }
}

/// Accepts no more calls, and waits up to `timeout_ms` until those that it has accepted have their
/// completions, which you may still take. Returns DUEQ_OK, or DUEQ_BUSY if some calls go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_stop(r#async: *mut dueq_async, timeout_ms: i64) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(r#async, |calls| calls.stop(Timeout::from_millis(timeout_ms))) }
}

/// Stops it, waiting for as long as that takes, and frees it and its descriptor. It drops no call.
/// Returns DUEQ_OK if every completion that you did not take had that status. Otherwise it returns the
/// first failure among them, with their count in dueq_last_error(), or else the first other status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_async_free(r#async: *mut dueq_async) -> c_int {
    guard::status(|| match r#async.is_null() {
        true => Ok(()),
        // SAFETY: it came from `guard::create`, and the caller has made its last use of it.
        false => unsafe { Box::from_raw(r#async) }.0.finish(),
    })
}
