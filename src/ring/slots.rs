//! The ring's memory. It knows nothing of who may touch which slot.

use crate::Result;
use crate::error::try_vec;
use crate::item::{self, ItemSize};
use std::slice;

/// Slots start on this boundary, so that they share no cache line with anything else.
const ALIGNMENT: usize = 128;

pub struct Slots {
    first: *mut u8,
    capacity: usize,
    item_size: ItemSize,
    _allocation: Vec<u8>,
}

// SAFETY: the memory is owned, and every access is `unsafe` and needs exclusive use of its slots.
unsafe impl Send for Slots {}
// SAFETY: as above.
unsafe impl Sync for Slots {}

/// Each unsafe method needs slots that are in range, that no other thread touches meanwhile, and
/// that were written before they are read. A run of slots wraps round the end.
impl Slots {
    pub fn new(capacity: usize, item_size: ItemSize) -> Result<Self> {
        let bytes = item_size.times(capacity, "capacity times item_size")?;
        let mut allocation: Vec<u8> = try_vec(bytes + 2 * ALIGNMENT, "capacity times item_size")?;
        let start = allocation.as_mut_ptr();
        let first = start.wrapping_add(start.addr().wrapping_neg() % ALIGNMENT);
        Ok(Self { first, capacity, item_size, _allocation: allocation })
    }

    #[inline(always)]
    pub fn item_size(&self) -> ItemSize {
        self.item_size
    }

    #[inline(always)]
    pub unsafe fn write_one(&self, slot: usize, item: &[u8]) {
        // SAFETY: see above.
        item::copy(unsafe { self.bytes(slot, item.len()) }, item);
    }

    #[inline(always)]
    pub unsafe fn read_one(&self, slot: usize, item: &mut [u8]) {
        // SAFETY: see above.
        item::copy(item, unsafe { self.bytes(slot, item.len()) });
    }

    #[inline]
    pub unsafe fn write(&self, slot: usize, count: usize, items: &[u8]) {
        let (before_end, all) = self.split(slot, count);
        // SAFETY: see above.
        unsafe {
            self.bytes(slot, before_end).copy_from_slice(&items[..before_end]);
            if all > before_end {
                self.bytes(0, all - before_end).copy_from_slice(&items[before_end..all]);
            }
        }
    }

    #[inline]
    pub unsafe fn read(&self, slot: usize, count: usize, items: &mut [u8]) {
        let (before_end, all) = self.split(slot, count);
        // SAFETY: see above.
        unsafe {
            items[..before_end].copy_from_slice(self.bytes(slot, before_end));
            if all > before_end {
                items[before_end..all].copy_from_slice(self.bytes(0, all - before_end));
            }
        }
    }

    /// The bytes of a run that come before the end of the memory, and all its bytes.
    #[inline(always)]
    fn split(&self, slot: usize, count: usize) -> (usize, usize) {
        let size = self.item_size.get();
        (count.min(self.capacity - slot) * size, count * size)
    }

    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the caller has these slots to itself")]
    unsafe fn bytes(&self, slot: usize, length: usize) -> &mut [u8] {
        // SAFETY: see above.
        unsafe { slice::from_raw_parts_mut(self.first.add(slot * self.item_size.get()), length) }
    }
}
