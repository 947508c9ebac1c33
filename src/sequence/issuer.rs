//! Takes numbers from a store's counters, for sequences and for order numbers alike.

use super::block::Block;
use super::calendar::Calendar;
use super::pattern::Pattern;
use super::{other_keys, trial};
use crate::store::contract::{CounterChange, CounterKey, Purpose};
use crate::store::runtime::{Batcher, Load, Store};
use crate::sys::fork::{self, Scope};
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Result};
use jiff::Timestamp;
use jiff::civil::Date;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

/// A handle remembers this many keys, since a clock may step back across midnight.
const KEPT_KEYS: usize = 8;

#[derive(Clone, Copy)]
pub struct Limits {
    pub last: i64,
    pub max_block: u32,
}

/// What the pattern gives on a date.
pub struct DatedKey {
    pub key: CounterKey,
    date: Date,
}

pub struct Issuer {
    store: Store,
    purpose: Purpose,
    pattern: Pattern,
    calendar: Calendar,
    limits: Limits,
    /// The newest is last.
    blocks: Mutex<VecDeque<(CounterKey, Block)>>,
    batcher: Batcher<CounterKey, (), Option<i64>>,
}

impl Issuer {
    /// Fails today if the store would fail later.
    pub fn open(
        store: &Store,
        purpose: Purpose,
        pattern: Pattern,
        time_zone: Option<&str>,
        limits: Limits,
    ) -> Result<Self> {
        let calendar = Calendar::new(time_zone)?;
        if limits.max_block > 1 {
            store.check_not_joined("reserve blocks of numbers")?;
        }
        let limits = Limits { max_block: limits.max_block.max(1), ..limits };
        let (blocks, batcher) = Default::default();
        let issuer =
            Self { store: store.clone(), purpose, pattern, calendar, limits, blocks, batcher };

        // A column of eight digits is accepted, though it has no room to record the very last order number.
        let highest = limits.last + i64::from(purpose == Purpose::Sequence);
        let today = issuer.today();
        let value = trial::run(store, &issuer.pattern, today, highest)?.unwrap_or(1);
        issuer.with_block(&issuer.key_on(today).key, |block| block.saw(value));
        Ok(issuer)
    }

    pub fn today(&self) -> Date {
        self.calendar.date_at(Timestamp::now())
    }

    pub fn key_on(&self, date: Date) -> DatedKey {
        DatedKey { key: self.pattern.key_on(date), date }
    }

    pub fn next(&self, &DatedKey { ref key, date }: &DatedKey) -> Result<i64> {
        let has_blocks = self.limits.max_block > 1;
        if let Some(spare) = has_blocks.then(|| self.with_block(key, Block::take)).flatten() {
            return Ok(spare);
        }
        let mut start = None;
        loop {
            let number = self.store.retrying_in_turn(|deadline| {
                let serve =
                    |callers: Vec<()>, deadline| self.serve(key, callers.len(), start, deadline);
                match self.store.is_joined() {
                    true => serve(vec![()], deadline).swap_remove(0),
                    false => self.batcher.submit(
                        key.clone(),
                        ((), Load { messages: 1, bytes: 0 }),
                        deadline,
                        serve,
                    ),
                }
            })?;
            match number {
                Some(number) => return Ok(number),
                None => start = Some(self.may_start(date)?),
            }
        }
    }

    /// Makes one try at issuing `count` numbers. It may give fewer, and fails if it has none.
    pub fn try_many(
        &self,
        &DatedKey { ref key, date }: &DatedKey,
        count: usize,
        deadline: Deadline,
    ) -> Result<Vec<i64>> {
        let mut start = None;
        loop {
            let served =
                self.store.try_once(deadline, || Ok(self.serve(key, count, start, deadline)))?;
            if served[0].clone()?.is_some() {
                return Ok(served.into_iter().map_while(|number| number.ok()?).collect());
            }
            start = Some(self.may_start(date)?);
        }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The first number that has been neither issued nor reserved.
    pub fn counter(&self, DatedKey { key, .. }: &DatedKey) -> Result<i64> {
        let wanted = key.clone();
        let value =
            self.store.read(move |connection| connection.read_counter(&wanted))?.unwrap_or(1);
        Ok(self.with_block(key, |block| block.saw(value)))
    }

    /// Moves a counter up to `next`, never down, and gives its new value.
    pub fn raise(&self, &DatedKey { ref key, date }: &DatedKey, next: u64) -> Result<i64> {
        let end = self.limits.last + 1;
        if !(1..=end as u64).contains(&next) {
            return Err(Error::Invalid(format!("next must be from 1 to {end}")));
        }
        // Raising the counter of order numbers is how an operator overrules the other keys.
        let is_for_orders = self.purpose == Purpose::Orders;
        let start = Some(if is_for_orders { self.purpose } else { self.may_start(date)? });
        let (raise_to, wanted) = (next as i64, key.clone());
        let change = CounterChange { floor: i64::MIN, add: 0, raise_to, end, start };
        let before =
            self.store.write(move |connection| connection.change_counter(&wanted, change))?;
        Ok(self.with_block(key, |block| block.saw(change.applied_to(before.unwrap_or(1)))))
    }

    fn may_start(&self, date: Date) -> Result<Purpose> {
        other_keys::may_start(&self.store, self.purpose, &self.pattern, date)
    }

    /// Finds a number for each waiting caller, in at most one round trip. It is `None` if the
    /// counter is missing.
    fn serve(
        &self,
        key: &CounterKey,
        callers: usize,
        start: Option<Purpose>,
        deadline: Deadline,
    ) -> Vec<Result<Option<i64>>> {
        let served_with = |number| Ok(Some(number));
        let mut served: Vec<_> = self.with_block(key, |block| {
            (0..callers).map_while(|_| block.take()).map(served_with).collect()
        });
        let wanted = callers - served.len();
        if wanted > 0 {
            let rest = match self.reserve(key, wanted as i64, start, deadline) {
                Ok(Some(mut reserved)) => {
                    served.extend(reserved.by_ref().take(wanted).map(served_with));
                    self.with_block(key, |block| block.keep(reserved));
                    None
                }
                other => Some(other.map(|_| None)),
            };
            let exhausted = || {
                Err(Error::Exhausted(format!("all {} numbers of {key} are used", self.limits.last)))
            };
            served.resize_with(callers, || rest.clone().unwrap_or_else(exhausted));
        }
        served
    }

    fn reserve(
        &self,
        key: &CounterKey,
        wanted: i64,
        start: Option<Purpose>,
        deadline: Deadline,
    ) -> Result<Option<Range<i64>>> {
        let (floor, size) =
            self.with_block(key, |block| (block.floor, block.next_size(self.limits.max_block)));
        let (add, end, name) = (wanted.max(size), self.limits.last + 1, key.clone());
        let change = CounterChange { floor, add, raise_to: 0, end, start };
        let first = self
            .store
            .try_write(deadline, move |connection| connection.change_counter(&name, change))?;
        // A counter that has been removed must not be started again, or other handles would go on from 1.
        if first.unwrap_or(1) < floor {
            let command = if self.purpose == Purpose::Orders { "orders" } else { "sequence" };
            return Err(Error::Store(format!(
                "the counter of {key} went back from {floor} to {}, as after a restored backup: raise \
                 it above every number issued, with `dueq {command} raise`",
                first.unwrap_or(1)
            )));
        }
        let Some(first) = first else { return Ok(None) };
        self.with_block(key, |block| block.note_reserved(size));
        Ok(Some(first..change.applied_to(first)))
    }

    /// A joined store remembers nothing, since a rollback takes its counters back.
    fn with_block<T>(&self, key: &CounterKey, visit: impl FnOnce(&mut Block) -> T) -> T {
        if self.store.is_joined() {
            return visit(&mut Block::default());
        }
        let _pass = fork::enter(Scope::Local);
        let mut blocks = lock(&self.blocks);
        let place = blocks.iter().rposition(|(kept, _)| kept == key).unwrap_or_else(|| {
            if blocks.len() == KEPT_KEYS {
                blocks.pop_front();
            }
            blocks.push_back((key.clone(), Block::default()));
            blocks.len() - 1
        });
        visit(&mut blocks[place].1)
    }
}
