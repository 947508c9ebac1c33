//! The one source of the numbers that procedures and scripts share with the library.

use super::change::Status;
use super::{
    DEFAULT_LAST, DEFAULT_LEASE_MS, DEFAULT_MAX_ATTEMPTS, MAX_BATCH, MAX_BODY, MAX_KEY, MAX_LAST,
    MAX_NAME, MAX_PRIORITY, MAX_REASON, MAX_SEQUENCE_KEY, Phase, RUN_TIME_SIZE, Version,
};
use crate::time::LATEST_MS;

pub(crate) const CONSTANTS: [(&str, i64); 28] = [
    ("FORMAT", Version::CURRENT.format),
    ("REVISION", Version::CURRENT.revision),
    ("MIN_LIBRARY", Version::CURRENT.min_library),
    ("MAX_BATCH", MAX_BATCH as i64),
    ("MAX_BODY", MAX_BODY as i64),
    ("MAX_KEY", MAX_KEY as i64),
    ("MAX_NAME", MAX_NAME as i64),
    ("MAX_REASON", MAX_REASON as i64),
    ("MAX_PRIORITY", MAX_PRIORITY as i64),
    ("RUN_TIME_SIZE", RUN_TIME_SIZE as i64),
    ("LATEST_MS", LATEST_MS),
    ("MAX_SEQUENCE_KEY", MAX_SEQUENCE_KEY as i64),
    ("MAX_LAST", MAX_LAST as i64),
    ("DEFAULT_LAST", DEFAULT_LAST as i64),
    ("DEFAULT_LEASE_MS", DEFAULT_LEASE_MS as i64),
    ("DEFAULT_MAX_ATTEMPTS", DEFAULT_MAX_ATTEMPTS as i64),
    ("WAITING", Phase::Waiting as i64),
    ("LEASED", Phase::Leased as i64),
    ("LAST", Phase::Last as i64),
    ("BEHIND", Phase::Behind as i64),
    ("ADVANCED", Status::ADVANCED),
    ("OK", Status::OK),
    ("EMPTY", Status::EMPTY),
    ("NOT_FOUND", Status::NOT_FOUND),
    ("DUPLICATE", Status::DUPLICATE),
    ("TOO_LATE", Status::TOO_LATE),
    ("LEASE_LOST", Status::LEASE_LOST),
    ("EXHAUSTED", Status::EXHAUSTED),
];
