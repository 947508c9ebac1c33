//! Sending.

use super::args;
use super::growable::{self, Growable};
use super::queue::{DUEQ_MAX_BATCH, DUEQ_MAX_BODY, dueq_queue, with};
use crate::store::contract::check_size;
use crate::{Due, Outgoing, Result, SendOptions};
use std::ffi::{c_char, c_int, c_void};
use std::mem::offset_of;
use std::ptr;

/// Priorities go from minus this to this.
pub const DUEQ_MAX_PRIORITY: i32 = 3;
/// A flag for sending: a stored message with the same key gets the new body and due time, and keeps
/// its id, group and priority. If it was ever leased, its status is DUEQ_TOO_LATE. It needs a key.
pub const DUEQ_REPLACE: u32 = 1;

const _: () = assert!(DUEQ_MAX_PRIORITY == crate::MAX_PRIORITY);

/// One message for dueq_send_many(), dueq_send_with() or dueq_async_send().
#[repr(C)]
pub struct dueq_outgoing {
    pub body: *const c_void,
    pub body_len: usize,
    /// May be NULL.
    pub key: *const c_char,
    pub delay_ms: i64,
    /// Unless 0, the due time, in place of delay_ms.
    pub unix_ms: i64,
}

/// They hold for every message of the call.
#[repr(C)]
pub struct dueq_send_options {
    /// sizeof(dueq_send_options).
    pub size: usize,
    /// Up to DUEQ_MAX_KEY bytes. The messages of one group are delivered one at a time, in the order in
    /// which their sends committed. Each waits until the one before is acknowledged, cancelled or
    /// removed, so one that is delayed, retrying or dead holds its group. Default: none.
    pub group: *const c_char,
    /// Of the visible messages, those of higher priority are delivered first. Default: 0.
    pub priority: i32,
    /// 0 or DUEQ_REPLACE.
    pub flags: u32,
}

// SAFETY: it starts with its size, and its pointer may be NULL.
unsafe impl Growable for dueq_send_options {
    const OFFSETS: &[usize] =
        &[offset_of!(Self, group), offset_of!(Self, priority), offset_of!(Self, flags)];
}

unsafe fn outgoing<'a>(
    body: *const c_void,
    body_len: usize,
    key: *const c_char,
    due: Due,
) -> Result<Outgoing<'a>> {
    check_size(body_len, DUEQ_MAX_BODY, "body_len")?;
    // SAFETY: the header's contract.
    unsafe {
        Ok(Outgoing {
            body: args::array(body.cast(), body_len, "body")?,
            key: args::optional_bytes(key),
            due,
        })
    }
}

pub(super) unsafe fn read_outgoing(message: &dueq_outgoing) -> Result<Outgoing<'_>> {
    let due = match message.unix_ms {
        0 => Due::In(args::delay(message.delay_ms)),
        time => Due::At(time),
    };
    // SAFETY: the header's contract.
    unsafe { outgoing(message.body, message.body_len, message.key, due) }
}

pub(super) unsafe fn read_send_options<'a>(
    options: *const dueq_send_options,
) -> Result<SendOptions<'a>> {
    // SAFETY: the header's contract.
    unsafe {
        let dueq_send_options { group, priority, flags, .. } = growable::options(options)?;
        let replace = args::flags(flags, DUEQ_REPLACE, "options->flags")? != 0;
        Ok(SendOptions { group: args::optional_bytes(group), priority, replace })
    }
}

unsafe fn send(
    queue: *mut dueq_queue,
    body: *const c_void,
    body_len: usize,
    key: *const c_char,
    due: Due,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(queue, |queue| {
            let Outgoing { body, key, due } = outgoing(body, body_len, key, due)?;
            queue.send(body, key, due)
        })
    }
}

/// Stores a message that falls due in `delay_ms`. `key` may be NULL, and so may an empty `body`.
/// Returns DUEQ_OK once the store has synced it to disk, DUEQ_DUPLICATE if a stored message has
/// this key, or DUEQ_CLOSED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_send(
    queue: *mut dueq_queue,
    body: *const c_void,
    body_len: usize,
    key: *const c_char,
    delay_ms: i64,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { send(queue, body, body_len, key, Due::In(args::delay(delay_ms))) }
}

/// As dueq_send(), for a message that falls due at a Unix time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_send_at(
    queue: *mut dueq_queue,
    body: *const c_void,
    body_len: usize,
    key: *const c_char,
    unix_ms: i64,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { send(queue, body, body_len, key, Due::At(unix_ms)) }
}

/// Stores up to DUEQ_MAX_BATCH messages in one commit, in order. Returns DUEQ_OK, DUEQ_CLOSED, or
/// DUEQ_DUPLICATE if that is the status of any, in which case the others are still stored.
/// With DUEQ_OK or DUEQ_DUPLICATE, `results` receives the status of each, unless it is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_send_many(
    queue: *mut dueq_queue,
    messages: *const dueq_outgoing,
    count: usize,
    results: *mut c_int,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { dueq_send_with(queue, messages, count, ptr::null(), results) }
}

/// As dueq_send_many(), with a group, a priority or DUEQ_REPLACE. With that flag it gives
/// DUEQ_TOO_LATE in place of DUEQ_DUPLICATE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_send_with(
    queue: *mut dueq_queue,
    messages: *const dueq_outgoing,
    count: usize,
    options: *const dueq_send_options,
    results: *mut c_int,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(queue, |queue| {
            check_size(count, DUEQ_MAX_BATCH, "count")?;
            let options = read_send_options(options)?;
            let messages = args::array(messages, count, "messages")?
                .iter()
                .map(|message| read_outgoing(message));
            args::give_results(
                results,
                queue.send_with(&messages.collect::<Result<Vec<_>>>()?, &options)?,
            )
        })
    }
}
