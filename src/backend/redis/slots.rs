//! The answer to `CLUSTER SLOTS`, which names the masters of a cluster.

use super::failure;
use super::info::Endpoint;
use redis::{Arg, Cmd, RedisResult, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

const SLOTS: u16 = 16384;

/// The first slot of each range, and the index of its master.
#[derive(Default)]
pub struct Ranges(BTreeMap<u16, usize>);

impl Ranges {
    /// For the keys that have `tag` in their braces.
    pub fn master_of(&self, tag: &[u8]) -> Option<usize> {
        let slot = crc16::State::<crc16::XMODEM>::calculate(tag) % SLOTS;
        self.0.range(..=slot).next_back().map(|(_, &master)| master)
    }
}

pub fn command() -> Cmd {
    redis::cmd("CLUSTER").arg("SLOTS").clone()
}

pub fn is_command(command: &Cmd) -> bool {
    command.args_iter().eq([Arg::Simple(&b"CLUSTER"[..]), Arg::Simple(b"SLOTS")])
}

/// A node that has no address to give means the host at which it was asked.
pub fn fill_in_hosts(slots: &mut Value, asked_host: &str) {
    let is_unspecified = |host: &Value| match host {
        Value::BulkString(host) => {
            let address = String::from_utf8_lossy(host).parse::<IpAddr>();
            host.is_empty() || address.is_ok_and(|address| address.is_unspecified())
        }
        _ => *host == Value::Nil,
    };
    let nodes = items(slots).iter_mut().flat_map(|range| items(range).iter_mut().skip(2));
    for host in nodes.filter_map(|node| items(node).first_mut()) {
        if is_unspecified(host) {
            *host = Value::BulkString(asked_host.into());
        }
    }
}

/// At least one, and all of them: the queues of a master that was left out would seem not to exist.
pub fn masters(slots: &[Vec<Value>]) -> RedisResult<(Vec<Endpoint>, Ranges)> {
    let master = |range: &Vec<Value>| match range.get(2).and_then(Value::as_sequence) {
        Some([Value::BulkString(host), Value::Int(port), ..]) if host != b"?" => {
            Ok((String::from_utf8_lossy(host).into(), *port as u16))
        }
        _ => Err(failure::unsupported(
            "the cluster gives no address for a master: set its cluster-announce-hostname",
        )),
    };
    let masters = slots.iter().map(master).collect::<RedisResult<BTreeSet<_>>>()?;
    if masters.is_empty() {
        return Err(failure::unavailable("no node of the cluster serves a slot"));
    }
    let range = |range: &Vec<Value>| {
        let (Value::Int(first), endpoint) = (range.first()?, master(range).ok()?) else {
            return None;
        };
        Some((*first as u16, masters.iter().position(|known| *known == endpoint)?))
    };
    let ranges = Ranges(slots.iter().filter_map(range).collect());
    Ok((masters.into_iter().collect(), ranges))
}

fn items(value: &mut Value) -> &mut [Value] {
    if let Value::Array(items) = value { items } else { &mut [] }
}
