//! A limit on deliveries, as people write it: `100/s`, `500/10m` or `none`.

use crate::when;
use dueq::RateLimit;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy)]
pub struct Rate(pub Option<RateLimit>);

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("none") {
            return Ok(Self(None));
        }
        let form = "write a count and a duration, such as 100/s or 500/10m, or none";
        let (count, per) = text.split_once('/').ok_or(form)?;
        let count = count.trim().parse().map_err(|_| form)?;
        let one = if per.trim().starts_with(char::is_alphabetic) { "1" } else { "" };
        let per = when::duration(&format!("{one}{per}"))?;
        if count == 0 || per.is_zero() {
            return Err("both must be above zero: `dueq pause` stops deliveries, and none removes the limit".into());
        }
        Ok(Self(Some(RateLimit { count, per })))
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(RateLimit { count, per }) => {
                let per = jiff::SignedDuration::from_millis(per.as_millis() as i64);
                write!(formatter, "{count}/{per:#}")
            }
            None => formatter.write_str("none"),
        }
    }
}
