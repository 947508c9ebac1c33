//! Traffic through a killed master and through resharding.

use super::open;
use crate::conformance::many_queues;
use crate::support::redis_servers::{Cluster, Redis, Sentinels, Shard};
use crate::support::{HOUR, Target, eventually, in_threads, ms};
use dueq::{
    Due, Error, MAX_BATCH, Orders, OrdersOptions, Outcome, Queue, QueueOptions, Timeout, Workers,
};
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;

/// Sends without keys, so that nothing but the client could prevent a second copy, while `upset`
/// runs between spells of traffic. Every confirmed message must then be there exactly once.
fn check_traffic_through(queue: &Queue, upsets: usize, upset: impl Fn() + Sync) {
    let (confirmed, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    let answers = in_threads(5, |sender| {
        let mut answers = Vec::new();
        while sender > 0 && !stop.load(SeqCst) {
            let body = format!("{sender}-{}", answers.len());
            let answer = queue
                .send(body.as_bytes(), None, Due::NOW)
                .inspect(|()| _ = confirmed.fetch_add(1, SeqCst));
            answers.push((body, answer));
            thread::sleep(ms(1));
        }
        for spell in (0..=upsets).filter(|_| sender == 0) {
            let goal = confirmed.load(SeqCst) + 200;
            eventually("traffic to flow", || confirmed.load(SeqCst) >= goal);
            if spell < upsets { upset() } else { stop.store(true, SeqCst) }
        }
        answers
    });
    let mut stored = HashSet::new();
    while let Ok(messages) = queue.receive_many(MAX_BATCH, Timeout::ZERO) {
        assert!(
            messages.iter().all(|message| stored.insert(message.body().to_vec())),
            "stored twice"
        );
    }
    for (body, answer) in answers.concat() {
        match (&answer, stored.contains(body.as_bytes())) {
            (Ok(()), true) | (Err(Error::Unavailable(_)), false) | (Err(Error::InDoubt(_)), _) => {}
            wrong => panic!("{body}: {wrong:?}"),
        }
    }
}

cases! {
    on ();

    fn a_killed_sentinel_master_loses_nothing(_) {
        let group = Sentinels::start();
        assert_fails!(Orders::open(&group.store(), &OrdersOptions::default()), Unsupported, "failover");
        assert_fails!(open(&format!("{}-mistyped", group.url())), Unavailable, "no service");
        check_traffic_through(&group.open("queue"), 1, || {
            group.sentinels[0].0.kill();
            group.servers[0].0.kill();
        });
    }

    fn a_planned_sentinel_failover_loses_nothing(_) {
        let group = Sentinels::start();
        check_traffic_through(&group.open("queue"), 1, || {
            eventually("a failover", || group.sentinels[0].try_ask::<()>("SENTINEL FAILOVER shop").is_ok());
            let old_port = group.servers[0].0.port;
            let master = |sentinel: &Redis| sentinel.ask::<(String, u16)>("SENTINEL GET-MASTER-ADDR-BY-NAME shop").1;
            eventually("the Sentinels to agree", || group.sentinels.iter().all(|sentinel| master(sentinel) != old_port));
        });
    }

    fn a_write_waits_for_a_replica_that_joined_after_its_connection(_) {
        let group = Sentinels::start();
        let queue = group.open("queue");
        queue.send(b"", None, Due::NOW).unwrap();
        let latecomer = group.servers[0].replica();
        queue.send(b"", None, Due::NOW).unwrap();
        latecomer.tell("REPLICAOF NO ONE");
        assert_fails!(queue.send(b"", None, Due::NOW), InDoubt, "WAIT");
    }

    fn a_cluster_replica_that_takes_over_loses_nothing(_) {
        for master_dies in [true, false] {
            let shard = Shard::start(2, "");
            let url = format!("{},127.0.0.1:{}", shard.url(), shard.replicas[1].0.port);
            let queue = Queue::open(&open(&url).unwrap(), "queue", &QueueOptions::default()).unwrap();
            check_traffic_through(&queue, 1, || {
                if master_dies {
                    shard.master.0.kill();
                }
                shard.replicas[1].tell("CLUSTER FAILOVER TAKEOVER");
            });
        }
    }

    fn resharding_and_lost_connections_lose_and_repeat_nothing(_) {
        let cluster = Cluster::start();
        check_traffic_through(&cluster.open("queue"), 6, || {
            cluster.move_slot_of("queue");
            cluster.0.iter().for_each(|node| ["SCRIPT FLUSH", "CLIENT KILL TYPE normal"].iter().for_each(|words| node.tell(words)));
        });
    }

    fn queues_spread_over_a_cluster_whose_masters_are_all_checked(_) {
        let cluster = Cluster::start();
        (0..12).for_each(|number| cluster.open(&format!("{{same}}{number}")).send(b"", None, Due::In(HOUR)).unwrap());
        assert!(cluster.0.iter().all(|node| node.ask::<u32>("DBSIZE") > 0));
        assert_fails!(Orders::open(&cluster.store(), &OrdersOptions::default()), Unsupported, "failover");
        assert_fails!(open(&cluster.0[0].url()), Unsupported, "redis+cluster://");
        cluster.0[2].tell("CONFIG SET appendfsync everysec");
        assert_fails!(open(&cluster.url()), Unsupported, "appendfsync");
    }

    /// These delays are too long for a notice, so only polls can find the messages.
    fn a_poll_of_many_queues_follows_a_moved_slot_and_outlives_a_master(_) {
        let (cluster, names) = (Cluster::start(), Vec::from_iter((0..30).map(|number| format!("queue-{number}"))));
        let others = many_queues::open_all(&cluster.store(), &names, &QueueOptions::default());
        let queues = many_queues::open_all(&cluster.store(), &names, &QueueOptions::default());
        let (_workers, served) = many_queues::serve(&queues, 2, Arc::new(drop));
        let pass_one_each = |places: &[usize]| {
            places.iter().for_each(|&place| others[place].send(b"", None, Due::In(ms(2100))).unwrap());
            let found = HashSet::<String>::from_iter(places.iter().map(|_| many_queues::next(&served)));
            assert_eq!(found, places.iter().map(|&place| names[place].clone()).collect());
        };
        let scripts = || cluster.0.iter().map(|node| node.info("cmdstat_evalsha").split(['=', ',']).nth(1).map_or(0, |calls| calls.parse().unwrap())).sum::<usize>();
        let expect_shared_polls = || eventually("a second with fewer scripts than one master has queues", || {
            let before = scripts();
            thread::sleep(ms(1100));
            (3..7).contains(&(scripts() - before))
        });
        expect_shared_polls();
        [7, 20].into_iter().for_each(|place| cluster.move_slot_of(&names[place]));
        pass_one_each(&Vec::from_iter(0..30));
        expect_shared_polls();

        cluster.0.iter().for_each(|node| node.tell("CONFIG SET cluster-require-full-coverage no"));
        let living = Vec::from_iter((0..30).filter(|&place| cluster.0[1].try_ask::<u8>(&format!("EXISTS {}", names[place])).is_err()));
        cluster.0[1].0.kill();
        pass_one_each(&living);
    }

    fn a_silent_master_stops_neither_the_queues_nor_the_leases_of_the_others(_) {
        let (cluster, names) = (Cluster::start(), Vec::from_iter((0..18).map(|number| format!("queue-{number}"))));
        cluster.0.iter().for_each(|node| node.tell("CONFIG SET cluster-require-full-coverage no"));
        let (store, options) = (cluster.store(), QueueOptions { lease: ms(18_000), ..QueueOptions::default() });
        let (others, queues) = (many_queues::open_all(&cluster.store(), &names, &options), many_queues::open_all(&store, &names, &options));
        others.iter().for_each(|queue| queue.send(b"long", None, Due::NOW).unwrap());
        let living = Vec::from_iter((0..18).filter(|&place| cluster.0[1].try_ask::<u8>(&format!("EXISTS {}", names[place])).is_err()));
        let (may_end, (sender, served)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let ending = Arc::clone(&may_end);
        let _workers = Workers::on_queues(&queues, 30, Arc::new(drop), move |message| {
            sender.send(String::from_utf8_lossy(message.body()).into_owned()).unwrap();
            eventually("the end of the test", || message.body() != b"long" || ending.load(SeqCst));
            Outcome::Done
        }).unwrap();
        (0..18).for_each(|_| assert_eq!(many_queues::next(&served), "long"));
        cluster.0[1].0.stop_while(|| {
            thread::sleep(ms(20_000));
            // Only a poll finds this, and a lease that had lapsed would be seen first.
            let queue = &others[living[0]];
            eventually("a send", || !matches!(queue.send(b"short", Some(b"key"), Due::In(ms(2100))), Err(Error::Unavailable(_) | Error::InDoubt(_))));
            let seen = many_queues::next(&served);
            let lapsed = living.iter().filter(|&&place| others[place].stats().is_ok_and(|stats| stats.ready > 0)).count();
            may_end.store(true, SeqCst);
            assert_eq!((seen.as_str(), lapsed), ("short", 0));
        });
    }
}
