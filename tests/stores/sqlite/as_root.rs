//! Threads with mounts or a user of their own, which leave the rest of the machine as it was.

use crate::support::output_of;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::{panic, thread};

pub fn is_root() -> bool {
    // SAFETY: it takes no arguments and cannot fail.
    unsafe { libc::geteuid() == 0 }
}

pub fn may_mount() -> bool {
    on_own_thread(make_mounts_private)
}

pub fn has_fuse() -> bool {
    let has_bindfs = Command::new("bindfs").arg("--version").output().is_ok();
    has_bindfs && fs::File::options().read(true).write(true).open("/dev/fuse").is_ok()
}

/// What `body` and its children mount is seen by them alone.
pub fn with_own_mounts(body: impl FnOnce() + Send) {
    on_own_thread(|| {
        assert!(make_mounts_private());
        body();
    });
}

pub fn mount(options: &str, source: &Path, target: &Path) {
    output_of(Command::new("mount").args(options.split(' ')).args([source, target]));
}

/// Runs `body` as this user, with a group of the same number and `group` besides.
pub fn as_user<T: Send>(user: u32, group: u32, body: impl FnOnce() -> T + Send) -> T {
    on_own_thread(|| {
        // SAFETY: the list has one group. Unlike the C library's calls, these change one thread.
        unsafe {
            assert_eq!(libc::syscall(libc::SYS_setgroups, 1, &group), 0);
            assert_eq!(libc::syscall(libc::SYS_setresgid, user, user, user), 0);
            assert_eq!(libc::syscall(libc::SYS_setresuid, user, user, user), 0);
        }
        body()
    })
}

fn make_mounts_private() -> bool {
    let (none, flags) = (std::ptr::null(), libc::MS_REC | libc::MS_PRIVATE);
    // SAFETY: the path is a C string, and a change of propagation takes no other.
    unsafe {
        libc::unshare(libc::CLONE_NEWNS) == 0
            && libc::mount(none, c"/".as_ptr(), none, flags, none.cast()) == 0
    }
}

fn on_own_thread<T: Send>(body: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| scope.spawn(body).join())
        .unwrap_or_else(|failure| panic::resume_unwind(failure))
}
