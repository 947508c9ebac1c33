//! The Lua scripts, and the commands that run them.
//!
//! A script is named by the hash of its text, so each library runs its own. Its arguments and its
//! answer may therefore change in any release, and only what it stores is part of the format.

use super::keys::QUEUE_KEYS;
use super::pipeline::{self, command, refusal};
use crate::store::contract::CONSTANTS;
use redis::{Cmd, Connection, RedisResult, Script, Value};

macro_rules! lua {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("lua/", $name, ".lua"))),+)
    };
}

#[derive(Clone, Copy)]
pub enum Lua {
    Apply,
    NextVisible,
    Select,
    CountPhases,
    LookSetting,
    ListSchedules,
    UpgradeQueue,
    UpgradeStore,
    Counter,
    ListCounters,
    CreateCounters,
    Touch,
}

/// In the order of `Lua`. `scripts/lint-lua.sh` reads this list.
const SOURCES: [&str; 12] = [
    lua!("version", "queue", "setting", "messages", "changes", "claim", "controls", "apply"),
    lua!("version", "queue", "setting", "next_visible"),
    lua!("version", "queue", "select"),
    lua!("version", "queue", "count_phases"),
    lua!("version", "queue", "setting", "look_setting"),
    lua!("version", "queue", "list_schedules"),
    lua!("version", "queue", "upgrade_queue"),
    lua!("version", "upgrade_store"),
    lua!("version", "counters", "counter"),
    lua!("version", "counters", "list_counters"),
    lua!("create_counters"),
    lua!("touch"),
];

/// The scripts as the server gets them, each with the contract's constants in front.
fn texts() -> [String; SOURCES.len()] {
    let constants = CONSTANTS.map(|(name, value)| format!("local {name} = {value}; ")).concat();
    SOURCES.map(|source| format!("{constants}{source}"))
}

/// What a script needs of the node that runs it. It travels as the script's first argument, since
/// in a cluster only the crate's routing knows which node that will be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Relaxed,
    Read,
    /// What the script writes must outlive a crash or a failover.
    Write,
    /// So must what it reads, since an answer such as "not found" may rest on another's write.
    Lookup,
    Counter,
}

impl Need {
    const ALL: [Self; 5] = [Self::Relaxed, Self::Read, Self::Write, Self::Lookup, Self::Counter];

    /// Of a command that `call` made.
    pub fn of(command: &Cmd) -> Option<Self> {
        argument(command, 0).filter(|name| name == b"EVALSHA")?;
        Self::ALL.get(number(command, 3 + number(command, 2)?)?).copied()
    }

    pub fn is_durable(self) -> bool {
        matches!(self, Self::Write | Self::Lookup | Self::Counter)
    }
}

pub fn call(lua: Lua, keys: &[Vec<u8>], need: Need) -> Cmd {
    let mut command = redis::cmd("EVALSHA");
    command.arg(hash(lua)).arg(keys.len());
    keys.iter().for_each(|key| _ = command.arg(&key[..]));
    command.arg(need as i64);
    command
}

/// Each connection's thread has its own hashes, so a fork cannot catch a shared set half made.
fn hash(lua: Lua) -> String {
    thread_local!(static SCRIPTS: [Script; SOURCES.len()] = texts().map(|text| Script::new(&text)));
    SCRIPTS.with(|scripts| scripts[lua as usize].get_hash().to_owned())
}

/// Gives the server's answer for each script.
pub fn load(server: &mut Connection) -> RedisResult<[Value; SOURCES.len()]> {
    let loads = texts().map(|text| command(&["SCRIPT", "LOAD", &text]));
    pipeline::run(server, loads.each_ref().map(Some))
}

/// A write that changes nothing, given a key that never exists.
pub fn touch(absent_key: &[u8]) -> Cmd {
    redis::cmd("EVALSHA").arg((hash(Lua::Touch), 1, absent_key)).clone()
}

/// Runs `touch`, and then `next` before the server can flush its append-only file.
pub fn run_touch(
    server: &mut Connection,
    absent_key: &[u8],
    next: Option<&Cmd>,
) -> RedisResult<[Value; 2]> {
    let touch = touch(absent_key);
    let answers = pipeline::run(server, [Some(&touch), next])?;
    if refusal(&answers[0]) != Some("NOSCRIPT") {
        return Ok(answers);
    }
    load(server)?;
    pipeline::run(server, [Some(&touch), next])
}

/// The key that never exists, of a call on a queue.
pub fn absent_key(call: &Cmd) -> &[u8] {
    argument(call, 2 + QUEUE_KEYS.len()).unwrap_or_default()
}

fn argument(command: &Cmd, index: usize) -> Option<&[u8]> {
    match command.args_iter().nth(index)? {
        redis::Arg::Simple(bytes) => Some(bytes),
        _ => None,
    }
}

fn number(command: &Cmd, index: usize) -> Option<usize> {
    str::from_utf8(argument(command, index)?).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_keeps_its_need_with_any_number_of_keys() {
        for (keys, need) in [0, 1, 9, 10, 12, 100].into_iter().zip(Need::ALL.into_iter().cycle()) {
            let call = call(Lua::Apply, &vec![b"dueq:key".to_vec(); keys], need);
            assert_eq!(Need::of(&call), Some(need), "{keys} keys");
        }
    }
}
