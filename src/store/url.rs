//! Picks the store that a URL names. No error repeats the URL, which may hold a password.

use super::StoreOptions;
use super::backend::Backend;
use crate::sys::os;
use crate::time::Deadline;
use crate::{Error, Result};
use std::ffi::OsStr;
use std::sync::Arc;

#[allow(unused_variables, unreachable_code, reason = "a build may have no stores, or all")]
pub fn backend(
    url: &OsStr,
    options: &StoreOptions,
    deadline: Deadline,
) -> Result<Arc<dyn Backend>> {
    // A URL read from a file or a form often has a line end or a space on it.
    let url = url.as_encoded_bytes().trim_ascii();
    let mut parts = url.splitn(2, |&byte| byte == b':');
    let (scheme, rest) = (parts.next().unwrap_or_default(), parts.next());
    let scheme = String::from_utf8_lossy(scheme).to_ascii_lowercase();
    let feature = match (&*scheme, rest) {
        ("sqlite", Some(path)) => {
            #[cfg(feature = "sqlite")]
            return Ok(Arc::new(super::sqlite::Sqlite::open(os::os_str(path), options, deadline)?));
            #[cfg(not(feature = "sqlite"))]
            "sqlite"
        }
        ("odbc", Some(connection_string)) => {
            #[cfg(feature = "odbc")]
            return Ok(Arc::new(super::odbc::Odbc::new(connection_string, options)?));
            #[cfg(not(feature = "odbc"))]
            "odbc"
        }
        (
            "redis" | "rediss" | "redis+sentinel" | "rediss+sentinel" | "redis+cluster"
            | "rediss+cluster" | "redis+unix" | "unix",
            Some(rest),
        ) => {
            #[cfg(feature = "redis")]
            return Ok(Arc::new(super::redis::Redis::new(&scheme, rest, options)?));
            #[cfg(not(feature = "redis"))]
            "redis"
        }
        _ => return Err(Error::Invalid("url must start with sqlite:, odbc: or redis://".into())),
    };
    Err(Error::Unsupported(format!(
        "url needs the {feature} feature, which this build of dueq lacks"
    )))
}
