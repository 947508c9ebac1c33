//! The times of a cron expression in a time zone.

use crate::store::contract::{MAX_CRON, MAX_ZONE, Rule, check_size};
use crate::time::LATEST_MS;
use crate::{Error, Result};
use croner::parser::{CronParser, FixedTimeRule, Year};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

pub struct Cron {
    expression: croner::Cron,
    zone: TimeZone,
    /// It has one spelling, so that hosts which differ only in spaces or letter case agree.
    pub rule: Rule,
}

impl Cron {
    pub fn new(cron: &str, zone: TimeZone) -> Result<Self> {
        check_size(cron.len(), MAX_CRON, "cron")?;
        let time_zone = zone.iana_name().unwrap_or_default().to_owned();
        check_size(time_zone.len(), MAX_ZONE, "time_zone")?;
        let cron = Vec::from_iter(cron.split_whitespace()).join(" ").to_ascii_uppercase();
        let parse = |rule| {
            let parser = CronParser::builder().year(Year::Disallowed).fixed_time_rule(rule).build();
            parser.parse(&cron).map_err(|error| {
                Error::Invalid(format!(
                    "cron {cron:?} is not valid as five fields, or six with seconds first: {}",
                    error.to_string().escape_debug()
                ))
            })
        };
        // A time of day runs once when the clocks change. A rule for every hour goes by elapsed time
        // instead, or it would stop for the hour that is repeated.
        let mut expression = parse(FixedTimeRule::All)?;
        if (0..24).all(|hour| expression.pattern.hour_match(hour).is_ok_and(|matches| matches)) {
            expression = parse(FixedTimeRule::SingleValue)?;
        }
        Ok(Self { expression, zone, rule: Rule { cron, time_zone } })
    }

    /// The first time that is later than `unix_ms`, or the last that a store holds if there is none.
    pub fn next_after(&self, unix_ms: i64) -> i64 {
        let start = Timestamp::from_second(unix_ms.div_euclid(1000)).ok();
        let start = start.map(|start| ZonedDateTime::new(start, self.zone.clone()));
        let next = start.and_then(|start| self.expression.find_next_occurrence(&start, false).ok());
        next.map_or(LATEST_MS, |next| next.timestamp().as_millisecond())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The next times, in UTC. Each search starts just after the time before, as a receiver's does.
    fn times(cron: &str, zone: &str, start: &str, count: usize) -> Vec<String> {
        let cron = Cron::new(cron, crate::time::zone_named(zone).unwrap()).unwrap();
        let mut time = start.parse::<Timestamp>().unwrap().as_millisecond();
        let mut next = || {
            time = cron.next_after(time + 7);
            Timestamp::from_millisecond(time).unwrap().strftime("%m-%d %T").to_string()
        };
        (0..count).map(|_| next()).collect()
    }

    #[test]
    fn five_fields_or_six_are_read_as_cron_reads_them() {
        let times = |cron| times(cron, "Asia/Shanghai", "2027-01-01T00:00Z", 2);
        assert_eq!(times("30 9 * * *"), ["01-01 01:30:00", "01-02 01:30:00"]);
        assert_eq!(times("*/20 * * * * *"), ["01-01 00:00:20", "01-01 00:00:40"]);
        for sunday in ["0 8 * * 0", "0 8 * * 7", " 0\t8 * *  sun\r\n", "@weekly"] {
            assert!(times(sunday)[1].starts_with(if sunday == "@weekly" {
                "01-09"
            } else {
                "01-10"
            }));
        }
        // With both kinds of day, either will do.
        assert_eq!(times("0 8 5 * MON"), ["01-04 00:00:00", "01-05 00:00:00"]);
    }

    #[test]
    fn a_time_that_summer_time_skips_or_repeats_runs_once() {
        let times = |cron, start, count| times(cron, "Europe/Berlin", start, count);
        assert_eq!(
            times("30 2 * * *", "2027-03-27T12:00Z", 2),
            ["03-28 01:00:00", "03-29 00:30:00"]
        );
        assert_eq!(
            times("30 2 * * *", "2027-10-30T12:00Z", 2),
            ["10-31 00:30:00", "11-01 01:30:00"]
        );
        assert_eq!(
            times("*/30 2 * * *", "2027-03-27T12:00Z", 2),
            ["03-28 01:00:00", "03-29 00:00:00"]
        );
        assert_eq!(
            times("30 2,14 * * *", "2027-10-31T00:00Z", 2),
            ["10-31 00:30:00", "10-31 13:30:00"]
        );
        // The first pass has had its run by the time of this search.
        assert_eq!(times("30 2 * * *", "2027-10-31T01:10Z", 1), ["11-01 01:30:00"]);
    }

    #[test]
    fn a_rule_for_every_hour_goes_by_elapsed_time() {
        for (start, day) in [("2027-03-28T00:00Z", "03-28"), ("2027-10-31T00:00Z", "10-31")] {
            let hourly = ["00", "01", "02"].map(|hour| format!("{day} {hour}:30:00"));
            assert_eq!(times("30 * * * *", "Europe/Berlin", start, 3), hourly);
        }
    }

    #[test]
    fn what_is_no_rule_is_refused() {
        for cron in
            ["", "* * * *", "* * * * * * *", "60 * * * *", "*/0 * * * *", "0 9 * * 一", "\x1b"]
        {
            let error = Cron::new(cron, TimeZone::UTC).err().unwrap();
            assert!(matches!(&error, Error::Invalid(text) if !text.contains('\x1b')), "{error}");
        }
        assert_eq!(Cron::new("0 0 30 2 *", TimeZone::UTC).unwrap().next_after(0), LATEST_MS);
    }
}
