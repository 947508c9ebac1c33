//! The fixed-size items of the ring and the delay queue.

use crate::{Error, Result};

/// A size in bytes, at least 1.
#[derive(Clone, Copy)]
pub(crate) struct ItemSize(usize);

impl ItemSize {
    pub fn new(bytes: usize) -> Result<Self> {
        match bytes {
            0 => Err(Error::Invalid("item_size must be at least 1".into())),
            _ => Self(1).times(bytes, "item_size").map(Self),
        }
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        self.0
    }

    /// The bytes in `count` items. `name` is the argument to blame for an overflow.
    #[inline(always)]
    pub fn times(self, count: usize, name: &str) -> Result<usize> {
        match self.0.checked_mul(count) {
            Some(bytes) if isize::try_from(bytes).is_ok() => Ok(bytes),
            _ => Err(Error::TooLarge(format!("{name} is too large for the address space"))),
        }
    }

    #[inline(always)]
    pub fn check_one(self, item: &[u8]) -> Result<()> {
        if item.len() == self.0 { Ok(()) } else { Err(self.mismatch("item", item.len())) }
    }

    /// How many items `items` holds.
    #[inline(always)]
    pub fn count(self, items: &[u8]) -> Result<usize> {
        match items.len() % self.0 {
            0 => Ok(items.len() / self.0),
            _ => Err(self.mismatch("items", items.len())),
        }
    }

    #[cold]
    fn mismatch(self, name: &str, bytes: usize) -> Error {
        Error::Invalid(format!("{name} has {bytes} bytes, but the item size is {}", self.0))
    }
}

/// `copy_from_slice`, without the call to `memcpy` for an int or a pointer.
#[inline(always)]
pub(crate) fn copy(to: &mut [u8], from: &[u8]) {
    if let (Ok(to), Ok(from)) = (<&mut [u8; 8]>::try_from(&mut *to), from.try_into()) {
        *to = from;
    } else if let (Ok(to), Ok(from)) = (<&mut [u8; 4]>::try_from(&mut *to), from.try_into()) {
        *to = from;
    } else {
        to.copy_from_slice(from);
    }
}
