//! Counting, listing, redriving and purging.

use super::growable::{self, Growable};
use super::queue::{dueq_queue, with};
use super::status::DUEQ_FOREVER;
use super::{args, guard};
use crate::{Entry, Error, Pause, Queue, Result, State};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::offset_of;
use std::ptr;

/// A message's state: a receive would take it.
pub const DUEQ_READY: c_int = 1;
/// A message's state: its due time or retry time is still to come.
pub const DUEQ_DELAYED: c_int = 2;
/// A message's state: a receiver holds it.
pub const DUEQ_LEASED: c_int = 3;
/// A message's state: it was buried, or its last attempt failed or lapsed. It keeps its key.
pub const DUEQ_DEAD: c_int = 4;
/// A message's state: it waits for an earlier message of its group.
pub const DUEQ_BEHIND: c_int = 5;

/// How many messages a queue has in each state, and what holds its deliveries back.
#[repr(C)]
pub struct dueq_stats {
    /// Set this to sizeof(dueq_stats) before the call.
    pub size: usize,
    pub ready: u64,
    pub delayed: u64,
    pub leased: u64,
    pub dead: u64,
    /// How long the oldest ready message has been due, or 0 if none is ready.
    pub oldest_ready_age_ms: i64,
    pub behind: u64,
    /// How long ago the oldest leased message was received, or 0 if none is leased.
    pub oldest_lease_age_ms: i64,
    /// When its pause ends: 0 if it is not paused, and DUEQ_FOREVER if only dueq_queue_resume() ends it.
    pub paused_until_unix_ms: i64,
    /// Both are 0 if it has no limit.
    pub limit_count: u64,
    pub limit_per_ms: i64,
}

// SAFETY: it starts with its size, and holds only integers.
unsafe impl Growable for dueq_stats {
    const OFFSETS: &[usize] = &[
        offset_of!(Self, ready),
        offset_of!(Self, delayed),
        offset_of!(Self, leased),
        offset_of!(Self, dead),
        offset_of!(Self, oldest_ready_age_ms),
        offset_of!(Self, behind),
        offset_of!(Self, oldest_lease_age_ms),
        offset_of!(Self, paused_until_unix_ms),
        offset_of!(Self, limit_count),
        offset_of!(Self, limit_per_ms),
    ];
}

/// A stored message as it was when looked at: allocated by the library, and read-only. Its pointers
/// last until dueq_entry_free(). Looking never leases or changes a message.
#[repr(C)]
pub struct dueq_entry {
    pub id: u64,
    /// NULL in a list. Otherwise followed by a zero byte that body_len does not count.
    pub body: *const c_void,
    pub body_len: usize,
    /// NULL if it has none.
    pub key: *const c_char,
    /// Why its last attempt failed: the reason that it was failed or buried with, or that its lease
    /// lapsed. May be NULL.
    pub reason: *const c_char,
    pub due_unix_ms: i64,
    /// Its due time, lease end, retry time or time of death.
    pub visible_unix_ms: i64,
    /// Deliveries so far.
    pub attempts: u32,
    /// DUEQ_READY, DUEQ_DELAYED, DUEQ_LEASED, DUEQ_DEAD or DUEQ_BEHIND.
    pub state: c_int,
    /// NULL if it has none.
    pub group: *const c_char,
    /// If it is behind, the id of the first message of its group. Otherwise 0.
    pub behind_id: u64,
    pub priority: i32,
}

/// What a `dueq_entry` pointer really points to.
/// cbindgen:ignore
#[repr(C)]
struct Listed {
    view: dueq_entry,
    entry: Entry,
}

fn into_raw(entry: Entry) -> *mut dueq_entry {
    let view = dueq_entry {
        id: entry.id(),
        body: entry.body().map_or(ptr::null(), |body| body.as_ptr().cast()),
        body_len: entry.body_len(),
        key: entry.key().map_or(ptr::null(), CStr::as_ptr),
        reason: entry.reason().map_or(ptr::null(), CStr::as_ptr),
        due_unix_ms: entry.due_unix_ms(),
        visible_unix_ms: entry.visible_unix_ms(),
        attempts: entry.attempts(),
        state: number_of(entry.state()),
        group: entry.group().map_or(ptr::null(), CStr::as_ptr),
        behind_id: entry.behind_id().unwrap_or(0),
        priority: entry.priority(),
    };
    Box::into_raw(Box::new(Listed { view, entry })).cast()
}

fn number_of(state: State) -> c_int {
    match state {
        State::Ready => DUEQ_READY,
        State::Delayed => DUEQ_DELAYED,
        State::Leased => DUEQ_LEASED,
        State::Dead => DUEQ_DEAD,
        State::Behind => DUEQ_BEHIND,
    }
}

fn state_of(number: c_int) -> Result<State> {
    let state = State::ALL.into_iter().find(|&state| number_of(state) == number);
    state.ok_or_else(|| Error::Invalid(format!("state {number} is not one of the five states")))
}

unsafe fn find(queue: &Queue, key: *const c_char, id: u64) -> Result<Entry> {
    // SAFETY: the header's contract.
    match unsafe { args::optional_bytes(key) } {
        Some(key) => queue.find_key(key),
        None => queue.find_id(id),
    }
}

/// Counts the messages. On a SQL store this takes longer as the backlog grows. Returns DUEQ_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_stats(queue: *mut dueq_queue, stats: *mut dueq_stats) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(queue, |queue| {
            growable::fill(stats, "stats", || {
                let stats = queue.stats()?;
                Ok(dueq_stats {
                    size: 0,
                    ready: stats.ready,
                    delayed: stats.delayed,
                    leased: stats.leased,
                    dead: stats.dead,
                    oldest_ready_age_ms: stats.oldest_ready_age_ms,
                    behind: stats.behind,
                    oldest_lease_age_ms: stats.oldest_lease_age_ms,
                    paused_until_unix_ms: match stats.pause {
                        None => 0,
                        Some(Pause::Until(time)) => time,
                        Some(Pause::UntilResumed) => DUEQ_FOREVER.into(),
                    },
                    limit_count: stats.limit.map_or(0, |limit| limit.count.into()),
                    limit_per_ms: stats.limit.map_or(0, |limit| limit.per.as_millis() as i64),
                })
            })
        })
    }
}

/// Lists up to `max` messages in `state`, at most DUEQ_MAX_BATCH, in order of (visible time, id),
/// and sets `*listed`. `after` is NULL for the first page, and the last entry of a page for the
/// next. Free each entry. Returns DUEQ_OK, also when there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_list(
    queue: *mut dueq_queue,
    state: c_int,
    after: *const dueq_entry,
    entries: *mut *mut dueq_entry,
    max: usize,
    listed: *mut usize,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        let after = after.as_ref().map(|entry| (entry.visible_unix_ms, entry.id));
        with(queue, |queue| {
            args::give_handles((entries, "entries"), max, (listed, "listed"), || {
                Ok(queue.list(state_of(state)?, after, max)?.into_iter().map(into_raw))
            })
        })
    }
}

/// Looks at one message, with its body: by `key`, or by `id` if `key` is NULL. Free the entry.
/// Returns DUEQ_OK or DUEQ_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_find(
    queue: *mut dueq_queue,
    key: *const c_char,
    id: u64,
    entry: *mut *mut dueq_entry,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        args::give(entry, ptr::null_mut());
        with(queue, |queue| {
            args::output(entry, "entry")?.write(into_raw(find(queue, key, id)?));
            Ok(())
        })
    }
}

/// Frees the memory. The message stays in the store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_entry_free(entry: *mut dueq_entry) {
    // SAFETY: the header's contract: it came from `into_raw`.
    unsafe { guard::free(entry.cast::<Listed>()) }
}

/// Makes one dead message ready, with no attempts counted: by `key`, or by `id` if `key` is NULL.
/// Returns DUEQ_OK, or DUEQ_NOT_FOUND if there is no such dead message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_redrive(
    queue: *mut dueq_queue,
    key: *const c_char,
    id: u64,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.redrive(&find(queue, key, id)?)) }
}

/// Redrives every message that is dead when the call begins, and sets `*count` unless it is NULL.
/// It works in batches, so live traffic goes on, and it leaves a locked message until last.
/// Returns DUEQ_OK, or DUEQ_IN_DOUBT if it stopped part way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_redrive(queue: *mut dueq_queue, count: *mut u64) -> c_int {
    // SAFETY: the header's contract.
    unsafe { with(queue, |queue| queue.redrive_all(drop).map(|all| args::give(count, all))) }
}

/// Removes every message that is in `state` when the call begins and stays in it, and sets `*count`
/// unless it is NULL. A message that is sent, rescheduled or delivered meanwhile is kept. It works
/// and returns as dueq_queue_redrive() does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_queue_purge(
    queue: *mut dueq_queue,
    state: c_int,
    count: *mut u64,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        with(queue, |queue| {
            queue.purge_all(state_of(state)?, drop).map(|all| args::give(count, all))
        })
    }
}
