//! Statuses, error text and the version.

use super::last_error;
use crate::Error;
use std::ffi::{c_char, c_int};

/// Success.
pub const DUEQ_OK: c_int = 0;
/// Nothing could be taken in time.
pub const DUEQ_EMPTY: c_int = -1;
/// No room came free in time.
pub const DUEQ_FULL: c_int = -2;
/// The handle has been closed.
pub const DUEQ_CLOSED: c_int = -3;
/// No such key or ticket.
pub const DUEQ_NOT_FOUND: c_int = -4;
/// A stored message already has this key.
pub const DUEQ_DUPLICATE: c_int = -5;
/// The message has been leased, and nothing changed.
pub const DUEQ_TOO_LATE: c_int = -6;
/// The delivery has ended or another receive took the message, and nothing changed.
pub const DUEQ_LEASE_LOST: c_int = -7;
/// Stopping has begun, and has not ended in time.
pub const DUEQ_BUSY: c_int = -8;
/// Only a log hears this: a callback has run past max_run_ms.
pub const DUEQ_OVERRAN: c_int = -9;
/// Only a log hears this: a message has become dead.
pub const DUEQ_DIED: c_int = -10;
/// A bad argument. This status and those below it are failures.
pub const DUEQ_INVALID: c_int = -20;
/// An argument is past a stated limit.
pub const DUEQ_TOO_LARGE: c_int = -21;
/// The sequence has no numbers left under its present key.
pub const DUEQ_EXHAUSTED: c_int = -22;
/// An allocation failed.
pub const DUEQ_NO_MEMORY: c_int = -23;
/// This build or this store cannot do that.
pub const DUEQ_UNSUPPORTED: c_int = -24;
/// The store's schema is missing, newer or not dueq's.
pub const DUEQ_SCHEMA: c_int = -25;
/// The store was not reached: nothing happened.
pub const DUEQ_UNAVAILABLE: c_int = -26;
/// The answer was lost: it may have happened.
pub const DUEQ_IN_DOUBT: c_int = -27;
/// A wrong password or a missing permission.
pub const DUEQ_DENIED: c_int = -28;
/// The store refused the call for another reason, such as a full disk: nothing happened.
pub const DUEQ_STORE: c_int = -29;
/// The object was inherited across fork() and belongs to the parent.
pub const DUEQ_FORKED: c_int = -30;
/// A fault in dueq. Please report it.
pub const DUEQ_INTERNAL: c_int = -31;
/// Your transaction on a joined store is lost, as in a deadlock. Roll back, and do all of it again.
pub const DUEQ_ABORTED: c_int = -32;

/// A timeout or a pause that never ends.
pub const DUEQ_FOREVER: c_int = -1;

pub(super) fn status_of(error: &Error) -> c_int {
    match error {
        Error::Empty => DUEQ_EMPTY,
        Error::Full => DUEQ_FULL,
        Error::Closed => DUEQ_CLOSED,
        Error::NotFound => DUEQ_NOT_FOUND,
        Error::Duplicate => DUEQ_DUPLICATE,
        Error::TooLate => DUEQ_TOO_LATE,
        Error::LeaseLost => DUEQ_LEASE_LOST,
        Error::Busy => DUEQ_BUSY,
        Error::Overran(_) => DUEQ_OVERRAN,
        Error::Died(_) => DUEQ_DIED,
        Error::Invalid(_) => DUEQ_INVALID,
        Error::TooLarge(_) => DUEQ_TOO_LARGE,
        Error::Exhausted(_) => DUEQ_EXHAUSTED,
        Error::NoMemory(_) => DUEQ_NO_MEMORY,
        Error::Unsupported(_) => DUEQ_UNSUPPORTED,
        Error::Schema(_) => DUEQ_SCHEMA,
        Error::Unavailable(_) => DUEQ_UNAVAILABLE,
        Error::InDoubt(_) => DUEQ_IN_DOUBT,
        Error::Denied(_) => DUEQ_DENIED,
        Error::Store(_) => DUEQ_STORE,
        Error::Forked(_) => DUEQ_FORKED,
        Error::Internal(_) => DUEQ_INTERNAL,
        Error::Aborted(_) => DUEQ_ABORTED,
    }
}

/// Returns the name of a status, such as "DUEQ_EMPTY", or "DUEQ_UNKNOWN". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn dueq_status_name(status: c_int) -> *const c_char {
    let name = match status {
        DUEQ_OK => c"DUEQ_OK",
        DUEQ_EMPTY => c"DUEQ_EMPTY",
        DUEQ_FULL => c"DUEQ_FULL",
        DUEQ_CLOSED => c"DUEQ_CLOSED",
        DUEQ_NOT_FOUND => c"DUEQ_NOT_FOUND",
        DUEQ_DUPLICATE => c"DUEQ_DUPLICATE",
        DUEQ_TOO_LATE => c"DUEQ_TOO_LATE",
        DUEQ_LEASE_LOST => c"DUEQ_LEASE_LOST",
        DUEQ_BUSY => c"DUEQ_BUSY",
        DUEQ_OVERRAN => c"DUEQ_OVERRAN",
        DUEQ_DIED => c"DUEQ_DIED",
        DUEQ_INVALID => c"DUEQ_INVALID",
        DUEQ_TOO_LARGE => c"DUEQ_TOO_LARGE",
        DUEQ_EXHAUSTED => c"DUEQ_EXHAUSTED",
        DUEQ_NO_MEMORY => c"DUEQ_NO_MEMORY",
        DUEQ_UNSUPPORTED => c"DUEQ_UNSUPPORTED",
        DUEQ_SCHEMA => c"DUEQ_SCHEMA",
        DUEQ_UNAVAILABLE => c"DUEQ_UNAVAILABLE",
        DUEQ_IN_DOUBT => c"DUEQ_IN_DOUBT",
        DUEQ_DENIED => c"DUEQ_DENIED",
        DUEQ_STORE => c"DUEQ_STORE",
        DUEQ_FORKED => c"DUEQ_FORKED",
        DUEQ_INTERNAL => c"DUEQ_INTERNAL",
        DUEQ_ABORTED => c"DUEQ_ABORTED",
        _ => c"DUEQ_UNKNOWN",
    };
    name.as_ptr()
}

/// Returns this thread's last failure in words, or "" if it has had none; never NULL. Success and
/// ordinary outcomes leave it alone. The library owns the string, which lasts until this thread's
/// next failure.
#[unsafe(no_mangle)]
pub extern "C" fn dueq_last_error() -> *const c_char {
    last_error::get()
}

/// Returns the version of the linked library, in the form of DUEQ_VERSION. The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn dueq_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
