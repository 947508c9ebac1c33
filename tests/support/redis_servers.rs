//! Throwaway Redis servers: one alone, a Sentinel group, and a cluster.

use super::{Server, Target, eventually, free_port};
use dueq::{Store, StoreOptions};
use redis::{FromRedisValue, RedisResult};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

const DURABLE: &str = "appendonly yes\nappendfsync always\nsave \"\"\nrepl-diskless-sync-delay 0";

pub struct Redis(pub Server);

impl Redis {
    /// A durable server with order counters, and with these further lines of configuration.
    pub fn start(settings: &str) -> Self {
        let redis = Self::blank(settings);
        // Some settings are there to make dueq refuse the server.
        let _ = redis.migrate();
        redis
    }

    /// One on which nothing has been stored.
    pub fn blank(settings: &str) -> Self {
        Self::launch(&format!("{DURABLE}\n{settings}"), &[], free_port())
    }

    fn launch(settings: &str, flags: &[&str], port: u16) -> Self {
        let directory = TempDir::new().unwrap();
        fs::write(
            directory.path().join("redis.conf"),
            format!("bind 127.0.0.1\nport {port}\n{settings}\n"),
        )
        .unwrap();
        let mut command = server();
        command.arg("./redis.conf").args(flags);
        Self(Server::start(command, port, directory))
    }

    /// The major and minor version of the servers under test, or zeros if there are none.
    pub fn version() -> [u32; 2] {
        let said = server().arg("--version").output().map(|output| output.stdout);
        let said = String::from_utf8(said.unwrap_or_default()).unwrap();
        let mut numbers = said.split("v=").skip(1).flat_map(|version| version.split('.'));
        [(); 2].map(|()| numbers.next().map_or(0, |number| number.parse().unwrap()))
    }

    pub fn migrate(&self) -> dueq::Result<Store> {
        let options = StoreOptions { migrate: true, relaxed: true, ..StoreOptions::default() };
        Store::open(self.url(), &options)
    }

    pub fn try_ask<T: FromRedisValue>(&self, words: &str) -> RedisResult<T> {
        let mut command = redis::Cmd::new();
        words.split(' ').for_each(|word| _ = command.arg(word));
        command.query(&mut redis::Client::open(self.url())?.get_connection()?)
    }

    pub fn ask<T: FromRedisValue>(&self, words: &str) -> T {
        self.try_ask(words).unwrap_or_else(|error| panic!("{words}: {error}"))
    }

    pub fn tell(&self, words: &str) {
        self.ask::<redis::Value>(words);
    }

    /// A field of `INFO`, or nothing if the server gives none.
    pub fn info(&self, name: &str) -> String {
        let (text, prefix) = (self.ask::<String>("INFO all"), format!("{name}:"));
        text.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap_or_default().into()
    }

    pub fn await_info(&self, name: &str, value: &str) {
        eventually(&format!("{name}:{value}"), || self.info(name) == value);
    }

    /// Stops the process for good, with its connections left open.
    pub fn freeze(&self) {
        let process = self.info("process_id").parse().unwrap();
        // SAFETY: it is our own child, and has not been waited for.
        assert_eq!(unsafe { libc::kill(process, libc::SIGSTOP) }, 0);
    }

    /// Unlike a kill, this also ends a child that is saving or rewriting.
    pub fn shut_down(&self) {
        self.tell("CONFIG SET appendonly no");
        assert!(self.try_ask::<()>("SHUTDOWN NOSAVE").is_err());
    }

    pub fn replica(&self) -> Self {
        let online = || self.ask::<String>("INFO replication").matches("state=online").count();
        let (before, replica) =
            (online(), Self::blank(&format!("replicaof 127.0.0.1 {}", self.0.port)));
        eventually("the replica to catch up", || online() > before);
        replica.await_info("master_link_status", "up");
        replica
    }
}

impl Target for Redis {
    fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.0.port)
    }

    fn set_sequence(&self, key: &str, next: Option<i64>) {
        self.tell(&next.map_or(format!("HDEL dueq:order_sequence {key}"), |next| {
            format!("HSET dueq:order_sequence {key} {next}")
        }));
    }

    fn server(&self) -> Option<&Server> {
        Some(&self.0)
    }

    fn rerouted(&self, through: u16) -> (u16, String) {
        (self.0.port, format!("redis://127.0.0.1:{through}"))
    }
}

/// A master, two replicas and three Sentinels.
pub struct Sentinels {
    pub servers: [Redis; 3],
    pub sentinels: [Redis; 3],
}

impl Sentinels {
    pub fn start() -> Self {
        let master = Redis::blank("");
        let (first, second) = (master.replica(), master.replica());
        let settings = format!(
            "sentinel monitor shop 127.0.0.1 {} 2\nsentinel down-after-milliseconds shop 2000\nsentinel failover-timeout shop 3000",
            master.0.port
        );
        let sentinels = [(); 3].map(|()| Redis::launch(&settings, &["--sentinel"], free_port()));
        for (sentinel, others) in
            sentinels.iter().flat_map(|sentinel| [(sentinel, "SENTINELS"), (sentinel, "REPLICAS")])
        {
            eventually("Sentinels to meet", || {
                sentinel.ask::<Vec<redis::Value>>(&format!("SENTINEL {others} shop")).len() == 2
            });
        }
        Self { servers: [master, first, second], sentinels }
    }
}

impl Target for Sentinels {
    fn url(&self) -> String {
        format!("redis+sentinel://{}/shop", hosts(&self.sentinels))
    }
}

/// Three masters.
pub struct Cluster(pub [Redis; 3]);

impl Cluster {
    pub fn start() -> Self {
        let nodes = [(); 3].map(|()| Redis::blank("cluster-enabled yes"));
        let mut create = Command::new("redis-cli");
        create.args(["--cluster", "create"]).args(hosts(&nodes).split(',')).arg("--cluster-yes");
        super::output_of(&mut create);
        for node in &nodes {
            eventually("the cluster to form", || {
                node.ask::<String>("CLUSTER INFO").contains("cluster_state:ok")
            });
        }
        Self(nodes)
    }

    /// Moves the slot of a queue to the next master, a key at a time, as `redis-cli` would.
    pub fn move_slot_of(&self, queue: &str) {
        let slot: u16 = self.0[0].ask(&format!("CLUSTER KEYSLOT {queue}"));
        let owner = self
            .0
            .iter()
            .position(|node| node.try_ask::<u8>(&format!("EXISTS {queue}")).is_ok())
            .unwrap();
        let (from, to) = (&self.0[owner], &self.0[(owner + 1) % 3]);
        let [from_id, to_id] = [from, to].map(|node| node.ask::<String>("CLUSTER MYID"));
        to.tell(&format!("CLUSTER SETSLOT {slot} IMPORTING {from_id}"));
        from.tell(&format!("CLUSTER SETSLOT {slot} MIGRATING {to_id}"));
        while let [key] = &from.ask::<Vec<String>>(&format!("CLUSTER GETKEYSINSLOT {slot} 1"))[..] {
            std::thread::sleep(super::ms(10));
            from.tell(&format!("MIGRATE 127.0.0.1 {} {key} 0 30000", to.0.port));
        }
        for node in [to, from, &self.0[(owner + 2) % 3]] {
            node.tell(&format!("CLUSTER SETSLOT {slot} NODE {to_id}"));
        }
    }
}

impl Target for Cluster {
    fn url(&self) -> String {
        format!("redis+cluster://{}", hosts(&self.0))
    }
}

/// A cluster with one master, which serves every slot.
pub struct Shard {
    pub master: Redis,
    pub replicas: Vec<Redis>,
}

impl Shard {
    pub fn start(replicas: usize, settings: &str) -> Self {
        let start = || Redis::blank(&format!("cluster-enabled yes\n{settings}"));
        let (master, replicas) = (start(), Vec::from_iter((0..replicas).map(|_| start())));
        let slots = Vec::from_iter((0..16384).map(|slot| slot.to_string()));
        master.tell(&format!("CLUSTER ADDSLOTS {}", slots.join(" ")));
        let replicate = format!("CLUSTER REPLICATE {}", master.ask::<String>("CLUSTER MYID"));
        for replica in &replicas {
            replica.tell(&format!("CLUSTER MEET 127.0.0.1 {}", master.0.port));
            eventually("the nodes to meet", || replica.try_ask::<()>(&replicate).is_ok());
            replica.await_info("master_link_status", "up");
        }
        eventually("the cluster to form", || {
            master.ask::<String>("CLUSTER INFO").contains("cluster_state:ok")
        });
        Self { master, replicas }
    }
}

impl Target for Shard {
    fn url(&self) -> String {
        format!("redis+cluster://127.0.0.1:{}", self.master.0.port)
    }
}

/// Debian's server is this program under another name, and its package starts no service.
fn server() -> Command {
    let mut command =
        Command::new(env::var("DUEQ_TEST_REDIS_SERVER").unwrap_or("redis-check-rdb".into()));
    command.arg0("redis-server");
    command
}

fn hosts(servers: &[Redis; 3]) -> String {
    servers.each_ref().map(|server| format!("127.0.0.1:{}", server.0.port)).join(",")
}
