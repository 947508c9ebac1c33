//! Order numbers: a yearly sequence with a format.

mod id;

pub use id::OrderId;

use crate::sequence::{BARE_YEAR, Issuer, Limits, Pattern};
use crate::store::contract::Purpose;
use crate::store::runtime::Store;
use crate::time::Deadline;
use crate::{Error, Result};
use jiff::civil::Date;
use std::sync::Arc;

/// The last sequence number of a year.
pub const MAX_SEQUENCE: u32 = 99_999_999;

/// Options for [`Orders::open`].
#[derive(Clone, Debug, Default)]
pub struct OrdersOptions {
    /// The IANA zone whose calendar gives the year: the system's by default.
    pub time_zone: Option<String>,
    /// Above 1, the handle reserves up to this many numbers at a time. That is faster, but numbers
    /// no longer rise across processes, and those unused at exit are lost.
    pub max_block: u32,
    /// The key of each year's counter, such as `ORDER_%Y`. It is `%Y` by default.
    pub key_pattern: Option<String>,
}

/// Issues order numbers. None is issued twice. Clones are the same handle.
#[derive(Clone)]
pub struct Orders(Arc<Issuer>);

impl Orders {
    /// Makes a handle, and checks that the store can keep a counter safely.
    pub fn open(store: &Store, options: &OrdersOptions) -> Result<Self> {
        let pattern = Pattern::new(options.key_pattern.as_deref().unwrap_or(BARE_YEAR).as_bytes())?;
        if !pattern.is_yearly() {
            return Err(Error::Invalid(
                "key_pattern must have %Y, and no %m or %d, since an order number shows only its year".into(),
            ));
        }
        let limits = Limits { last: MAX_SEQUENCE.into(), max_block: options.max_block };
        Issuer::open(store, Purpose::Orders, pattern, options.time_zone.as_deref(), limits)
            .map(|issuer| Self(Arc::new(issuer)))
    }

    /// Issues the next number of this year. Fails with `Exhausted` after the last.
    pub fn next(
        &self,
        business: impl AsRef<[u8]>,
        city: impl AsRef<[u8]>,
        channel: impl AsRef<[u8]>,
    ) -> Result<OrderId> {
        let id = OrderId::unnumbered(business.as_ref(), city.as_ref(), channel.as_ref())?;
        let year = self.year();
        Ok(id.numbered(year, self.0.next(&self.0.key_on(new_year(year)?))? as u32))
    }

    /// Makes one try at numbering `ids`. It may give only the first of them, and fails if it has none.
    pub(crate) fn try_many(&self, ids: &[OrderId], deadline: Deadline) -> Result<Vec<OrderId>> {
        let year = self.year();
        let numbers = self.0.try_many(&self.0.key_on(new_year(year)?), ids.len(), deadline)?;
        Ok(ids.iter().zip(numbers).map(|(id, number)| id.numbered(year, number as u32)).collect())
    }

    pub(crate) fn issuer(&self) -> &Issuer {
        &self.0
    }

    /// The year that a number issued now would have.
    pub fn year(&self) -> i16 {
        self.0.today().year()
    }

    /// The first sequence number of `year` that has been neither issued nor reserved.
    pub fn counter(&self, year: i16) -> Result<i64> {
        self.0.counter(&self.0.key_on(new_year(year)?))
    }

    /// Moves a year's counter up to `next`, never down, and returns its new value.
    pub fn raise(&self, year: i16, next: u32) -> Result<i64> {
        self.0.raise(&self.0.key_on(new_year(year)?), next.into())
    }
}

fn new_year(year: i16) -> Result<Date> {
    match year {
        1..=9999 => Ok(jiff::civil::date(year, 1, 1)),
        _ => Err(Error::Invalid("year must be from 1 to 9999".into())),
    }
}
