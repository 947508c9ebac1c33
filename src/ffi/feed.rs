//! Feeds, for event loops.

use super::message::{Delivery, dueq_message};
use super::queue::dueq_queue;
use super::workers::outcome_of;
use super::{args, guard};
use crate::{Feed, Outcome, Timeout};
use std::ffi::{c_char, c_int};
use std::ptr;

/// A durable queue for an event loop. Threads of its own receive and end deliveries, and extend the
/// lease of each until it is ended or freed. Only dueq_feed_stop() and dueq_feed_free() block.
/// It receives nothing while 1024 endings, or those of 64 MiB of bodies, have not reached the store.
/// In a child that inherited it, calls return DUEQ_FORKED.
///
/// A message whose lease had lapsed may have caused a crash, so it is given out alone. It waits
/// until your other deliveries are ended or freed, and the next waits for it. Neither waits for a
/// delivery that you have had for longer than a lease. Only such a lone delivery can die by a lapse.
pub struct dueq_feed(Feed);

/// Starts receiving, at most `prefetch` messages ahead of you: up to DUEQ_MAX_BATCH, and 1 for 0.
/// Free it with dueq_feed_free(). Returns DUEQ_OK or DUEQ_NO_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_feed_new(
    queue: *mut dueq_queue,
    prefetch: usize,
    feed: *mut *mut dueq_feed,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        guard::create(feed, "feed", || {
            Feed::new(&args::handle(queue, "queue")?.0, prefetch).map(dueq_feed)
        })
    }
}

/// Gives a descriptor to poll for reading. When it is ready, call dueq_feed_next() until
/// DUEQ_EMPTY. The feed owns it: neither read nor close it. Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_feed_fd(feed: *mut dueq_feed, fd: *mut c_int) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        let (feed, fd) = (args::handle(feed, "feed")?, args::output(fd, "fd")?);
        fd.write(feed.0.descriptor()?);
        Ok(())
    })
}

/// Takes a message that has arrived. Free it with dueq_message_free(). Returns DUEQ_OK, DUEQ_EMPTY,
/// or DUEQ_CLOSED after its queue is closed. It also returns, once, the failure that began an
/// outage: log that and carry on, since the feed keeps trying.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_feed_next(
    feed: *mut dueq_feed,
    message: *mut *mut dueq_message,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        args::give(message, ptr::null_mut());
        let (feed, message) = (args::handle(feed, "feed")?, args::output(message, "message")?);
        message.write(Delivery::into_raw(feed.0.next()?));
        Ok(())
    })
}

/// Ends a delivery in the background, with DUEQ_DONE, DUEQ_RETRY or DUEQ_BURY. `reason` is kept
/// unless it is done, and may be NULL. You may free the message at once. If the process dies first, the
/// message comes again. Only a delivery's first ending counts. Returns DUEQ_OK; DUEQ_CLOSED once the feed
/// has stopped; or DUEQ_FULL for a message from dueq_receive(), while the feed has too many endings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_feed_end(
    feed: *mut dueq_feed,
    message: *mut dueq_message,
    outcome: c_int,
    reason: *const c_char,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        end(feed, message, outcome_of(outcome, args::optional_bytes(reason).unwrap_or_default()))
    }
}

/// As dueq_feed_end(), to hand the message back as dueq_defer() does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_feed_defer(
    feed: *mut dueq_feed,
    message: *mut dueq_message,
    delay_ms: i64,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { end(feed, message, Outcome::Defer(args::delay(delay_ms))) }
}

unsafe fn end(feed: *mut dueq_feed, message: *mut dueq_message, outcome: Outcome) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        let feed = args::handle(feed, "feed")?;
        feed.0.end(&args::handle(message.cast::<Delivery>(), "message")?.message, outcome)
    })
}

/// Stops receiving, hands back what you have not taken, and waits up to `timeout_ms` until every
/// ending has reached the store. Returns DUEQ_OK, DUEQ_BUSY if that goes on, or the failure of an
/// ending that was given up, whose message may come again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_feed_stop(feed: *mut dueq_feed, timeout_ms: i64) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        args::handle(feed, "feed")?.0.stop(Timeout::from_millis(timeout_ms))
    })
}

/// Stops the feed, waiting for as long as that takes, and frees it and its descriptor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_feed_free(feed: *mut dueq_feed) {
    // SAFETY: the header's contract.
    unsafe { guard::free(feed) }
}
