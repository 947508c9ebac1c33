//! Checks the pointers that C passes. Every error names the argument.
//!
//! Each function needs its pointer to be NULL or valid for the use that the header states.

use crate::{Error, Result};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

#[cold]
fn null(name: &str) -> Error {
    Error::Invalid(format!("{name} is NULL"))
}

#[inline]
pub unsafe fn handle<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: see the top of the file.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

#[inline]
pub unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    // SAFETY: see the top of the file.
    unsafe { optional_output(pointer) }.ok_or_else(|| null(name))
}

#[inline]
pub unsafe fn optional_output<'a, T>(pointer: *mut T) -> Option<&'a mut MaybeUninit<T>> {
    // SAFETY: see the top of the file. C may pass memory that it has not initialised.
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }
}

/// `count` items, which the caller has checked against a limit. NULL will do for none.
#[inline]
pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match (count, pointer.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(null(name)),
        // SAFETY: see the top of the file.
        _ => Ok(unsafe { slice::from_raw_parts(pointer, count) }),
    }
}

pub unsafe fn bytes<'a>(pointer: *const c_char, name: &str) -> Result<&'a [u8]> {
    // SAFETY: see the top of the file.
    unsafe { optional_bytes(pointer) }.ok_or_else(|| null(name))
}

pub unsafe fn optional_bytes<'a>(pointer: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: see the top of the file.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_bytes())
}

pub fn flags(flags: u32, known: u32, name: &str) -> Result<u32> {
    match flags & !known {
        0 => Ok(flags),
        unknown => Err(Error::Invalid(format!(
            "{name} has unknown bits {unknown:#x}"
        ))),
    }
}
