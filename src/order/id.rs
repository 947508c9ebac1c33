//! The format: business type (1), city code (6), channel (4), year (4) and sequence (8).

use crate::{Error, Result};
use std::fmt;
use std::io::Write;
use std::ops::Range;
use std::str::FromStr;

const LENGTH: usize = 23;
const BUSINESS: Range<usize> = 0..1;
const CITY: Range<usize> = 1..7;
const CHANNEL: Range<usize> = 7..11;
const YEAR: Range<usize> = 11..15;
const SEQUENCE: Range<usize> = 15..LENGTH;

/// An order number: 23 ASCII letters and digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OrderId([u8; LENGTH]);

impl OrderId {
    /// The caller's three fields, checked before a number is spent on them.
    pub(crate) fn unnumbered(business: &[u8], city: &[u8], channel: &[u8]) -> Result<Self> {
        let mut id = [b'0'; LENGTH];
        let fields =
            [("business", business, BUSINESS), ("city", city, CITY), ("channel", channel, CHANNEL)];
        for (name, value, place) in fields {
            if value.len() != place.len() || !value.iter().all(u8::is_ascii_alphanumeric) {
                let length = place.len();
                return Err(Error::Invalid(format!(
                    "{name} must be ASCII letters or digits, exactly {length}"
                )));
            }
            id[place].copy_from_slice(value);
        }
        Ok(Self(id))
    }

    pub(super) fn numbered(mut self, year: i16, sequence: u32) -> Self {
        write!(&mut self.0[YEAR.start..], "{year:04}{sequence:08}").expect("both are in range");
        self
    }

    /// Checks the form of an order number. It cannot tell whether that number was ever issued.
    pub fn parse(id: &[u8]) -> Result<Self> {
        let invalid = |why: &str| Error::Invalid(format!("id is not an order number: {why}"));
        let id = Self(
            id.try_into()
                .map_err(|_| invalid(&format!("it has {} bytes, not {LENGTH}", id.len())))?,
        );
        if !id.0.iter().all(u8::is_ascii_alphanumeric) {
            Err(invalid("it may hold only ASCII letters and digits"))
        } else if !id.0[YEAR.start..].iter().all(u8::is_ascii_digit) {
            Err(invalid("its last 12 characters must be digits"))
        } else if id.sequence() == 0 {
            Err(invalid("sequences start at 1"))
        } else {
            Ok(id)
        }
    }

    /// All 23 characters.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The business type.
    pub fn business(&self) -> &str {
        self.text(BUSINESS)
    }

    /// The city code.
    pub fn city(&self) -> &str {
        self.text(CITY)
    }

    /// The channel.
    pub fn channel(&self) -> &str {
        self.text(CHANNEL)
    }

    /// The calendar year in which it was issued.
    pub fn year(&self) -> i16 {
        self.text(YEAR).parse().expect("checked to be digits")
    }

    /// Its place in the year's sequence, from 1.
    pub fn sequence(&self) -> u32 {
        self.text(SEQUENCE).parse().expect("checked to be digits")
    }

    fn text(&self, place: Range<usize>) -> &str {
        str::from_utf8(&self.0[place]).expect("checked to be ASCII")
    }
}

impl FromStr for OrderId {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        Self::parse(id.as_bytes())
    }
}

impl fmt::Display for OrderId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.text(0..LENGTH))
    }
}

impl fmt::Debug for OrderId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
