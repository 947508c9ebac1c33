//! Pauses, limits and schedules.

use super::args;
use super::queue::{DUEQ_MAX_BODY, dueq_queue, with};
use super::status::DUEQ_FOREVER;
use crate::RateLimit;
use crate::store::contract::check_size;
use std::ffi::{c_char, c_int, c_void};

/// Stops deliveries from the queue, on every host, for `duration_ms`, or with DUEQ_FOREVER until
/// dueq_queue_resume(). It replaces any earlier pause. Sends go on, and so do the deliveries that have
/// begun, such as those that a feed has prefetched. Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_pause(queue: *mut dueq_queue, duration_ms: i64) -> c_int {
    // A negative duration is more likely an end that has passed than a wish to pause for good.
    let duration =
        (duration_ms != DUEQ_FOREVER.into()).then(|| args::duration(duration_ms, "duration_ms"));
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.pause(duration.transpose()?)) }
}

/// Ends a pause. Returns DUEQ_OK, also if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_resume(queue: *mut dueq_queue) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.resume()) }
}

/// Allows all the queue's receivers together `count` deliveries in a window of `per_ms`. A window begins
/// with a delivery, so up to twice as many can fall on the two sides of its end. A `count` of 0 removes
/// the limit. Setting it again does not start a new window. Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_limit(
    queue: *mut dueq_queue,
    count: u32,
    per_ms: i64,
) -> c_int {
    let limit =
        (count > 0).then(|| args::duration(per_ms, "per_ms").map(|per| RateLimit { count, per }));
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.limit(limit.transpose()?)) }
}

/// Puts one message with this body on the queue for each time of `cron`, due at that time. `cron` has
/// five fields, or six with seconds first. `time_zone` is an IANA name, or NULL for this system's.
/// Every host may declare it at each start: that changes nothing unless the rule or the body differs.
/// The queue's receivers send the runs, so times that pass while nobody receives give one run.
/// A run has a key such as "dueq:NAME@2027-01-31T01:00:00Z". Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_schedule(
    queue: *mut dueq_queue,
    name: *const c_char,
    cron: *const c_char,
    time_zone: *const c_char,
    body: *const c_void,
    body_len: usize,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(queue, |queue| {
            check_size(body_len, DUEQ_MAX_BODY, "body_len")?;
            let (name, body) =
                (args::bytes(name, "name")?, args::array(body.cast(), body_len, "body")?);
            let cron = String::from_utf8_lossy(args::bytes(cron, "cron")?);
            queue.schedule(name, &cron, args::optional_text(time_zone).as_deref(), body)
        })
    }
}

/// Removes a schedule, and its runs that have not been delivered. Returns DUEQ_OK or DUEQ_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_unschedule(queue: *mut dueq_queue, name: *const c_char) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.unschedule(args::bytes(name, "name")?)) }
}
