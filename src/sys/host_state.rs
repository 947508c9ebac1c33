//! Undoes what ODBC drivers do to the whole process as they connect: some make it ignore SIGPIPE,
//! and some set its locale from the environment.

use super::fork;
use crate::wait::lock;
use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Mutex;

/// While any of these exists, a driver may have made its changes. Dropping one undoes them.
pub(crate) struct HostState(());

struct Saved {
    /// A holder that a parent had abandoned does not exist in its child.
    generation: u32,
    holders: usize,
    sigpipe: libc::sigaction,
    locale: CString,
}

/// Taken by the first of overlapping holders, since a later one could see a driver's changes.
static SAVED: Mutex<Option<Saved>> = Mutex::new(None);

impl HostState {
    pub fn save() -> Self {
        let now = || Saved {
            generation: fork::generation(),
            holders: 0,
            sigpipe: sigpipe(),
            locale: locale(),
        };
        let mut saved = lock(&SAVED);
        saved.take_if(|saved| saved.generation != fork::generation());
        saved.get_or_insert_with(now).holders += 1;
        Self(())
    }
}

impl Drop for HostState {
    fn drop(&mut self) {
        let mut slot = lock(&SAVED);
        let Some(saved) = slot.as_mut() else { return };
        if sigpipe().sa_sigaction == libc::SIG_IGN {
            // SAFETY: this is an action that the kernel gave.
            unsafe { libc::sigaction(libc::SIGPIPE, &saved.sigpipe, ptr::null_mut()) };
        }
        if locale() != saved.locale {
            // SAFETY: this is a name that the C library gave.
            unsafe { libc::setlocale(libc::LC_ALL, saved.locale.as_ptr()) };
        }
        saved.holders -= 1;
        slot.take_if(|saved| saved.holders == 0);
    }
}

fn sigpipe() -> libc::sigaction {
    let mut action = MaybeUninit::zeroed();
    // SAFETY: `action` is writable, and all zeroes is a valid value.
    unsafe {
        libc::sigaction(libc::SIGPIPE, ptr::null(), action.as_mut_ptr());
        action.assume_init()
    }
}

fn locale() -> CString {
    // SAFETY: a query always gives a string, which is copied at once.
    unsafe { CStr::from_ptr(libc::setlocale(libc::LC_ALL, ptr::null())) }.to_owned()
}
