//! The Redis store: alone, under Sentinel and in a cluster.

mod access;
mod failover;
mod settings;

use crate::conformance::{self, orders};
use crate::support::Suite;
use crate::support::redis_servers::{Cluster, Redis, Sentinels};
use crate::{network, network_programs, programs, shop};

pub fn register(suite: &mut Suite) {
    let single = suite.group("redis", || Redis::start("")).shared(conformance::QUEUES);
    single.shared(&[orders::CASES, network::CASES]).with_programs(|group| {
        group.shared(&[programs::CASES, shop::CASES, network_programs::CASES])
    });
    suite.group("redis", || ()).cases(access::CASES).cases(settings::CASES).cases(failover::CASES);
    suite
        .group("sentinel", Sentinels::start)
        .shared(conformance::QUEUES)
        .with_programs(|group| group.shared(&[programs::CASES]));
    suite
        .group("cluster", Cluster::start)
        .shared(conformance::QUEUES)
        .with_programs(|group| group.shared(&[programs::CASES]));
}

fn open(url: &str) -> dueq::Result<dueq::Store> {
    dueq::Store::open(url, &dueq::StoreOptions::default())
}
