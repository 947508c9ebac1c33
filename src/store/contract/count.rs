//! The counters from which sequences come. Each holds the next number to issue.

use std::fmt;
use std::sync::Arc;

/// The most characters in the key of a sequence.
pub const MAX_SEQUENCE_KEY: usize = 32;
/// The highest last number of a sequence. Lua's numbers are exact up to here.
pub const MAX_LAST: u64 = 999_999_999_999_999;
/// The last number of a sequence by default. The counter then ends at the most that an INT holds.
pub const DEFAULT_LAST: u64 = i32::MAX as u64 - 1;

/// From 1 to `MAX_SEQUENCE_KEY` printable ASCII characters, with no space at either end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CounterKey(pub Arc<str>);

impl fmt::Display for CounterKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// What dueq started a counter for. The numbers are stored, and are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Sequence = 0,
    Orders = 1,
}

impl Purpose {
    pub fn stored(number: i64) -> Self {
        if number == Self::Sequence as i64 { Self::Sequence } else { Self::Orders }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CounterChange {
    /// A counter below this has gone back, and is left alone.
    pub floor: i64,
    pub add: i64,
    pub raise_to: i64,
    /// The counter stops here, one past the last number.
    pub end: i64,
    /// With a purpose, a missing counter is first started at 1. Without one it stays missing.
    pub start: Option<Purpose>,
}

impl CounterChange {
    pub fn applied_to(self, value: i64) -> i64 {
        if value < self.floor || value >= self.end {
            return value;
        }
        (value + self.add).max(self.raise_to).min(self.end)
    }
}

/// What a table of counters must be able to hold for a sequence.
#[derive(Clone, Debug)]
pub(crate) struct CounterTrial {
    /// Today's key, and then up to two later ones that have no row.
    pub keys: Vec<CounterKey>,
    pub highest: i64,
}

/// A row of `order_sequence`, whoever keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counter {
    /// Another service's key may be any text.
    pub key: Vec<u8>,
    /// The next number to issue, or `None` if the row holds no number.
    pub next: Option<i64>,
    /// `None` if dueq did not start it.
    pub(crate) purpose: Option<Purpose>,
}
