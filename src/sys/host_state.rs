//! Undoes what ODBC drivers do to the whole process as they connect: some ignore SIGPIPE or give it
//! a handler of their own, and some set the locale from the environment.

use super::{fork, signals};
use crate::wait::lock;
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::Mutex;

/// While any of these exists, a driver may have made its changes. Dropping one undoes them.
pub(crate) struct HostState(());

struct Saved {
    holders: usize,
    sigpipe: libc::sigaction,
    locale: CString,
}

/// Taken by the first of overlapping holders, since a later one could see a driver's changes.
static SAVED: Mutex<Option<Saved>> = Mutex::new(None);

impl HostState {
    pub fn save() -> Self {
        let now =
            || Saved { holders: 0, sigpipe: signals::action(libc::SIGPIPE), locale: locale() };
        lock(&SAVED).get_or_insert_with(now).holders += 1;
        Self(())
    }
}

impl Drop for HostState {
    fn drop(&mut self) {
        let mut slot = lock(&SAVED);
        let Some(saved) = slot.as_mut() else { return };
        saved.restore_sigpipe();
        if locale() != saved.locale {
            // SAFETY: this is a name that the C library gave.
            unsafe { libc::setlocale(libc::LC_ALL, saved.locale.as_ptr()) };
        }
        saved.holders -= 1;
        slot.take_if(|saved| saved.holders == 0);
    }
}

impl Saved {
    fn restore_sigpipe(&self) {
        // SAFETY: this is an action that the kernel gave.
        unsafe { libc::sigaction(libc::SIGPIPE, &self.sigpipe, ptr::null_mut()) };
    }
}

fork::on_fork!(None, None, Some(restore_in_child));

/// A child that is forked during a login lacks the thread that would have restored the action.
extern "C" fn restore_in_child() {
    if let Some(saved) = SAVED.try_lock().ok().and_then(|mut slot| slot.take()) {
        saved.restore_sigpipe();
        // A fork from a signal handler must not free memory.
        std::mem::forget(saved);
    }
}

fn locale() -> CString {
    // SAFETY: a query always gives a string, which is copied at once.
    unsafe { CStr::from_ptr(libc::setlocale(libc::LC_ALL, ptr::null())) }.to_owned()
}
