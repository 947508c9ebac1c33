//! Durations and times, as people write and read them.

use crate::zone_setting;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp, ZonedDateTime};
use std::time::Duration;

pub fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    if text == "0" {
        return Ok(Duration::ZERO);
    }
    let span: Span = text
        .to_lowercase()
        .parse()
        .map_err(|_| "write a number and a unit, such as 90s, 30m, 1h30m or \"2 days\"")?;
    let duration = span.to_duration(SpanRelativeTo::days_are_24_hours());
    let duration = duration.map_err(|_| "months and years vary in length: count in days")?;
    duration.try_into().map_err(|_| "it is negative".into())
}

/// Rounded up, so that nothing is due early.
pub fn unix_ms(text: &str) -> Result<i64, String> {
    let text = text.trim();
    let time = match (
        text.parse::<ZonedDateTime>(),
        text.parse::<Timestamp>(),
        text.parse::<DateTime>(),
    ) {
        (Ok(zoned), ..) => zoned.timestamp(),
        (Err(error), ..) if text.contains('[') => return Err(error.to_string()),
        (_, Ok(time), _) => time,
        (.., Ok(local)) => system_zone()?
            .to_ambiguous_timestamp(local)
            .unambiguous()
            .map_err(|_| "clocks change around that time: add an offset, such as +01:00")?,
        _ => {
            return Err(
                "write it year first, such as \"2027-01-31 09:00\" or 2027-01-31T09:00+08:00"
                    .into(),
            );
        }
    };
    Ok(time.as_millisecond() + i64::from(time.subsec_nanosecond() % 1_000_000 > 0))
}

/// `TimeZone::system` would fall back to UTC without a word.
fn system_zone() -> Result<TimeZone, String> {
    TimeZone::try_system().or_else(|_| {
        let name = zone_setting::name();
        if zone_setting::means_utc(&name) {
            return Ok(TimeZone::UTC);
        }
        Err(format!(
            "the system's time zone, {name:?}, cannot be found: install tzdata, correct TZ, or add \
             an offset, such as +08:00"
        ))
    })
}

/// The offset is shown, so the time is true even where UTC has to stand in for the system's zone.
pub fn show_time(unix_ms: i64) -> String {
    let zone = system_zone().unwrap_or(TimeZone::UTC);
    let local = |time| ZonedDateTime::new(time, zone).strftime("%F %T%:z").to_string();
    Timestamp::from_millisecond(unix_ms).map_or(format!("{unix_ms} ms"), local)
}

/// To the second, once it is that long.
pub fn show_duration(millis: i64) -> String {
    format!(
        "{:#}",
        SignedDuration::from_millis(if millis < 1000 { millis } else { millis / 1000 * 1000 })
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_write_them() {
        for text in ["90m", "1h30m", " 1 Hour, 30 Minutes ", "1.5h", "PT1H30M", "01:30:00"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(5400)), "{text}");
        }
        assert_eq!(duration("1 week 1d"), Ok(Duration::from_secs(8 * 86_400)));
        assert!(
            ["30", "", "1 month", "-5m", "5m ago", "1:30"]
                .iter()
                .all(|text| duration(text).is_err())
        );
    }

    #[test]
    fn times_keep_their_zone_and_ambiguous_ones_are_refused() {
        for text in [
            "2027-01-01T00:00Z",
            "2027-01-01 08:00+08:00",
            "2027-01-01 08:00[Asia/Shanghai]",
            "2026-12-31T23:59:59.9991Z",
        ] {
            assert_eq!(unix_ms(text), Ok(1_798_761_600_000), "{text}");
        }
        assert!(
            ["01/02/2027", "09:00", "2027-01-01 08:00[No/Where]"]
                .iter()
                .all(|text| unix_ms(text).is_err())
        );
    }
}
