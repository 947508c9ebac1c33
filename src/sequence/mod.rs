//! Sequences: a counter for each key that a pattern gives, shared by every process that opens the store.

mod block;
mod calendar;
mod issuer;
mod other_keys;
mod pattern;
mod trial;

pub(crate) use issuer::{Issuer, Limits};
pub(crate) use pattern::{BARE_YEAR, Pattern};

use crate::store::contract::{DEFAULT_LAST, MAX_LAST, Purpose};
use crate::store::runtime::Store;
use crate::time::Deadline;
use crate::{Error, Result};
use issuer::DatedKey;
use std::sync::Arc;

/// Options for [`Sequence::open`].
#[derive(Clone, Debug)]
pub struct SequenceOptions {
    /// The IANA zone whose calendar gives the date: the system's by default.
    pub time_zone: Option<String>,
    /// The last number of each key: `DEFAULT_LAST` by default, and at most `MAX_LAST`.
    pub last: u64,
    /// Above 1, the handle reserves up to this many numbers at a time. That is faster, but numbers
    /// no longer rise across processes, and those unused at exit are lost.
    pub max_block: u32,
}

impl Default for SequenceOptions {
    fn default() -> Self {
        Self { time_zone: None, last: DEFAULT_LAST, max_block: 1 }
    }
}

/// A number, and the key that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbered {
    /// What the pattern gave.
    pub key: String,
    /// Each key counts from 1.
    pub number: u64,
}

/// Issues numbers. None is issued twice under one key. Clones are the same handle.
#[derive(Clone)]
pub struct Sequence(Arc<Issuer>);

impl Sequence {
    /// Makes a handle, and checks that the store can keep its counters safely. In `key_pattern`,
    /// `%Y`, `%m` and `%d` stand for the date.
    pub fn open(
        store: &Store,
        key_pattern: impl AsRef<[u8]>,
        options: &SequenceOptions,
    ) -> Result<Self> {
        let pattern = Pattern::new(key_pattern.as_ref())?;
        if options.last == 0 {
            return Err(Error::Invalid("last must be above zero".into()));
        } else if options.last > MAX_LAST {
            return Err(Error::TooLarge(format!(
                "last is too large: {}, and the limit is {MAX_LAST}",
                options.last
            )));
        }
        let limits = Limits { last: options.last as i64, max_block: options.max_block };
        Issuer::open(store, Purpose::Sequence, pattern, options.time_zone.as_deref(), limits)
            .map(|issuer| Self(Arc::new(issuer)))
    }

    /// Issues the next number of today's key. Fails with `Exhausted` after the last.
    pub fn next(&self) -> Result<Numbered> {
        self.on_today(Issuer::next)
    }

    /// The first number of today's key that has been neither issued nor reserved.
    pub fn counter(&self) -> Result<Numbered> {
        self.on_today(Issuer::counter)
    }

    /// Moves the counter of today's key up to `next`, never down, and gives its new value.
    pub fn raise(&self, next: u64) -> Result<Numbered> {
        self.on_today(|issuer, today| issuer.raise(today, next))
    }

    /// Makes one try at `count` numbers. It may give fewer, and fails if it has none.
    pub(crate) fn try_many(&self, count: usize, deadline: Deadline) -> Result<Vec<Numbered>> {
        let today = self.0.key_on(self.0.today());
        let numbered = |number| Numbered { key: today.key.to_string(), number: number as u64 };
        Ok(self.0.try_many(&today, count, deadline)?.into_iter().map(numbered).collect())
    }

    pub(crate) fn issuer(&self) -> &Issuer {
        &self.0
    }

    fn on_today(&self, call: impl FnOnce(&Issuer, &DatedKey) -> Result<i64>) -> Result<Numbered> {
        let today = self.0.key_on(self.0.today());
        // Another service may have left a counter below zero.
        let number = call(&self.0, &today)?.max(0) as u64;
        Ok(Numbered { key: today.key.to_string(), number })
    }
}
