//! Sequences.

use super::growable::{self, Growable};
use super::store::dueq_store;
use super::{args, guard};
use crate::{DEFAULT_LAST, MAX_SEQUENCE_KEY, Numbered, Sequence, SequenceOptions};
use std::ffi::{c_char, c_int};
use std::mem::offset_of;

/// The bytes that the key of a sequence may need: 32 characters and a zero.
pub const DUEQ_SEQUENCE_KEY_SIZE: usize = 33;

const _: () = assert!(DUEQ_SEQUENCE_KEY_SIZE == MAX_SEQUENCE_KEY + 1);

/// Issues numbers under a key that may change with the date. Each key counts from 1, and none of
/// its numbers is issued twice.
pub struct dueq_sequence(pub(super) Sequence);

#[repr(C)]
pub struct dueq_sequence_options {
    /// sizeof(dueq_sequence_options).
    pub size: usize,
    /// The IANA zone whose calendar gives the date, such as "Asia/Shanghai". Default: the system's.
    pub time_zone: *const c_char,
    /// The last number of each key, of at most 15 digits. Default: 2147483646, which suits an INT.
    pub last: u64,
    /// As in dueq_orders_options. Default: 1.
    pub max_block: u32,
}

// SAFETY: it starts with its size, and its pointer may be NULL.
unsafe impl Growable for dueq_sequence_options {
    const OFFSETS: &[usize] = &[
        offset_of!(Self, time_zone),
        offset_of!(Self, last),
        offset_of!(Self, max_block),
        offset_of!(Self, max_block) + 4,
    ];
}

/// Makes a handle. `key_pattern`, such as "invoice" or "REFUND_%Y%m%d", is printable ASCII in which
/// %Y, %m and %d stand for the date and %% for a percent sign. Free it with dueq_sequence_free().
/// Returns DUEQ_OK; DUEQ_TOO_LARGE if the key would pass 32 characters; DUEQ_SCHEMA if the store's
/// table could not hold the key or `last`, or has the key in another letter case; or
/// DUEQ_UNSUPPORTED if the store cannot keep a counter safely.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_sequence_open(
    store: *mut dueq_store,
    key_pattern: *const c_char,
    options: *const dueq_sequence_options,
    sequence: *mut *mut dueq_sequence,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        guard::create(sequence, "sequence", || {
            let (store, given) = (args::handle(store, "store")?, growable::options(options)?);
            let options = SequenceOptions {
                time_zone: args::optional_text(given.time_zone),
                last: if given.last == 0 { DEFAULT_LAST } else { given.last },
                max_block: given.max_block,
            };
            Sequence::open(&store.0, args::bytes(key_pattern, "key_pattern")?, &options)
                .map(dueq_sequence)
        })
    }
}

/// Writes the next number to `*number`. Unless `key` is NULL, it has room for DUEQ_SEQUENCE_KEY_SIZE
/// bytes and receives the key that the number belongs to: take any date that you print from there.
/// Returns DUEQ_OK; DUEQ_EXHAUSTED after the key's last number; DUEQ_STORE if its counter has gone back; or
/// DUEQ_SCHEMA if the key cannot start. A key that is just the year starts as that of order numbers does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_sequence_next(
    sequence: *mut dueq_sequence,
    number: *mut u64,
    key: *mut c_char,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        let (sequence, output) =
            (args::handle(sequence, "sequence")?, args::output(number, "number")?);
        let Numbered { key: text, number } = sequence.0.next()?;
        output.write(number);
        args::give(key.cast(), args::terminated::<DUEQ_SEQUENCE_KEY_SIZE>(text.as_bytes()));
        Ok(())
    })
}

/// Frees the handle. Numbers that it reserved and did not issue are never issued.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_sequence_free(sequence: *mut dueq_sequence) {
    // SAFETY: the header's contract.
    unsafe { guard::free(sequence) }
}
