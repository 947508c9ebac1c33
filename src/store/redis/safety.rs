//! What a server's settings let it promise.

use super::failure;
use super::route::Route;
use super::scripts::{Need, WAKE_CHANNEL};
use redis::{Connection, InfoDict, RedisResult};

/// Each must have this value for a write to be on disk before its answer.
const SYNCED: [(&str, &str); 3] =
    [("appendonly", "yes"), ("appendfsync", "always"), ("no-appendfsync-on-rewrite", "no")];

pub struct Safety {
    /// Why no queue may live here.
    unfit: Option<String>,
    /// Why a crash could lose writes.
    unsynced: Option<String>,
    is_replica: bool,
    pub in_cluster: bool,
    /// Those that are attached, those of them that have caught up, and those that also answer.
    pub replicas: usize,
    pub online_replicas: usize,
    pub prompt_replicas: usize,
    /// `min-replicas-to-write` is set, which Redis 6 does not apply to scripts by itself.
    pub demands_replica: bool,
}

impl Safety {
    pub fn read(connection: &mut Connection) -> RedisResult<Self> {
        let text = if_allowed::<String>(connection, &redis::cmd("INFO"))?;
        let mut problems = Vec::from_iter(
            text.is_none().then(|| "this user cannot run INFO to check the server".to_owned()),
        );
        for (setting, needed) in SYNCED {
            let found = if_allowed::<Vec<String>>(
                connection,
                redis::cmd("CONFIG").arg("GET").arg(setting),
            )?;
            problems.extend(match found.unwrap_or_default().get(1) {
                Some(value) if value == needed => None,
                Some(value) => Some(format!("{setting} is {value}, and must be {needed}")),
                None => Some(format!("{setting} cannot be read with CONFIG GET")),
            });
        }
        let unsynced = (!problems.is_empty()).then(|| problems.join("; "));

        let text = text.unwrap_or_default();
        let info = InfoDict::new(&text);
        let get = |name| info.get::<String>(name).unwrap_or_default();
        let version: Vec<u32> = get("redis_version").split('.').flat_map(str::parse).collect();
        let unfit = if !version.is_empty() && version[..] < [6, 2][..] {
            Some(format!(
                "the server is version {}, and must be 6.2 or later",
                get("redis_version")
            ))
        } else if get("maxmemory_policy").starts_with("allkeys") && get("maxmemory") != "0" {
            Some(format!(
                "maxmemory-policy is {}, which evicts messages: use noeviction",
                get("maxmemory_policy")
            ))
        } else {
            None
        };
        let online = || text.lines().filter(|line| line.contains("state=online"));
        // A replica reports every second, and its lag is the seconds since it last did.
        let is_prompt =
            |line: &&str| line.split(',').any(|field| matches!(field, "lag=0" | "lag=1"));
        Ok(Self {
            unfit,
            unsynced,
            is_replica: get("role") == "slave",
            in_cluster: get("cluster_enabled") == "1",
            replicas: info.get("connected_slaves").unwrap_or(0),
            demands_replica: info.contains_key(&"min_slaves_good_slaves"),
            online_replicas: online().count(),
            prompt_replicas: online().filter(is_prompt).count(),
        })
    }

    pub fn check(&self, need: Need) -> RedisResult<()> {
        let refusal = match (&self.unfit, &self.unsynced) {
            // A cluster's replica redirects the call by itself.
            _ if self.is_replica && !self.in_cluster => {
                return Err(failure::unavailable("the server is a replica"));
            }
            (Some(why), _) => why.clone(),
            (_, Some(why)) if need == Need::Counter => {
                format!("an order number could be issued twice, since {why}")
            }
            (_, Some(why)) if !need.is_relaxed() => {
                format!("{why}. DUEQ_STORE_RELAXED accepts that for queues")
            }
            _ if need == Need::Counter && self.replicas > 0 => return Err(no_counters()),
            _ => return Ok(()),
        };
        Err(failure::unsupported(refusal))
    }
}

pub fn troubles(route: &mut Route) -> Vec<(&'static str, &'static str)> {
    let (mut troubles, masters) = (Vec::new(), route.masters());
    let is_full = |info: InfoDict| matches!((info.get::<u64>("used_memory"), info.get("maxmemory")), (Some(used), Some(max @ 1..)) if used >= max);
    let mut memory = |master| {
        redis::from_redis_value(route.ask_master(master, redis::cmd("INFO").arg("memory")).ok()?)
            .ok()
    };
    if (0..masters).filter_map(&mut memory).any(is_full) {
        troubles.push((
            "it has reached maxmemory, and refuses sends",
            "Raise maxmemory, or drain or purge a queue.",
        ));
    }
    // No queue has an empty name, so this wakes nobody.
    if route.ask_master(0, redis::cmd("PUBLISH").arg(WAKE_CHANNEL).arg("")).is_err() {
        troubles.push((
            "this user cannot publish, so receivers wake up to a second late",
            "Grant &dueq:wake +publish +subscribe.",
        ));
    }
    troubles
}

pub fn no_counters() -> redis::RedisError {
    failure::unsupported(
        "order numbers need a single server with no replicas, since a failover can take a counter back",
    )
}

/// `None` if the command is forbidden or has been renamed away, as hosted services do.
fn if_allowed<T: redis::FromRedisValue>(
    connection: &mut Connection,
    command: &redis::Cmd,
) -> RedisResult<Option<T>> {
    match command.query(connection) {
        Err(error) if matches!(error.code(), Some("NOPERM" | "ERR")) => Ok(None),
        result => result.map(Some),
    }
}
