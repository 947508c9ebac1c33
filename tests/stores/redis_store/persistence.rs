//! Persistence that is turned on or off under a running server, and ordinary rewrites.

use super::{add_documented_user, impatient, next, open, orders};
use crate::support::redis_servers::{Cluster, Redis};
use crate::support::{Target, eventually};
use dueq::{Due, Error, Queue};

/// With one key stored, a save or rewrite then outlasts the test.
const SLOW: &str = "rdb-key-save-delay 60000000";
const NO_FILE: &str = "no append-only file";

/// The URLs of a user with every right, and of one who may not run `WAITAOF`.
fn both_users(redis: &Redis) -> [String; 2] {
    add_documented_user(redis, "password");
    if Redis::version() >= [7, 2] {
        redis.tell("ACL SETUSER shop -waitaof");
    }
    [redis.url(), redis.url().replace("//", "//shop:password@")]
}

fn send(queue: &Queue) -> dueq::Result<()> {
    queue.send(b"", None, Due::NOW)
}

fn check_refused(redis: &Redis) {
    both_users(redis).iter().for_each(|url| assert_fails!(impatient(url), Unavailable, NO_FILE));
}

/// The user who has the least evidence goes first, before the other leaves any on the server.
fn check_accepted(redis: &Redis) {
    for url in both_users(redis).iter().rev() {
        send(&impatient(url).unwrap()).unwrap();
        next(&orders(&open(url).unwrap()).unwrap()).unwrap();
    }
    assert!(
        ["in_progress", "scheduled"]
            .iter()
            .any(|state| redis.info(&format!("aof_rewrite_{state}")) == "1")
    );
}

fn rewrite(redis: &Redis) {
    redis.tell("BGREWRITEAOF");
    redis.await_info("aof_rewrite_in_progress", "0");
}

cases! {
    on ();

    fn what_is_confirmed_after_turning_appendonly_on_outlives_a_kill(_) {
        let redis = Redis::start("appendonly no\nrdb-key-save-delay 2000000");
        redis.tell("SET cached 1");
        ["CONFIG SET appendonly yes", "CONFIG REWRITE"].iter().for_each(|words| redis.tell(words));
        eventually("the store to open", || open(&redis.url()).is_ok());
        send(&redis.open("queue")).unwrap();
        assert_eq!(next(&orders(&redis.store()).unwrap()), Ok(1));
        redis.0.restart();
        redis.await_info("loading", "0");
        assert_eq!(redis.open("queue").stats().unwrap().ready, 1);
        assert_eq!(next(&orders(&redis.store()).unwrap()), Ok(2));
    }

    fn the_first_rewrite_is_refused_however_it_began(_) {
        for steps in [
            &["CONFIG SET appendonly yes"][..],
            &["CONFIG SET appendonly yes", "CONFIG RESETSTAT"],
            &["BGREWRITEAOF", "CONFIG SET appendonly yes"],
            &["BGSAVE", "CONFIG SET appendonly yes", "BGREWRITEAOF"],
        ] {
            let redis = Redis::blank(&format!("appendonly no\n{SLOW}"));
            redis.tell("SET cached 1");
            steps.iter().for_each(|words| redis.tell(words));
            check_refused(&redis);
            redis.migrate().unwrap();
            redis.shut_down();
        }
    }

    fn turning_appendonly_off_and_on_is_noticed_by_live_handles(_) {
        for during_a_rewrite in [false, true] {
            let redis = Redis::start("");
            let queues = both_users(&redis).map(|url| impatient(&url).unwrap());
            queues.iter().for_each(|queue| send(queue).unwrap());
            rewrite(&redis);
            redis.tell(&format!("CONFIG SET {SLOW}"));
            if during_a_rewrite {
                redis.tell("BGREWRITEAOF");
            }
            queues.iter().for_each(|queue| send(queue).unwrap());
            ["no", "yes"].iter().for_each(|value| redis.tell(&format!("CONFIG SET appendonly {value}")));
            for error in queues.each_ref().map(|queue| send(queue).unwrap_err()) {
                assert!(matches!(&error, Error::InDoubt(why) | Error::Unavailable(why) if why.contains(NO_FILE)), "{error}");
            }
            check_refused(&redis);

            ["rdb-key-save-delay 0", "appendonly no", "appendonly yes"].iter().for_each(|setting| redis.tell(&format!("CONFIG SET {setting}")));
            queues.iter().for_each(|queue| eventually("sends to go on", || send(queue).is_ok()));
        }
    }

    fn a_replica_that_is_promoted_before_it_has_a_file_is_refused(_) {
        let master = Redis::blank("");
        master.tell("SET cached 1");
        // Newer servers can take what they were sent as their file, unless it is to have no preamble.
        let preamble = if Redis::version() >= [7, 0] { "no" } else { "yes" };
        let replica = Redis::blank(&format!("{SLOW}\naof-use-rdb-preamble {preamble}\nreplicaof 127.0.0.1 {}", master.0.port));
        replica.await_info("aof_rewrite_in_progress", "1");
        replica.tell("REPLICAOF NO ONE");
        check_refused(&replica);
        replica.shut_down();
    }

    fn a_requested_rewrite_stops_no_old_or_new_handle(_) {
        for turned_on_at_run_time in [false, true] {
            let redis = Redis::start(if turned_on_at_run_time { "appendonly no" } else { "" });
            ["SET cached 1", "CONFIG SET appendonly yes"].iter().for_each(|words| redis.tell(words));
            redis.await_info("aof_rewrite_in_progress", "0");
            let queues = both_users(&redis).map(|url| impatient(&url).unwrap());
            redis.tell(&format!("CONFIG SET {SLOW}"));
            redis.tell("BGREWRITEAOF");
            check_accepted(&redis);
            redis.tell("CONFIG SET maxmemory-samples 6");
            queues.iter().for_each(|queue| send(queue).unwrap());
            redis.shut_down();
        }
    }

    fn a_rewrite_that_began_before_any_use_or_waits_for_a_save_stops_nothing(_) {
        for steps in [&["BGREWRITEAOF"][..], &["BGSAVE", "BGREWRITEAOF"]] {
            let redis = Redis::blank("");
            redis.set_counter(2020, Some(1));
            redis.tell(&format!("CONFIG SET {SLOW}"));
            steps.iter().for_each(|words| redis.tell(words));
            check_accepted(&redis);
            redis.shut_down();
        }
    }

    fn an_automatic_rewrite_stops_nothing(_) {
        for has_been_configured in [false, true] {
            let redis = Redis::start(&format!("auto-aof-rewrite-min-size 100kb\n{SLOW}"));
            if has_been_configured {
                ["CONFIG RESETSTAT", "CONFIG SET maxmemory-samples 6"].iter().for_each(|words| redis.tell(words));
                drop(redis.store());
            }
            redis.tell(&format!("SET cached {}", "x".repeat(200_000)));
            redis.await_info("aof_rewrite_in_progress", "1");
            check_accepted(&redis);
            redis.shut_down();
        }
    }

    fn each_master_of_a_cluster_is_judged_by_its_own_rewrite(_) {
        let cluster = Cluster::start();
        let send_to_all = || (0..12).for_each(|number| send(&cluster.open(&number.to_string())).unwrap());
        send_to_all();
        for node in &cluster.0 {
            node.tell(&format!("CONFIG SET {SLOW}"));
            node.tell("BGREWRITEAOF");
        }
        send_to_all();
        ["no", "yes"].iter().for_each(|value| cluster.0[1].tell(&format!("CONFIG SET appendonly {value}")));
        assert_fails!(open(&cluster.url()), Unavailable, NO_FILE);
        cluster.0.iter().for_each(Redis::shut_down);
    }

    fn the_very_next_write_notices_a_weakened_setting(_) {
        for (setting, weak) in [("appendonly", "no"), ("appendfsync", "everysec"), ("no-appendfsync-on-rewrite", "yes")] {
            let redis = Redis::start("");
            let (queue, orders) = (redis.open("queue"), orders(&redis.store()).unwrap());
            send(&queue).and(next(&orders)).unwrap();
            redis.tell(&format!("CONFIG SET {setting} {weak}"));
            for error in [send(&queue).unwrap_err(), next(&orders).unwrap_err()] {
                assert!(error.to_string().contains(&format!("{setting} is {weak}")), "{error}");
            }
            assert_fails!(send(&queue), Unsupported, setting);
        }
    }
}
