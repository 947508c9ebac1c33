//! Workers.

use super::delay::dueq_delay;
use super::growable::{self, Growable};
use super::message::{Delivery, dueq_message};
use super::queue::dueq_queue;
use super::status::{DUEQ_OK, status_of};
use super::{args, guard};
use crate::store::contract::check_size;
use crate::{
    MAX_QUEUES, MAX_REASON, Message, Outcome, Queue, Result, Timeout, Workers, WorkersOptions,
};
use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::offset_of;
use std::sync::Arc;

/// An outcome: acknowledge the message.
pub const DUEQ_DONE: c_int = 0;
/// An outcome: it failed, as by dueq_fail(). Any value but the other two means this as well.
#[expect(dead_code, reason = "it is there for the header")]
pub const DUEQ_RETRY: c_int = 1;
/// An outcome: make it dead.
pub const DUEQ_BURY: c_int = 2;

/// Threads that run your callback on whatever falls due, until they are stopped or their queue is
/// closed. They block asynchronous signals, but not their own faults. A callback must return: it
/// may not exit its thread or jump out. In a child that inherited them, calls return DUEQ_FORKED.
pub struct dueq_workers(Workers);

/// Handles a message, and returns an outcome. It may write a string to `reason`, which is kept
/// unless the message is done. If it ends the delivery itself, as by dueq_defer() or dueq_repeat_at(),
/// the outcome is ignored. It must neither free nor keep `message`.
pub type dueq_message_fn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        message: *mut dueq_message,
        reason: *mut c_char,
        reason_size: usize,
    ) -> c_int,
>;

/// Handles an item, which lasts until it returns.
pub type dueq_item_fn = Option<unsafe extern "C" fn(context: *mut c_void, item: *mut c_void)>;

/// Hears of the failure that begins an outage, of DUEQ_OK when it ends, of DUEQ_LEASE_LOST for a
/// message that may be handled twice, of DUEQ_OVERRAN, and of DUEQ_DIED for each message that these
/// workers make dead. Nothing hears of one that dies with its process. It runs on the workers' threads,
/// or on the one that extends all the leases of their store, so it should return soon.
pub type dueq_log_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, status: c_int, text: *const c_char)>;

#[repr(C)]
pub struct dueq_workers_options {
    /// sizeof(dueq_workers_options).
    pub size: usize,
    /// At most 1024. Default: 1.
    pub threads: u32,
    /// Default: none.
    pub log: dueq_log_fn,
    /// Once a callback on a durable queue has run this long, its lease is no longer extended and the log
    /// hears DUEQ_OVERRAN. The callback goes on, and its message comes again when the lease lapses.
    /// It fails unseen while two callbacks hang on it, or one and no other thread is free. Default: no cap.
    pub max_run_ms: i64,
}

// SAFETY: it starts with its size, and its pointer may be NULL.
unsafe impl Growable for dueq_workers_options {
    const OFFSETS: &[usize] = &[
        offset_of!(Self, threads),
        offset_of!(Self, threads) + 4,
        offset_of!(Self, log),
        offset_of!(Self, max_run_ms),
    ];
}

/// cbindgen:ignore
#[derive(Clone, Copy)]
struct Context(*mut c_void);

// SAFETY: the header says that callbacks get it on other threads.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

impl Context {
    fn get(self) -> *mut c_void {
        self.0
    }
}

pub(super) fn outcome_of(outcome: c_int, reason: &[u8]) -> Outcome {
    match outcome {
        DUEQ_DONE => Outcome::Done,
        DUEQ_BURY => Outcome::Bury(reason.to_vec()),
        _ => Outcome::Retry(reason.to_vec()),
    }
}

/// Starts threads that run `callback` on each message of a durable queue, extend its lease
/// meanwhile, and end its delivery by the outcome. They keep trying through a store's outage. With
/// several threads, a message whose lease had lapsed is handled alone, as in a dueq_feed.
/// Free them with dueq_workers_free(). Returns DUEQ_OK, or DUEQ_NO_MEMORY with no callback run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_work(
    queue: *mut dueq_queue,
    callback: dueq_message_fn,
    context: *mut c_void,
    options: *const dueq_workers_options,
    workers: *mut *mut dueq_workers,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        let queues = || Ok(vec![args::handle(queue, "queue")?.0.clone()]);
        work(queues, callback, Context(context), options, workers)
    }
}

/// As dueq_queue_work(), for up to 65536 different queues of one store, with one set of threads.
/// The queues that have messages take turns, one message each. `message->queue` names the queue.
/// A queue that is closed drops out, and the workers end with the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queues_work(
    queues: *const *mut dueq_queue,
    count: usize,
    callback: dueq_message_fn,
    context: *mut c_void,
    options: *const dueq_workers_options,
    workers: *mut *mut dueq_workers,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        let queues = || {
            check_size(count, MAX_QUEUES, "count")?;
            let given = args::array(queues, count, "queues")?.iter();
            given.map(|&queue| Ok(args::handle(queue, "one of queues")?.0.clone())).collect()
        };
        work(queues, callback, Context(context), options, workers)
    }
}

unsafe fn work(
    queues: impl FnOnce() -> Result<Vec<Queue>>,
    callback: dueq_message_fn,
    context: Context,
    options: *const dueq_workers_options,
    workers: *mut *mut dueq_workers,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        guard::create(workers, "workers", || {
            let (queues, callback) = (queues()?, args::given(callback, "callback")?);
            let dueq_workers_options { threads, log, max_run_ms, .. } = growable::options(options)?;
            let options = WorkersOptions {
                threads: threads.max(1) as usize,
                max_run: (max_run_ms > 0).then(|| args::delay(max_run_ms)),
            };
            let handler = move |message: &Message| {
                let (mut delivery, mut reason) =
                    (Delivery::new(message.clone()), [0u8; MAX_REASON + 1]);
                let outcome = callback(
                    context.get(),
                    (&raw mut delivery).cast(),
                    reason.as_mut_ptr().cast(),
                    reason.len(),
                );
                outcome_of(outcome, &reason)
            };
            let log = move |event: Result<()>| {
                let (status, text) = match event {
                    Ok(()) => (DUEQ_OK, "the store works again".into()),
                    Err(error) => (status_of(&error), error.to_string()),
                };
                log.inspect(|log| {
                    log(context.get(), status, CString::new(text).unwrap_or_default().as_ptr())
                });
            };
            Workers::on_queues(&queues, options, Arc::new(log), handler).map(dueq_workers)
        })
    }
}

/// Starts threads that run `callback` on each item of a delay queue as it falls due.
/// Free them with dueq_workers_free(). Returns DUEQ_OK, or DUEQ_NO_MEMORY with no callback run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_delay_work(
    delay: *mut dueq_delay,
    callback: dueq_item_fn,
    context: *mut c_void,
    options: *const dueq_workers_options,
    workers: *mut *mut dueq_workers,
) -> c_int {
    let context = Context(context);
    // SAFETY: the header's contract.
    unsafe {
        guard::create(workers, "workers", || {
            let (delay, callback) =
                (args::handle(delay, "delay")?, args::given(callback, "callback")?);
            let threads = growable::options(options)?.threads.max(1) as usize;
            let handler = move |item: &mut [u8]| callback(context.get(), item.as_mut_ptr().cast());
            Workers::on_delay(&delay.0, threads, handler).map(dueq_workers)
        })
    }
}

/// Begins to stop, without waiting: no more callbacks start, and what has not started stays in its
/// queue or is handed back. Safe in a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_workers_close(workers: *mut dueq_workers) {
    // SAFETY: the header's contract.
    if let Some(workers) = unsafe { workers.as_ref() } {
        workers.0.close();
    }
}

/// As dueq_workers_close(), and waits up to `timeout_ms` for running callbacks to return and their
/// deliveries to end. From one of their own callbacks it does not wait. Returns
///   DUEQ_OK:   every outcome has reached the store;
///   DUEQ_BUSY: some callbacks go on, so call again, or exit and let their leases lapse;
///   a failure: the workers have stopped, but an outcome was lost, so its message may come again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_workers_stop(workers: *mut dueq_workers, timeout_ms: i64) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        args::handle(workers, "workers")?.0.stop(Timeout::from_millis(timeout_ms))
    })
}

/// Stops the workers, waiting for as long as that takes, and frees them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_workers_free(workers: *mut dueq_workers) {
    // SAFETY: the header's contract.
    unsafe { guard::free(workers) }
}
