//! What the system gives as its time zone. The command compiles this file too.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::{env, fs};

const SYSTEM_FILE: &str = "/etc/localtime";

/// A zone's name, a POSIX rule or a path.
pub(crate) fn name() -> OsString {
    let setting = env::var_os("TZ").unwrap_or(SYSTEM_FILE.into());
    OsStr::from_bytes(setting.as_bytes().strip_prefix(b":").unwrap_or(setting.as_bytes())).into()
}

/// Whether it means UTC even on a system that has no zone files.
pub(crate) fn means_utc(name: &OsStr) -> bool {
    if name == SYSTEM_FILE && fs::symlink_metadata(name).is_err() {
        return true;
    }
    // Small container images drop the zone files, and keep the link to one of them.
    let name = without_path(name);
    matches!(name.trim_start_matches("Etc/"), "" | "UTC" | "UCT" | "GMT" | "Universal" | "Zulu")
}

/// Turns the path of a zone file, or of a link to one, into the name of its zone.
pub(crate) fn without_path(name: &OsStr) -> String {
    let name = fs::read_link(name).unwrap_or(name.into());
    let name = name.to_string_lossy();
    name.rsplit_once("zoneinfo/").map_or(&*name, |(_, name)| name).into()
}
