//! The delay queue.

use super::{args, guard};
use crate::time::millis_rounded_up;
use crate::{DelayQueue, Drain, Ticket, Timeout};
use std::ffi::{c_int, c_void};
use std::sync::Arc;

/// A flag for dueq_delay_drain(): also remove items that are not yet due, as if cancelled.
pub const DUEQ_DRAIN_ALL: u32 = 1;

/// Holds fixed-size items in this process until they fall due, on the monotonic clock. They come
/// out by due time, then in order of insertion, and never early.
pub struct dueq_delay(pub(super) Arc<DelayQueue>);

/// Makes a delay queue for items of `item_size` bytes, at least 1. It grows as needed.
/// Free it with dueq_delay_free(). Returns DUEQ_OK or DUEQ_TOO_LARGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_new(item_size: usize, delay: *mut *mut dueq_delay) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        guard::create(delay, "delay", || Ok(dueq_delay(Arc::new(DelayQueue::new(item_size)?))))
    }
}

/// Copies `*item` in, to fall due in `delay_ms`. Unless `ticket` is NULL, it receives a number,
/// never 0, that names this item and no other. Returns DUEQ_OK, DUEQ_CLOSED or DUEQ_NO_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_add(
    delay: *mut dueq_delay,
    item: *const c_void,
    delay_ms: i64,
    ticket: *mut u64,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let delay = &args::handle(delay, "delay")?.0;
        let added = delay.add(args::item(item, delay.item_size())?, args::delay(delay_ms))?;
        args::give(ticket, added.0);
        Ok(())
    })
}

/// Moves the first item to `*item`, waiting up to `timeout_ms` for one to be due.
/// Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED if the queue is closed and nothing is due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_take(
    delay: *mut dueq_delay,
    item: *mut c_void,
    timeout_ms: i64,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let delay = &args::handle(delay, "delay")?.0;
        delay.take(args::item_mut(item, delay.item_size())?, Timeout::from_millis(timeout_ms))
    })
}

/// Removes an item and, unless `item` is NULL, copies it there. It needs no search.
/// Returns DUEQ_OK, or DUEQ_NOT_FOUND if the item was already taken or cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_cancel(
    delay: *mut dueq_delay,
    ticket: u64,
    item: *mut c_void,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let delay = &args::handle(delay, "delay")?.0;
        delay.cancel(Ticket(ticket), args::optional_item(item, delay.item_size()))
    })
}

/// Makes an item fall due `delay_ms` from now. Its ticket stays good.
/// Returns DUEQ_OK, DUEQ_NOT_FOUND or DUEQ_CLOSED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_reschedule(
    delay: *mut dueq_delay,
    ticket: u64,
    delay_ms: i64,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        args::handle(delay, "delay")?.0.reschedule(Ticket(ticket), args::delay(delay_ms))
    })
}

/// Copies the first item, due or not, and leaves it there. `*due_in_ms` is 0 if it is due.
/// Either output may be NULL. Returns DUEQ_OK or DUEQ_EMPTY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_peek(
    delay: *mut dueq_delay,
    item: *mut c_void,
    due_in_ms: *mut i64,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let delay = &args::handle(delay, "delay")?.0;
        let left = delay.peek(args::optional_item(item, delay.item_size()))?;
        args::give(due_in_ms, millis_rounded_up(left));
        Ok(())
    })
}

/// Moves up to `max` due items to `items`, in order and without waiting, and sets `*drained`,
/// which may be 0. `due_in_ms` is NULL, or has room for `max` values and receives the time that
/// each item had left. It works on a closed queue too. Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_drain(
    delay: *mut dueq_delay,
    items: *mut c_void,
    max: usize,
    flags: u32,
    due_in_ms: *mut i64,
    drained: *mut usize,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let delay = &args::handle(delay, "delay")?.0;
        let items = args::array_mut(items.cast(), delay.item_size().times(max, "max")?, "items")?;
        let which = match args::flags(flags, DUEQ_DRAIN_ALL, "flags")? {
            0 => Drain::Due,
            _ => Drain::All,
        };
        let drained = args::output(drained, "drained")?;
        drained.write(delay.drain(items, which, |index, left| {
            args::give_at(due_in_ms, index, millis_rounded_up(left));
        })?);
        Ok(())
    })
}

/// Gives a descriptor for an event loop to poll for reading. When it is ready, call
/// dueq_delay_take() with timeout 0 until DUEQ_EMPTY. The queue owns it: neither read nor close it.
/// After fork(), a child must ask for its own. Returns DUEQ_OK or DUEQ_NO_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_fd(delay: *mut dueq_delay, fd: *mut c_int) -> c_int {
    // SAFETY: the header's contract.
    guard::status_in_memory(|| unsafe {
        let (delay, fd) = (args::handle(delay, "delay")?, args::output(fd, "fd")?);
        fd.write(delay.0.descriptor()?);
        Ok(())
    })
}

/// Returns how many items the queue holds, due or not, or 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_len(delay: *const dueq_delay) -> usize {
    // SAFETY: the header's contract.
    unsafe { delay.as_ref() }.map_or(0, |delay| delay.0.len())
}

/// Ends adding and rescheduling, and wakes every waiter. Items stay, to be taken when due,
/// cancelled or drained. Safe in a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_close(delay: *mut dueq_delay) {
    // SAFETY: the header's contract.
    if let Some(delay) = unsafe { delay.as_ref() } {
        delay.0.close();
    }
}

/// Frees the queue and any items in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_free(delay: *mut dueq_delay) {
    // SAFETY: the header's contract.
    unsafe { guard::free(delay) }
}
