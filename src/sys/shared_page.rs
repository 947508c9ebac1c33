//! A small file that the processes of one host map and share.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::ops::Deref;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;
use std::ptr::{self, NonNull};

/// # Safety
/// The type consists of atomics alone, so that any bytes are valid and any process may write them.
pub(crate) unsafe trait Shareable: Sync {}

pub(crate) struct SharedPage<T: Shareable>(NonNull<T>);

// SAFETY: the mapping belongs to no thread, and `T` is `Sync`.
unsafe impl<T: Shareable> Send for SharedPage<T> {}
// SAFETY: as above.
unsafe impl<T: Shareable> Sync for SharedPage<T> {}

impl<T: Shareable> SharedPage<T> {
    /// Maps `path`. A new file is zeroed, and gets the owner and mode of the file `like`.
    pub fn open(path: &Path, like: &Path) -> io::Result<Self> {
        let file = open_or_create(path, &fs::metadata(like)?)?;
        let (descriptor, size) = (file.as_raw_fd(), size_of::<T>());
        // Real blocks, since a write to a hole on a full disk raises SIGBUS.
        loop {
            // SAFETY: the descriptor is open.
            match unsafe { libc::posix_fallocate(descriptor, 0, size as libc::off_t) } {
                0 => break,
                libc::EINTR => {}
                code => return Err(io::Error::from_raw_os_error(code)),
            }
        }
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: a new mapping of an open file overlaps nothing.
        let address =
            unsafe { libc::mmap(ptr::null_mut(), size, access, libc::MAP_SHARED, descriptor, 0) };
        match NonNull::new(address.cast()) {
            Some(page) if address != libc::MAP_FAILED => Ok(Self(page)),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn open_or_create(path: &Path, like: &fs::Metadata) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).custom_flags(libc::O_NOFOLLOW);
    match options.clone().create_new(true).mode(like.mode() & 0o666).open(path) {
        Ok(file) => {
            // As SQLite does for its own side files. Only root can, and only root needs to.
            let _ = fchown(&file, Some(like.uid()), Some(like.gid()));
            file.set_permissions(like.permissions())?;
            Ok(file)
        }
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => options.open(path),
        Err(error) => Err(error),
    }
}

impl<T: Shareable> Deref for SharedPage<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the mapping is aligned, lasts as long as `self`, and any bytes are a valid `T`.
        unsafe { self.0.as_ref() }
    }
}

impl<T: Shareable> Drop for SharedPage<T> {
    fn drop(&mut self) {
        // SAFETY: this is the mapping made in `open`, and no reference to it remains.
        unsafe { libc::munmap(self.0.as_ptr().cast(), size_of::<T>()) };
    }
}
