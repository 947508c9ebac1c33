//! Waiting for many queues of one store, and workers that serve them all.

use super::{counts, send_alike};
use crate::support::{EVENTUALLY, HOUR, Target, eventually, ms, unique_name};
use dueq::{
    Due, Error, Feed, Log, Outcome, Outgoing, Queue, QueueOptions, SendOptions, Store, Timeout,
    Workers,
};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;

pub fn open_all(store: &Store, names: &[String], options: &QueueOptions) -> Vec<Queue> {
    names.iter().map(|name| Queue::open(store, name, options).unwrap()).collect()
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|_| unique_name()).collect()
}

/// Some servers take longer over a burst of logins than these tests' leases last.
fn with_one_connection(target: &dyn Target) -> Store {
    target.store_with(&dueq::StoreOptions { max_connections: 1, ..Default::default() })
}

fn printing_log() -> Log {
    Arc::new(|event| eprintln!("the log hears {event:?}"))
}

/// The workers acknowledge each message, and give the name of its queue.
pub fn serve(queues: &[Queue], threads: usize, log: Log) -> (Workers, Receiver<String>) {
    let (served, names) = mpsc::channel();
    let handler = move |message: &dueq::Message| {
        served.send(message.queue_name().to_str().unwrap().into()).unwrap();
        Outcome::Done
    };
    (Workers::on_queues(queues, threads, log, handler).unwrap(), names)
}

pub fn next(served: &Receiver<String>) -> String {
    served.recv_timeout(ms(60_000)).unwrap()
}

cases! {
    on dyn Target;

    /// They are more than one query takes. The delays outlast the polls that follow a start or a message.
    fn workers_find_each_kind_of_work_among_idle_queues(target) {
        let (names, options) = (names(1100), QueueOptions { lease: ms(3000), ..QueueOptions::default() });
        let (others, queues) = (open_all(&target.store(), &names, &options), open_all(&target.store(), &names, &options));
        others[1].send(b"", None, Due::NOW).unwrap();
        let _lapsing = others[1].receive(Timeout::ZERO).unwrap();
        for (priority, due) in [(3, Due::In(HOUR)), (-1, Due::In(ms(2500))), (-3, Due::In(HOUR))] {
            others[300].send_with(&[Outgoing { body: b"", key: None, due }], &SendOptions { priority, ..SendOptions::default() }).unwrap();
        }
        others[600].pause(Some(ms(2500))).unwrap();
        others[601].pause(None).unwrap();
        others[602].limit(Some(dueq::RateLimit { count: 1, per: ms(2500) })).unwrap();
        [600, 601, 602, 602].into_iter().for_each(|place| others[place].send(b"", None, Due::NOW).unwrap());
        let (workers, served) = serve(&queues, 2, printing_log());
        let mut found = Vec::from_iter((0..5).map(|_| next(&served)));
        found.sort_by_key(|name| names.iter().position(|known| known == name));
        assert_eq!(found, [1, 300, 600, 602, 602].map(|place| names[place].clone()));

        others[1099].send(b"", None, Due::NOW).unwrap();
        assert_eq!(next(&served), names[1099]);
        others[601].resume().unwrap();
        assert_eq!(next(&served), names[601]);
        others[1024].schedule(b"tick", "* * * * * *", Some("UTC"), b"").unwrap();
        assert_eq!(next(&served), names[1024]);
        workers.stop(EVENTUALLY).unwrap();
    }

    fn queues_with_a_backlog_take_turns(target) {
        let names = names(3);
        let queues = open_all(&target.store(), &names, &QueueOptions::default());
        queues.iter().zip([40, 10, 10]).for_each(|(queue, count)| send_alike(queue, count, Due::NOW));
        let (_workers, served) = serve(&queues, 1, printing_log());
        let order = Vec::from_iter((0..60).map(|_| next(&served)));
        // The watcher offers the queues one by one, so the first may get a short start.
        let last_of_the_small = order.iter().rposition(|name| *name != names[0]).unwrap();
        assert!(last_of_the_small < 35, "{order:?}");
    }

    fn a_backlog_in_one_queue_gets_every_thread(target) {
        let queues = open_all(&target.store(), &names(2), &QueueOptions::default());
        send_alike(&queues[1], 6, Due::NOW);
        let running = Arc::new(Mutex::new(0));
        let counted = Arc::clone(&running);
        let workers = Workers::on_queues(&queues, 6, printing_log(), move |_| {
            *counted.lock().unwrap() += 1;
            eventually("the others", || *counted.lock().unwrap() == 6);
            Outcome::Done
        }).unwrap();
        eventually("all to run at once", || *running.lock().unwrap() == 6);
        workers.stop(EVENTUALLY).unwrap();
        assert_eq!(counts(&queues[1]), [0; 4]);
    }

    fn a_closed_queue_drops_out_and_the_others_go_on(target) {
        let names = names(2);
        let queues = open_all(&target.store(), &names, &QueueOptions::default());
        let (_workers, served) = serve(&queues, 2, printing_log());
        queues[0].close();
        names.iter().for_each(|name| target.open(name).send(b"", None, Due::NOW).unwrap());
        assert_eq!(next(&served), names[1]);
        queues[1].close();
        // The handler is dropped with the last thread.
        assert_eq!(served.recv_timeout(ms(60_000)), Err(mpsc::RecvTimeoutError::Disconnected));
        assert_eq!(counts(&queues[0]), [1, 0, 0, 0]);
    }

    /// The threads that keep the time for polls are the first to leave.
    fn receivers_of_many_queues_share_polls_and_hand_them_on(target) {
        let names = names(12);
        let (queues, others) = (open_all(&with_one_connection(target), &names, &QueueOptions::default()), open_all(&target.store(), &names, &QueueOptions::default()));
        thread::scope(|scope| {
            let waiting = Vec::from_iter(queues.iter().map(|queue| scope.spawn(|| queue.receive(EVENTUALLY).map(drop))));
            thread::sleep(ms(700));
            for (place, receiver) in waiting.into_iter().enumerate() {
                let is_closed = place % 4 == 0;
                if is_closed { queues[place].close() } else { others[place].send(b"", None, Due::NOW).unwrap() }
                assert_eq!(receiver.join().unwrap(), if is_closed { Err(Error::Closed) } else { Ok(()) });
            }
        });
    }

    fn one_keeper_extends_the_leases_of_every_feed_until_the_last_stops(target) {
        let (names, options) = (names(4), QueueOptions { lease: ms(1500), ..QueueOptions::default() });
        let queues = open_all(&with_one_connection(target), &names, &options);
        queues.iter().for_each(|queue| send_alike(queue, 1, Due::NOW));
        let mut feeds = Vec::from_iter(queues.iter().map(|queue| Feed::new(queue, 1).unwrap()));
        let mut held = Vec::new();
        eventually("the messages", || {
            held.extend(feeds.iter().filter_map(|feed| feed.next().ok()));
            held.len() >= 4
        });
        drop(feeds.remove(0));
        eventually("the lease of the stopped feed to lapse", || counts(&queues[0]) == [1, 0, 0, 0]);
        thread::sleep(ms(1500));
        assert!(feeds.iter().all(|feed| feed.next().err() == Some(Error::Empty)));
        held.iter().for_each(|message| message.ack().unwrap());
    }
}
