//! Clusters whose nodes do not give their addresses.

use super::open;
use crate::support::Target;
use crate::support::redis_servers::{Cluster, Redis, Shard};
use dueq::Due;
use std::process::Command;

fn check_all_queues_are_seen(cluster: &dyn Target) {
    let names = Vec::from_iter(('a'..='l').map(String::from));
    names.iter().for_each(|name| cluster.open(name).send(b"", None, Due::NOW).unwrap());
    assert_eq!(
        cluster.store().queues().unwrap(),
        Vec::from_iter(names.into_iter().map(String::into_bytes))
    );
    let status = |words: &str| {
        let mut dueq = Command::new(env!("CARGO_BIN_EXE_dueq"));
        dueq.args(words.split(' ')).env("DUEQ_URL", cluster.url()).output().unwrap().status.code()
    };
    assert_eq!([status("queues --critical ready=1"), status("doctor")], [Some(2), Some(0)]);
}

cases! {
    on ();

    fn a_cluster_of_one_node_is_listed_and_checked(_) {
        let shard = Shard::start(0, "");
        check_all_queues_are_seen(&shard);
        shard.master.tell("CONFIG SET appendfsync everysec");
        assert_fails!(open(&shard.url()), Unsupported, "appendfsync");
    }

    fn a_wildcard_address_means_the_host_that_answered(_) {
        check_all_queues_are_seen(&Shard::start(0, "cluster-announce-ip 0.0.0.0"));
    }

    fn a_cluster_with_no_slots_does_not_open(_) {
        let node = Redis::blank("cluster-enabled yes");
        assert_fails!(open(&node.url().replace("redis", "redis+cluster")), Unavailable, "");
    }
}

pub mod hidden {
    use super::*;

    cases! {
        on ();

        fn an_unknown_endpoint_means_the_host_that_answered(_) {
            let cluster = Cluster::start();
            let prefer = |kind| cluster.0.iter().for_each(|node| node.tell(&format!("CONFIG SET cluster-preferred-endpoint-type {kind}")));
            prefer("unknown-endpoint");
            check_all_queues_are_seen(&cluster);
            // No node has a host name, so a listing cannot be whole.
            let store = cluster.store();
            prefer("hostname");
            assert_fails!(store.queues(), Unsupported, "cluster-announce-hostname");
        }
    }
}
