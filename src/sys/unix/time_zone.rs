//! The system's time zone, as the C library has it.

use super::zone_setting;
use crate::{Error, Result, time};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use std::ffi::OsStr;
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The date at a Unix time.
pub(crate) fn local_date(unix_seconds: i64) -> Date {
    let fields = local_time(unix_seconds);
    jiff::civil::date((fields.tm_year + 1900) as i16, fields.tm_mon as i8 + 1, fields.tm_mday as i8)
}

/// Fails if the C library could not find the zone, since it then uses UTC without a word.
pub(crate) fn check(unix_seconds: i64) -> Result<()> {
    unsafe extern "C" {
        safe fn tzset();
    }
    // `localtime_r` alone would miss a change of TZ since the host's first use of it.
    tzset();
    if local_time(unix_seconds).tm_gmtoff != 0 {
        return Ok(());
    }
    let name = zone_setting::name();
    if zone_setting::means_utc(&name) || is_zone_file(&name) || name.to_str().is_some_and(is_rule) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the system's time zone, {name:?}, cannot be found: install tzdata, or correct TZ"
    )))
}

/// A name by which other hosts find the same zone.
pub(crate) fn iana_name() -> Result<String> {
    let setting = zone_setting::name();
    if zone_setting::means_utc(&setting) {
        return Ok("UTC".into());
    }
    let name = zone_setting::without_path(&setting);
    time::zone_named(&name).map(|_| name).map_err(|_| {
        Error::Invalid(format!(
            "the system's time zone, {setting:?}, has no name that can be stored: give time_zone, such as Asia/Shanghai"
        ))
    })
}

fn is_zone_file(name: &OsStr) -> bool {
    let directory = env::var_os("TZDIR").filter(|directory| !directory.is_empty());
    let path = directory.map_or(Path::new("/usr/share/zoneinfo").into(), PathBuf::from).join(name);
    path.is_file() && fs::read(path).is_ok_and(|data| TimeZone::tzif("", &data).is_ok())
}

/// Whether it is a POSIX rule. The C library lets one leave out the dates of summer time.
fn is_rule(name: &str) -> bool {
    TimeZone::posix(name).or_else(|_| TimeZone::posix(&format!("{name},M3.2.0,M11.1.0"))).is_ok()
}

fn local_time(unix_seconds: i64) -> libc::tm {
    let mut fields = MaybeUninit::zeroed();
    // SAFETY: both pointers are valid, and all zeroes is a valid `tm`.
    unsafe {
        libc::localtime_r(&(unix_seconds as libc::time_t), fields.as_mut_ptr());
        fields.assume_init()
    }
}
