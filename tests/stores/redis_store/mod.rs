//! The Redis store: alone, under Sentinel and in a cluster.

mod access;
mod counters;
mod endpoints;
mod failover;
mod loading;
mod persistence;
mod replicas;
mod settings;
mod upgrades;

use crate::conformance;
use crate::support::redis_servers::{Cluster, Redis, Sentinels};
use crate::support::{HOUR, Suite, eventually, ms};
use crate::{event_loop, network, network_loops, network_programs, programs, shop};
use dueq::{Due, Orders, OrdersOptions, Queue, QueueOptions, Store, StoreOptions};

pub fn register(suite: &mut Suite) {
    let single = suite.group("redis", || Redis::start("")).shared(conformance::QUEUES);
    single
        .shared(conformance::NUMBERS)
        .shared(&[network::CASES, network_loops::CASES])
        .with_programs(|group| {
            group.shared(&[
                programs::CASES,
                crate::order_events::CASES,
                shop::CASES,
                network_programs::CASES,
            ])
        });
    suite
        .group("redis", || Redis::start(""))
        .with_programs(|group| group.shared(&[event_loop::CASES]));
    suite.group("redis", || ()).cases(access::CASES).cases(settings::CASES).cases(failover::CASES);
    suite
        .group("redis", || ())
        .cases(counters::CASES)
        .cases(endpoints::CASES)
        .cases(upgrades::CASES);
    suite.group("redis", || ()).cases(persistence::CASES).cases(replicas::CASES);
    suite
        .group("redis", || ())
        .needs(Redis::version() >= [7, 0], "slow loads and hidden endpoints, which need Redis 7")
        .cases(loading::CASES)
        .cases(endpoints::hidden::CASES);
    suite
        .group("sentinel", Sentinels::start)
        .shared(conformance::QUEUES)
        .with_programs(|group| group.shared(&[programs::CASES, crate::order_events::CASES]));
    suite
        .group("cluster", Cluster::start)
        .shared(conformance::QUEUES)
        .with_programs(|group| group.shared(&[programs::CASES, crate::order_events::CASES]));
}

fn open(url: &str) -> dueq::Result<Store> {
    Store::open(url, &StoreOptions::default())
}

/// Adds the user `shop`, with the rights that the manual gives for this server's version.
fn add_documented_user(redis: &Redis, password: &str) {
    let page = include_str!("../../../docs/redis.md");
    let rules =
        page.split("ACL SETUSER shop on >PASSWORD ").nth(1).unwrap().lines().next().unwrap();
    redis.tell(&format!("ACL SETUSER shop on >{password} {rules}"));
    if Redis::version() >= [7, 2] {
        redis.tell("ACL SETUSER shop +waitaof");
    }
}

/// Sends until every replica has begun to confirm.
fn warm_up(queue: &Queue, master: &Redis) {
    eventually("the replicas to confirm", || {
        let sent = queue.send(b"", None, Due::In(HOUR));
        sent.is_ok() && !master.ask::<String>("INFO replication").contains(",offset=0,")
    });
}

/// A queue on a new store whose calls give up soon.
fn impatient(url: &str) -> dueq::Result<Queue> {
    let options = StoreOptions { timeout: ms(3000), ..StoreOptions::default() };
    Queue::open(&Store::open(url, &options)?, "queue", &QueueOptions::default())
}

fn orders(store: &Store) -> dueq::Result<Orders> {
    Orders::open(store, &OrdersOptions::default())
}

fn next(orders: &Orders) -> dueq::Result<u32> {
    orders.next("1", "110100", "0001").map(|id| id.sequence())
}
