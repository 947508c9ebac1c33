//! The names of dueq's keys.

use crate::store::contract::QueueName;

/// In the order that `queue.lua` expects.
pub const QUEUE_KEYS: [&str; 13] = [
    "counter",
    "states",
    "bodies",
    "keys",
    "waiting",
    "leased",
    "last",
    "behind",
    "groups",
    "schedules",
    "next_runs",
    "runs",
    "absent",
];
pub const COUNTER_KEYS: &str = "dueq:{*}:counter";
pub const ORDERS_KEY: &str = "dueq:order_sequence";
/// Records the counters that dueq started.
pub const STARTED_KEY: &str = "dueq:sequence";
/// Holds the version of the last library that upgraded every queue.
pub const VERSION_KEY: &str = "dueq:version";
/// Carries the name of a queue that has something visible sooner than it had.
pub const WAKE_CHANNEL: &str = "dueq:wake";

pub fn keys_of(queue: &QueueName) -> [Vec<u8>; 13] {
    some_keys_of(queue, QUEUE_KEYS)
}

pub fn some_keys_of<const N: usize>(queue: &QueueName, suffixes: [&str; N]) -> [Vec<u8>; N] {
    let name = escaped(queue);
    suffixes.map(|suffix| [b"dueq:{", &name[..], b"}:", suffix.as_bytes()].concat())
}

/// The name in braces decides the cluster slot, so any braces in it are escaped.
pub fn escaped(queue: &QueueName) -> Vec<u8> {
    let mut name = Vec::new();
    for &byte in queue.as_bytes() {
        match byte {
            b'%' | b'{' | b'}' => name.extend(percent_encoding::percent_encode_byte(byte).bytes()),
            _ => name.push(byte),
        }
    }
    name
}

pub fn queue_of(counter_key: &[u8]) -> Option<Vec<u8>> {
    let escaped = counter_key.strip_prefix(b"dueq:{")?.strip_suffix(b"}:counter")?;
    Some(percent_encoding::percent_decode(escaped).collect())
}
