//! Decides what a Redis error means. Our own verdicts travel through the crate as error codes,
//! which its cluster client passes on and never retries.

use super::address::Address;
use crate::Error;
use crate::store::contract::Version;
use redis::{ErrorKind, RedisError};

/// Refusals that come before a script runs or at its first write, and that pass.
const PASSING: [&str; 9] = [
    "LOADING",
    "BUSY",
    "MASTERDOWN",
    "CLUSTERDOWN",
    "TRYAGAIN",
    "MOVED",
    "ASK",
    "READONLY",
    "NOREPLICAS",
];
/// Those that come at the same points, and need an operator.
const LASTING: [&str; 2] = ["OOM", "MISCONF"];
const DENIALS: [&str; 3] = ["NOAUTH", "WRONGPASS", "NOPERM"];

pub fn in_doubt(why: impl ToString) -> RedisError {
    redis::make_extension_error("DUEQDOUBT".into(), Some(why.to_string()))
}

pub fn unsupported(why: impl ToString) -> RedisError {
    redis::make_extension_error("DUEQUNSUPPORTED".into(), Some(why.to_string()))
}

pub fn unavailable(why: impl ToString) -> RedisError {
    redis::make_extension_error("DUEQUNAVAILABLE".into(), Some(why.to_string()))
}

/// Whether the server may have said nothing, or may yet say something that a later call would read.
pub fn is_unanswered(error: &RedisError) -> bool {
    matches!(error.code(), None | Some("DUEQDOUBT" | "DUEQUNAVAILABLE"))
}

/// Explains the format, revision and oldest library that a script has refused.
fn version_refusal(numbers: &str) -> Option<Error> {
    let mut numbers = numbers.split(' ').map_while(|number| number.parse().ok());
    let (format, revision, min_library) = (numbers.next()?, numbers.next()?, numbers.next()?);
    Version { format, revision, min_library }.check_usable().err()
}

/// A node reports any doubt as such, so a bare I/O error here means that nothing was sent.
pub fn explain(error: &RedisError, address: &Address) -> Error {
    let text = address.redact(format!("Redis: {error}"));
    let detail = || address.redact(format!("Redis: {}", error.detail().unwrap_or_default()));
    let code = error.code().unwrap_or_default();
    // Redis 6 wraps an error from inside a script in one of its own.
    let among = |codes: &[&str]| {
        codes.iter().any(|known| code == *known || text.contains(&format!("-{known} ")))
    };
    let is_denial = ["uthentication", "NOAUTH"].iter().any(|words| text.contains(words));
    match code {
        "DUEQDOUBT" => Error::InDoubt(detail()),
        "DUEQUNSUPPORTED" => Error::Unsupported(detail()),
        "DUEQUNAVAILABLE" => Error::Unavailable(detail()),
        "DUEQSCHEMA" => Error::Schema(detail()),
        "DUEQVERSION" => version_refusal(error.detail().unwrap_or_default()).unwrap_or_else(|| {
            Error::Schema(format!("Redis: the queue has an unknown version: {text}"))
        }),
        _ if among(&PASSING) => Error::Unavailable(text),
        _ if among(&LASTING) => Error::Store(text),
        _ if among(&DENIALS) || is_denial => {
            Error::Denied(format!("check the user, password and permissions: {text}"))
        }
        "" if error.kind() == ErrorKind::InvalidClientConfig => {
            Error::Invalid(format!("url: {text}"))
        }
        "" => Error::Unavailable(format!("cannot connect: {text}")),
        // A script that stops on any other error keeps what it had written.
        _ => Error::InDoubt(text),
    }
}
