//! Queues that older and later libraries have written.

use super::{add_documented_user, open};
use crate::support::redis_servers::{Cluster, Redis, Sentinels};
use crate::support::{HOUR, Target};
use dueq::{Due, Queue, QueueOptions, State, Store, StoreOptions, Timeout};
use redis::ConnectionLike;
use std::collections::BTreeMap;

const ID: &str = "0000000000000001";

/// Stores what a first send by dueq 0.1 does, but with a reason too.
fn send_in_format_1(server: &mut dyn ConnectionLike, queue: &str) {
    let commands: [(&str, &str, &[&str]); 5] = [
        ("HSET", "counter", &["last_id", "1", "version", "1"]),
        ("HSET", "keys", &["1,2 ", ID]),
        ("HSET", "bodies", &[ID, "body"]),
        ("HSET", "states", &[ID, "0 7000 2 55 4 1,2 3,4 why"]),
        ("ZADD", "waiting", &["8000", ID]),
    ];
    for (name, key, words) in commands {
        redis::cmd(name).arg(format!("dueq:{{{queue}}}:{key}")).arg(words).exec(server).unwrap();
    }
}

fn check_is_whole(store: &Store, queue: &str) {
    let entry = queue_of(store, queue).find_key(b"1,2 ").unwrap();
    assert_eq!((entry.id(), entry.state(), entry.attempts()), (1, State::Ready, 2));
    assert_eq!((entry.due_unix_ms(), entry.visible_unix_ms()), (7000, 8000));
    assert_eq!((entry.reason(), entry.body()), (Some(c"3,4 why"), Some(&b"body"[..])));
}

fn queue_of(store: &Store, name: &str) -> Queue {
    Queue::open(store, name, &QueueOptions::default()).unwrap()
}

fn client(redis: &Redis) -> redis::Connection {
    redis::Client::open(redis.url()).unwrap().get_connection().unwrap()
}

/// A server with one queue in format 1, named `old`.
fn old_server(settings: &str) -> Redis {
    let redis = Redis::blank(settings);
    send_in_format_1(&mut client(&redis), "old");
    redis
}

/// dueq 0.1 refuses a queue unless this is 1.
fn format_of(server: &mut dyn ConnectionLike, queue: &str) -> i64 {
    redis::cmd("HGET")
        .arg(format!("dueq:{{{queue}}}:counter"))
        .arg("version")
        .query(server)
        .unwrap()
}

fn contents(redis: &Redis) -> BTreeMap<String, Vec<u8>> {
    let dump = |key: String| (key.clone(), redis.ask(&format!("DUMP {key}")));
    redis.ask::<Vec<String>>("KEYS *").into_iter().map(dump).collect()
}

fn looking() -> StoreOptions {
    StoreOptions { upgrade: false, ..StoreOptions::default() }
}

fn asks_for_a_migration(store: &Store) -> bool {
    store.diagnostics().unwrap().iter().any(|found| found.remedy.contains("dueq migrate"))
}

cases! {
    on ();

    fn the_first_open_upgrades_every_queue_and_later_ones_do_not_search(_) {
        let redis = Redis::blank("");
        // These keys make the search take several pages.
        redis.tell(&format!("MSET {}", Vec::from_iter((0..18_000).map(|word| word.to_string())).join(" ")));
        redis.tell("SET dueq:{stranger}:counter 1");
        let (mut client, names) = (client(&redis), Vec::from_iter(('a'..='t').map(String::from)));
        names.iter().for_each(|name| send_in_format_1(&mut client, name));
        add_documented_user(&redis, "password");
        let url = redis.url().replace("//", "//shop:password@");
        let store = open(&url).unwrap();
        for name in &names {
            assert_eq!(format_of(&mut client, name), 2);
            check_is_whole(&store, name);
        }
        let scans = redis.info("cmdstat_scan");
        assert!(!asks_for_a_migration(&open(&url).unwrap()));
        assert_eq!(redis.info("cmdstat_scan"), scans);
        assert_eq!(redis.ask::<u8>("EXISTS dueq:order_sequence"), 0);
    }

    fn every_master_of_a_cluster_is_upgraded(_) {
        let (cluster, names) = (Cluster::start(), Vec::from_iter(('a'..='l').map(String::from)));
        let mut client = redis::cluster::ClusterClient::new([cluster.0[0].url()]).unwrap().get_connection().unwrap();
        names.iter().for_each(|name| send_in_format_1(&mut client, name));
        let store = cluster.store();
        for name in &names {
            assert_eq!(format_of(&mut client, name), 2);
            check_is_whole(&store, name);
        }
        assert!(!asks_for_a_migration(&store));
    }

    fn the_replicas_have_the_upgrade_when_the_open_returns(_) {
        let group = Sentinels::start();
        send_in_format_1(&mut client(&group.servers[0]), "old");
        check_is_whole(&group.store(), "old");
        assert_eq!(group.servers.each_ref().map(|server| format_of(&mut client(server), "old")), [2; 3]);
    }

    fn a_full_server_is_upgraded_and_drained(_) {
        let redis = old_server("");
        redis.tell("CONFIG SET maxmemory 1");
        let store = redis.store();
        assert_eq!((format_of(&mut client(&redis), "old"), asks_for_a_migration(&store)), (2, false));
        queue_of(&store, "old").receive(Timeout::ZERO).unwrap().ack().unwrap();
    }

    fn a_server_that_is_refused_is_not_upgraded(_) {
        let redis = old_server("appendfsync everysec");
        assert_fails!(open(&redis.url()), Unsupported, "appendfsync");
        assert_eq!(format_of(&mut client(&redis), "old"), 1);
    }

    fn looking_reads_format_1_and_changes_nothing(_) {
        let redis = old_server("");
        let (written, store) = (contents(&redis), redis.store_with(&looking()));
        check_is_whole(&store, "old");
        let queue = queue_of(&store, "old");
        assert_eq!((queue.stats().unwrap().ready, queue.list(State::Ready, None, 9).unwrap().len()), (1, 1));
        assert_fails!(queue.receive(Timeout::ZERO), Schema, "run `dueq migrate`");
        assert_fails!(queue.send(b"", None, Due::NOW), Schema, "run `dueq migrate`");
        assert!(asks_for_a_migration(&store));
        assert_eq!(contents(&redis), written);
    }

    fn an_open_that_may_create_nothing_leaves_a_blank_server_blank(_) {
        let redis = Redis::blank("");
        redis.store_with(&StoreOptions { create: false, ..StoreOptions::default() });
        assert_eq!(redis.ask::<u8>("DBSIZE"), 0);
    }

    fn without_scan_each_queue_is_upgraded_by_its_first_change(_) {
        for hiding in ["rename-command SCAN \"\"", "user default on nopass ~* &* +@all -scan"] {
            let redis = old_server(hiding);
            assert!(asks_for_a_migration(&redis.migrate().unwrap()));
            let store = redis.store();
            check_is_whole(&store, "old");
            assert_eq!(format_of(&mut client(&redis), "old"), 1);
            queue_of(&store, "old").send(b"", None, Due::NOW).unwrap();
            assert_eq!(format_of(&mut client(&redis), "old"), 2);
            check_is_whole(&store, "old");
        }
    }

    fn an_upgrade_that_fails_is_finished_by_the_next(_) {
        let redis = old_server("");
        redis.tell("ACL SETUSER reader on >password ~* &* +@all -@write");
        let url = redis.url().replace("//", "//reader:password@");
        check_is_whole(&open(&url).unwrap(), "old");
        assert!(Store::migrate(&url, &StoreOptions::default(), |_| {}).is_err());
        assert_eq!(format_of(&mut client(&redis), "old"), 1);
        redis.store();
        assert_eq!(format_of(&mut client(&redis), "old"), 2);
    }

    fn a_queue_that_an_old_process_makes_after_the_upgrade_is_received_whole(_) {
        let redis = Redis::start("");
        let (store, mut client) = (redis.store(), client(&redis));
        ["received", "idle"].iter().for_each(|name| send_in_format_1(&mut client, name));
        let message = queue_of(&store, "received").receive(Timeout::ZERO).unwrap();
        assert_eq!((message.key(), message.body(), message.attempt()), (Some(c"1,2 "), &b"body"[..], 3));
        assert_eq!(["received", "idle"].map(|name| format_of(&mut client, name)), [2, 1]);
        redis.migrate().unwrap();
        assert_eq!(format_of(&mut client, "idle"), 2);
    }

    fn the_fields_and_version_of_a_later_revision_outlast_every_rewrite(_) {
        let redis = Redis::start("");
        let queue = redis.open("queue");
        queue.send(b"body", Some(b"key"), Due::In(HOUR)).unwrap();
        let state = || redis.ask::<[String; 1]>("HVALS dueq:{queue}:states")[0].clone();
        redis::cmd("HSET").arg(("dueq:{queue}:states", ID, state().replace(" 3 key", " 3,0,0,0 keyp1:3g4:a, b"))).exec(&mut client(&redis)).unwrap();
        redis.tell("HSET dueq:{queue}:counter revision 99");
        redis.tell("HSET dueq:version revision 99");

        let receive = || queue.receive(Timeout::ZERO).unwrap();
        queue.reschedule(b"key", Due::NOW).unwrap();
        let message = receive();
        message.extend(HOUR).and(message.release()).unwrap();
        receive().bury(b"why").unwrap();
        let dead = queue.find_key(b"key").unwrap();
        assert_eq!((dead.key(), dead.reason()), (Some(c"key"), Some(c"why")));
        queue.redrive(&dead).unwrap();
        receive().repeat(Due::NOW).unwrap();
        assert!(state().ends_with(" 3,0,0,0 keyp1:3g4:a, b"), "{}", state());

        redis.migrate().unwrap();
        let revisions = ["dueq:{queue}:counter", "dueq:version"].map(|key| redis.ask::<u8>(&format!("HGET {key} revision")));
        assert_eq!(revisions, [99, 99]);
    }

    fn a_library_that_is_too_old_changes_nothing(_) {
        let redis = Redis::start("");
        let (queue, orders) = (redis.open("queue"), super::orders(&redis.store()).unwrap());
        (0..2).for_each(|_| queue.send(b"", None, Due::NOW).unwrap());
        let message = queue.receive(Timeout::ZERO).unwrap();
        redis.tell("HSET dueq:{queue}:counter revision 99 min_library 98");
        redis.tell("HSET dueq:version revision 99 min_library 98");
        let written = contents(&redis);
        assert_fails!(queue.send(b"", None, Due::NOW), Schema, "revision 98 or later");
        assert_fails!(queue.receive(Timeout::ZERO), Schema, "revision 98 or later");
        assert_fails!(message.ack(), Schema, "revision 98 or later");
        assert_fails!(super::next(&orders), Schema, "revision 98 or later");
        assert_fails!(open(&redis.url()), Schema, "revision 98 or later");
        assert_fails!(Store::open(redis.url(), &looking()), Schema, "revision 98 or later");
        assert_eq!(contents(&redis), written);
    }
}
