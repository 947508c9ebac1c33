//! Replicas that stall, die or are promoted.

use super::{impatient, warm_up};
use crate::support::redis_servers::{Redis, Sentinels, Shard};
use crate::support::{HOUR, Target, eventually};
use dueq::{Due, Error, Timeout};
use std::collections::HashMap;
use std::net::TcpListener;

cases! {
    on ();

    fn an_answer_that_rests_on_an_unconfirmed_write_is_not_given(_) {
        let master = Redis::blank("");
        let (replica, queue) = (master.replica(), impatient(&master.url()).unwrap());
        warm_up(&queue, &master);
        queue.send(b"", Some(b"paid"), Due::In(HOUR)).unwrap();
        queue.send(b"", Some(b"leased"), Due::NOW).unwrap();
        let id = queue.find_key(b"paid").unwrap().id();
        replica.freeze();

        assert_fails!(queue.cancel(b"paid"), InDoubt, "WAIT");
        assert_fails!(queue.cancel(b"paid"), InDoubt, "WAIT");
        assert_fails!(queue.find_key(b"paid"), Unavailable, "WAIT");
        assert_fails!(queue.find_id(id), Unavailable, "WAIT");
        assert_fails!(queue.delete(b"paid"), InDoubt, "WAIT");
        assert_fails!(queue.receive(Timeout::ZERO), InDoubt, "WAIT");
        assert_fails!(queue.cancel(b"leased"), InDoubt, "WAIT");
        assert_eq!(queue.stats().unwrap().leased, 1);
    }

    /// Before Redis 7.2 `WAIT` covers every client's writes, so only this shows the mechanism there.
    fn such_an_answer_makes_a_write_of_its_own_only_where_there_are_replicas(_) {
        let master = Redis::blank("");
        let queue = master.open("queue");
        [&b"leased"[..], b"deleted"].iter().for_each(|key| queue.send(b"", Some(key), Due::NOW).unwrap());
        let _leased = queue.receive(Timeout::ZERO).unwrap();
        let deleted = queue.receive(Timeout::ZERO).unwrap();
        queue.delete(b"deleted").unwrap();
        let writes = |call: &dyn Fn() -> dueq::Result<()>, answer| {
            let before = master.info("rdb_changes_since_last_save");
            assert_eq!(call(), answer);
            master.info("rdb_changes_since_last_save") != before
        };
        assert!(!writes(&|| queue.cancel(b"absent"), Err(Error::NotFound)));

        let _replica = master.replica();
        warm_up(&queue, &master);
        master.await_info("rdb_bgsave_in_progress", "0");
        master.tell("CONFIG SET maxmemory 1");
        assert!(writes(&|| queue.cancel(b"absent"), Err(Error::NotFound)));
        assert!(writes(&|| queue.cancel(b"leased"), Err(Error::TooLate)));
        assert!(writes(&|| deleted.extend(HOUR), Err(Error::LeaseLost)));
        assert!(writes(&|| queue.find_key(b"leased").map(drop), Ok(())));
        assert!(writes(&|| queue.find_id(99).map(drop), Err(Error::NotFound)));
        assert_eq!(master.ask::<u8>("EXISTS dueq:{queue}:absent"), 0);
    }

    fn one_of_two_replicas_may_die_without_a_failed_write(_) {
        let group = Sentinels::start();
        let queue = group.open("queue");
        warm_up(&queue, &group.servers[0]);
        group.servers[1].0.kill();
        queue.send(b"", None, Due::NOW).unwrap();
        group.open("queue").send(b"", None, Due::NOW).unwrap();
    }

    fn a_replica_that_sentinel_has_just_lost_touch_with_may_have_been_promoted(_) {
        let group = Sentinels::start();
        let promoted = &group.servers[1];
        promoted.tell("REPLICAOF NO ONE");
        group.servers[0].await_info("connected_slaves", "1");
        // A promotion by Sentinel ends every client's connection in the same way.
        eventually("a Sentinel to lose its connection", || {
            promoted.tell("CLIENT KILL TYPE normal");
            format!("{:?}", group.sentinels[0].ask::<redis::Value>("SENTINEL REPLICAS shop")).contains("disconnected")
        });
        assert_fails!(impatient(&group.url()), Unavailable, "a failover may be under way");
    }

    fn writes_go_on_before_sentinel_gives_up_a_replica_that_restarted_and_is_silent(_) {
        let group = Sentinels::start();
        group.sentinels.iter().for_each(|sentinel| sentinel.tell("SENTINEL SET shop down-after-milliseconds 600000"));
        let (queue, silent) = (impatient(&group.url()).unwrap(), &group.servers[1]);
        warm_up(&queue, &group.servers[0]);
        silent.0.kill();
        // Like a server that is busy loading, it takes connections and answers none.
        let _listener = TcpListener::bind(("127.0.0.1", silent.0.port)).unwrap();
        assert_fails!(queue.send(b"", None, Due::NOW), InDoubt, "did not confirm");
        eventually("Sentinel to rule it out", || {
            let replicas: Vec<HashMap<String, String>> = group.sentinels[0].ask("SENTINEL REPLICAS shop");
            replicas.iter().any(|replica| replica["last-ok-ping-reply"].parse::<u32>().unwrap() > 5000)
        });
        queue.send(b"", None, Due::NOW).unwrap();
    }

    fn a_cluster_waits_for_every_replica_until_it_gives_one_up(_) {
        let shard = Shard::start(2, "");
        let queue = impatient(&shard.url()).unwrap();
        warm_up(&queue, &shard.master);
        shard.replicas[1].freeze();
        let stalled = format!("{} did not confirm", shard.replicas[1].0.port);
        assert_fails!(queue.send(b"", None, Due::NOW), InDoubt, &stalled);
        shard.master.tell("CONFIG SET cluster-node-timeout 2000");
        eventually("writes to go on", || queue.send(b"", None, Due::NOW).is_ok());
    }

    fn a_write_waits_for_a_replica_from_the_moment_it_is_online(_) {
        let (master, replica) = (Redis::blank(""), Redis::blank(""));
        let queue = impatient(&master.url()).unwrap();
        replica.tell(&format!("REPLICAOF 127.0.0.1 {}", master.0.port));
        eventually("the replica to be online", || {
            queue.stats().unwrap();
            master.info("slave0").contains("online") && replica.info("master_link_status") == "up"
        });
        replica.freeze();
        assert_fails!(queue.send(b"", None, Due::NOW), InDoubt, "WAIT");
    }
}
