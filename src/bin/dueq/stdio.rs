//! Standard input and output that fail when they are closed.
//!
//! Rust's runtime opens /dev/null on a closed standard descriptor, and `std` hides the error from one
//! that is open the wrong way. Either would let `receive` acknowledge a body that went nowhere.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, RawFd};

/// It runs before Rust's runtime starts.
#[used]
#[unsafe(link_section = ".init_array")]
static FILL_CLOSED_DESCRIPTORS: extern "C" fn() = fill_closed_descriptors;

/// Opens each the wrong way. That keeps its number from a store's file, and its use still fails.
extern "C" fn fill_closed_descriptors() {
    for (descriptor, mode) in
        [(libc::STDIN_FILENO, libc::O_WRONLY), (libc::STDOUT_FILENO, libc::O_RDONLY)]
    {
        if access_mode(descriptor).is_none() {
            // SAFETY: the path is a C string. The lowest free descriptor is the closed one.
            unsafe { libc::open(c"/dev/null".as_ptr(), mode) };
        }
    }
}

fn access_mode(descriptor: RawFd) -> Option<libc::c_int> {
    // SAFETY: this command takes no pointer.
    let flags = unsafe { libc::fcntl(descriptor, libc::F_GETFL) };
    (flags >= 0).then_some(flags & libc::O_ACCMODE)
}

/// Reads to the end, or to the limit.
pub fn read_input(limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = duplicate(io::stdin()).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| explained("cannot read standard input", error))
}

/// Lets a command fail before it takes something that it could not deliver.
pub fn check_output() -> io::Result<()> {
    match access_mode(libc::STDOUT_FILENO) {
        Some(libc::O_WRONLY | libc::O_RDWR) => Ok(()),
        _ => Err(unwritable(io::Error::from_raw_os_error(libc::EBADF))),
    }
}

pub struct Output(File);

impl Output {
    pub fn open() -> io::Result<Self> {
        duplicate(io::stdout()).map(Self).map_err(unwritable)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(unwritable)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

fn unwritable(error: io::Error) -> io::Error {
    explained("cannot write to standard output", error)
}

fn explained(what: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{what}: {error}"))
}
