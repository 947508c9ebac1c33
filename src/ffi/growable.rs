//! Structs that start with the caller's `sizeof`, so that they can gain fields.

use super::args::{array, handle};
use crate::{Error, Result};
use std::mem::MaybeUninit;
use std::ptr;

/// # Safety
/// The first field is a `usize`, and all zeroes is a valid value.
pub unsafe trait Growable: Sized {
    /// The offsets of the fields after `size`: an older struct ends at one of them.
    const OFFSETS: &[usize];
}

/// The caller's `size`, if it could be that of some version of `T`.
pub unsafe fn callers_size<T: Growable>(pointer: *const T, name: &str) -> Result<usize> {
    const LARGEST: usize = 4096;
    // SAFETY: the header's contract.
    let size = *unsafe { handle(pointer.cast::<usize>(), name) }?;
    if T::OFFSETS.contains(&size) || (size_of::<T>()..=LARGEST).contains(&size) {
        return Ok(size);
    }
    Err(Error::Invalid(format!("{name}->size is {size}: set it to the sizeof of the struct")))
}

/// Reads options of any version. Fields that the caller's version lacks are zero.
pub unsafe fn options<T: Growable>(pointer: *const T) -> Result<T> {
    let mut options = MaybeUninit::<T>::zeroed();
    if !pointer.is_null() {
        // SAFETY: the header's contract. The caller's struct has the size that it states.
        let bytes = unsafe { array(pointer.cast::<u8>(), callers_size(pointer, "options")?, "")? };
        let (known, newer) = bytes.split_at(bytes.len().min(size_of::<T>()));
        if newer.iter().any(|&byte| byte != 0) {
            return Err(Error::Invalid(
                "options sets a field that this version of dueq lacks".into(),
            ));
        }
        // SAFETY: `known` is no longer than `options`.
        unsafe {
            ptr::copy_nonoverlapping(known.as_ptr(), options.as_mut_ptr().cast(), known.len())
        };
    }
    // SAFETY: it holds whole fields of the caller's, and zeroes.
    Ok(unsafe { options.assume_init() })
}

/// Writes the fields of `value` that the caller's version has, after its `size`.
pub unsafe fn fill<T: Growable>(
    pointer: *mut T,
    name: &str,
    value: impl FnOnce() -> Result<T>,
) -> Result<()> {
    let skip = size_of::<usize>();
    // SAFETY: the header's contract. The copy ends within both structs.
    unsafe {
        let length = callers_size(pointer, name)?.min(size_of::<T>()) - skip;
        let value = value()?;
        ptr::copy_nonoverlapping(
            (&raw const value).cast::<u8>().add(skip),
            pointer.cast::<u8>().add(skip),
            length,
        );
    }
    Ok(())
}
