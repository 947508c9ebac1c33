//! The Lua scripts, and the keys that they are given.

use crate::store::QueueName;
use redis::{Cmd, Script};

macro_rules! on_queue {
    ($name:literal) => {
        concat!(include_str!("lua/queue.lua"), include_str!(concat!("lua/", $name, ".lua")))
    };
}

#[derive(Clone, Copy)]
pub enum Lua {
    Apply,
    NextVisible,
    Select,
    Census,
    Counter,
}

/// In the order of `Lua`.
pub const SOURCES: [&str; 5] = [
    on_queue!("apply"),
    on_queue!("next_visible"),
    on_queue!("select"),
    on_queue!("census"),
    include_str!("lua/counter.lua"),
];

/// In the order that `queue.lua` expects.
const QUEUE_KEYS: [&str; 8] =
    ["counter", "states", "bodies", "keys", "waiting", "leased", "last", "absent"];
pub const COUNTER_KEYS: &str = "dueq:{*}:counter";
pub const ORDERS_KEY: &str = "dueq:order_sequence";
/// Carries the name of a queue that has something visible sooner than it had.
pub const WAKE_CHANNEL: &str = "dueq:wake";

/// What a script needs of the node that runs it. It travels as the script's first argument, since
/// in a cluster only the crate's routing knows which node that will be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Read,
    RelaxedRead,
    Write,
    RelaxedWrite,
    Counter,
}

impl Need {
    const ALL: [Self; 5] =
        [Self::Read, Self::RelaxedRead, Self::Write, Self::RelaxedWrite, Self::Counter];

    /// Of a command that `Scripts::call` made.
    pub fn of(command: &Cmd) -> Option<Self> {
        let mut arguments = command.args_iter().filter_map(|argument| match argument {
            redis::Arg::Simple(bytes) => Some(bytes),
            _ => None,
        });
        arguments.next().filter(|name| name == b"EVALSHA")?;
        let keys = arguments.nth(1)?[0] - b'0';
        Self::ALL.get(usize::from(arguments.nth(keys.into())?[0] - b'0')).copied()
    }

    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::RelaxedRead | Self::RelaxedWrite)
    }
}

/// The hash of each script.
pub struct Scripts([Script; 5]);

impl Scripts {
    pub fn new() -> Self {
        Self(SOURCES.map(Script::new))
    }

    pub fn call(&self, lua: Lua, keys: &[Vec<u8>], need: Need) -> Cmd {
        let mut command = redis::cmd("EVALSHA");
        command.arg(self.0[lua as usize].get_hash()).arg(keys.len());
        keys.iter().for_each(|key| _ = command.arg(&key[..]));
        command.arg(need as i64);
        command
    }
}

/// The name in braces decides the cluster slot, so any braces in it are escaped.
pub fn keys_of(queue: &QueueName) -> [Vec<u8>; 8] {
    let mut stem = b"dueq:{".to_vec();
    for &byte in queue.as_bytes() {
        match byte {
            b'%' | b'{' | b'}' => stem.extend(percent_encoding::percent_encode_byte(byte).bytes()),
            _ => stem.push(byte),
        }
    }
    QUEUE_KEYS.map(|suffix| [&stem, &b"}:"[..], suffix.as_bytes()].concat())
}

pub fn queue_of(counter_key: &[u8]) -> Option<Vec<u8>> {
    let escaped = counter_key.strip_prefix(b"dueq:{")?.strip_suffix(b"}:counter")?;
    Some(percent_encoding::percent_decode(escaped).collect())
}
