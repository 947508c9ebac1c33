//! A caller's transaction holds one message. Only the calls on that message may wait.
//!
//! Each test keeps the lock until the other messages are done, so a call that waits fails it.

use crate::conformance::joined::Caller;
use crate::conformance::{asynchronous, send_alike};
use crate::support::sql::{Session, Sql};
use crate::support::{EVENTUALLY, HOUR, Target, eventually, ms, unique_name};
use dueq::{
    Async, Due, Error, Feed, Message, Outcome, Queue, QueueOptions, Sequence, SequenceOptions,
    State, StoreOptions, Timeout, Workers,
};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

/// Dropping the session ends its transaction.
fn lock(sql: &Sql, id: u64) -> Session {
    let session = sql.session();
    session.run("START TRANSACTION");
    assert_eq!(
        session.run(&format!("SELECT id FROM dueq_message WHERE id = {id} FOR UPDATE")),
        [id.to_string()]
    );
    session
}

/// Sends messages with the keys 0, 1 and so on, and gives their ids.
fn send(queue: &Queue, count: usize) -> Vec<u64> {
    let send_one = |key: String| {
        queue.send(b"", Some(key.as_bytes()), Due::NOW).unwrap();
        queue.find_key(key.as_bytes()).unwrap().id()
    };
    (0..count).map(|key| send_one(key.to_string())).collect()
}

fn take_all(feed: &Feed, count: usize) -> Vec<Message> {
    let mut messages = Vec::new();
    eventually("the messages", || {
        messages.extend(std::iter::from_fn(|| feed.next().ok()));
        messages.len() == count
    });
    messages
}

fn stored(queue: &Queue) -> u64 {
    let stats = queue.stats().unwrap();
    State::ALL.map(|state| stats.count(state)).iter().sum()
}

cases! {
    on Sql;

    fn the_other_leases_are_renewed_and_no_outage_is_logged(sql) {
        let queue = sql.queue_with(ms(3000), 20);
        let ids = send(&queue, 8);
        let shared = Arc::new((AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(Vec::new())));
        let (for_handler, for_log) = (Arc::clone(&shared), Arc::clone(&shared));
        let (calls, may_return, logged) = &*shared;
        let handler = move |_: &Message| {
            for_handler.0.fetch_add(1, SeqCst);
            eventually("leave to return", || for_handler.1.load(SeqCst));
            Outcome::Done
        };
        let log = Arc::new(move |event| for_log.2.lock().unwrap().push(event));
        let workers = Workers::on_queue(&queue, 8, log, handler).unwrap();
        eventually("the handlers", || calls.load(SeqCst) == 8);

        let holder = lock(sql, ids[3]);
        let taken = queue.receive(ms(7000).into());
        may_return.store(true, SeqCst);
        assert_eq!(taken.err(), Some(Error::Empty));
        eventually("the other acks", || stored(&queue) == 1);
        holder.run("ROLLBACK");
        eventually("the last ack", || stored(&queue) == 0);
        assert_eq!(workers.stop(EVENTUALLY), Ok(()));
        assert!(logged.lock().unwrap().iter().all(|event| *event == Err(Error::LeaseLost)));
    }

    fn a_feed_ends_its_other_deliveries_and_the_locked_ones_later(sql) {
        let queue = sql.queue_with(HOUR, 20);
        let (ids, feed) = (send(&queue, 50), Feed::new(&queue, 50).unwrap());
        let messages = take_all(&feed, 50);
        let holders = [lock(sql, ids[0]), lock(sql, ids[1])];
        for (index, message) in messages.iter().enumerate() {
            feed.end(message, if index % 2 == 0 { Outcome::Done } else { Outcome::Bury(Vec::new()) }).unwrap();
        }
        eventually("the other endings", || queue.stats().is_ok_and(|stats| (stats.leased, stats.dead) == (2, 24)));
        assert_eq!(feed.next().err(), Some(Error::Empty));
        assert_eq!(feed.stop(ms(100).into()), Err(Error::Busy));
        holders.iter().for_each(|holder| drop(holder.run("ROLLBACK")));
        assert_eq!(feed.stop(EVENTUALLY), Ok(()));
        assert_eq!((stored(&queue), queue.stats().unwrap().dead), (25, 25));
    }

    fn a_lone_worker_goes_on_and_stopping_reports_an_ending_that_stayed_locked(sql) {
        let store = sql.store_with(&StoreOptions { timeout: ms(3000), ..StoreOptions::default() });
        let queue = Queue::open(&store, unique_name(), &QueueOptions { lease: HOUR, max_attempts: 20, ..QueueOptions::default() }).unwrap();
        let (first, is_locked) = (send(&queue, 5)[0], Arc::new(AtomicBool::new(false)));
        let may_return = Arc::clone(&is_locked);
        let handler = move |_: &Message| {
            eventually("the lock", || may_return.load(SeqCst));
            Outcome::Done
        };
        let workers = Workers::on_queue(&queue, 1, Arc::new(drop), handler).unwrap();
        eventually("the first delivery", || queue.stats().unwrap().leased == 1);
        let _holder = lock(sql, first);
        is_locked.store(true, SeqCst);
        eventually("the other acks", || stored(&queue) == 1);
        assert_fails!(workers.stop(EVENTUALLY), Unavailable, "may come again");
    }

    fn callers_that_wait_for_the_row_leave_the_connections_to_others(sql) {
        let store = sql.store_with(&StoreOptions { timeout: HOUR, max_connections: 2, ..StoreOptions::default() });
        let [queue, other] = [(); 2].map(|()| Queue::open(&store, unique_name(), &QueueOptions::default()).unwrap());
        let holder = lock(sql, send(&queue, 2)[0]);
        thread::scope(|scope| {
            let waiters = [(); 16].map(|()| scope.spawn(|| queue.cancel(b"0")));
            thread::sleep(ms(500));
            let others = scope.spawn(|| (send(&other, 20).len(), queue.cancel(b"1")));
            // A failure must free the waiters, or the scope would never end.
            let holder = holder;
            eventually("the other calls", || others.is_finished());
            assert!(!waiters.iter().any(|waiter| waiter.is_finished()));
            holder.run("ROLLBACK");
            assert_eq!(others.join().unwrap(), (20, Ok(())));
            assert_eq!(waiters.map(|waiter| waiter.join().unwrap()).iter().flatten().count(), 1);
        });
    }

    fn callers_that_wait_for_a_sequence_come_to_share_one_connection(sql) {
        let sql = &sql.blank().migrated();
        let (holder, store) = (Caller::new(sql), sql.store_with(&StoreOptions { timeout: HOUR, ..StoreOptions::default() }));
        let handles = [(); 8].map(|()| Sequence::open(&store, &holder.name, &SequenceOptions::default()).unwrap());
        holder.next().unwrap();
        holder.own.begin(true);
        holder.next().unwrap();
        thread::scope(|scope| {
            let waiters = handles.each_ref().map(|sequence| scope.spawn(|| sequence.next().unwrap().number));
            // A failure must free the waiters, or the scope would never end.
            let holder = holder;
            let waiting = || holder.own.number("SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'UPDATE%'");
            eventually("several to wait", || waiting() > 1);
            eventually("one to wait for all", || (0..10).all(|_| (thread::sleep(ms(50)), waiting()).1 <= 1));
            holder.own.end(true, false);
            assert_eq!(waiters.map(|waiter| waiter.join().unwrap()).iter().sum::<u64>(), (2..=9).sum::<u64>());
        });
    }

    fn a_batch_of_acks_stays_one_commit(sql) {
        let store = sql.store_with(&StoreOptions { timeout: ms(2000), ..StoreOptions::default() });
        let queue = Queue::open(&store, unique_name(), &QueueOptions::default()).unwrap();
        let ids = send(&queue, 4);
        let messages = queue.receive_many(4, Timeout::ZERO).unwrap();
        let _holder = lock(sql, ids[2]);
        assert_fails!(Message::ack_many(&messages.iter().collect::<Vec<_>>()), Unavailable, "");
        assert_eq!(stored(&queue), 4);
    }

    fn a_purge_takes_the_rest_first_and_then_waits_for_the_locked_message(sql) {
        let store = sql.store_with(&StoreOptions { timeout: ms(3000), ..StoreOptions::default() });
        let queue = Queue::open(&store, unique_name(), &QueueOptions::default()).unwrap();
        let holder = lock(sql, send(&queue, 20)[7]);
        assert_fails!(queue.purge_all(State::Ready, drop), InDoubt, "after 19 messages");
        queue.send(b"", None, Due::NOW).unwrap();
        assert_eq!(queue.purge_all(State::Ready, |_| drop(holder.run("ROLLBACK"))), Ok(2));
    }

    fn a_purge_gives_up_when_every_message_stays_locked(sql) {
        let sql = &sql.blank().migrated();
        let store = sql.store_with(&StoreOptions { timeout: ms(5000), ..StoreOptions::default() });
        let queue = Queue::open(&store, "queue", &QueueOptions::default()).unwrap();
        crate::conformance::send_alike(&queue, 200, Due::NOW);
        let session = sql.session();
        // Each try at a locked table waits a second, so trying every message would take minutes.
        session.run("LOCK TABLES dueq_message READ");
        thread::scope(|scope| {
            let purge = scope.spawn(|| queue.purge_all(State::Ready, drop));
            let has_ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| eventually("the purge to end", || purge.is_finished())));
            session.run("UNLOCK TABLES");
            assert!(has_ended.is_ok());
            assert_fails!(purge.join().unwrap(), Unavailable, "200 messages stayed locked");
        });
    }

    fn a_locked_message_fails_only_its_own_asynchronous_call(sql) {
        let store = sql.store_with(&StoreOptions { timeout: ms(2000), ..StoreOptions::default() });
        let (calls, queue) = (Async::new(&store, 100).unwrap(), asynchronous::open(&store));
        let _lock = lock(sql, send(&queue, 20)[9]);
        (0..20).for_each(|key| calls.cancel(&queue, key.to_string().as_bytes(), key).unwrap());
        for key in 0..20 {
            let (tag, result) = asynchronous::next(&calls);
            assert!(tag == key && matches!((key, &result), (9, Err(Error::Unavailable(_))) | (..9 | 10.., Ok(_))), "{tag}: {result:?}");
        }
        assert_eq!(stored(&queue), 1);
    }

    fn a_feed_stops_receiving_while_its_endings_pile_up(sql) {
        let sql = &sql.blank().migrated();
        let (queue, session) = (sql.queue_with(HOUR, 20), sql.session());
        send_alike(&queue, 3000, Due::NOW);
        session.run("CREATE TRIGGER refuse BEFORE DELETE ON dueq_message FOR EACH ROW SIGNAL SQLSTATE '45000'");
        let (feed, mut ended, mut idle_looks) = (Feed::new(&queue, 64).unwrap(), 0, 0);
        let end_all = |ended: &mut usize| {
            for message in std::iter::from_fn(|| feed.next().ok()) {
                (0..3).for_each(|_| feed.end(&message, Outcome::Done).unwrap());
                *ended += 1;
            }
        };
        eventually("a full outbox to stay so", || {
            end_all(&mut ended);
            idle_looks += usize::from(ended >= 1024);
            idle_looks > 100
        });
        assert!(ended <= 1024 + 2 * 64, "{ended}");
        assert_eq!(feed.end(&queue.receive(Timeout::ZERO).unwrap(), Outcome::Done), Err(Error::Full));
        session.run("DROP TRIGGER refuse");
        eventually("the rest", || {
            end_all(&mut ended);
            stored(&queue) == 1
        });
    }

    /// Each try waits a second for the lock, so a try for each call would take minutes.
    fn a_locked_table_ends_a_whole_backlog_of_asynchronous_calls(sql) {
        let sql = &sql.blank().migrated();
        let (store, session) = (sql.store_with(&StoreOptions { timeout: ms(3000), ..StoreOptions::default() }), sql.session());
        let (calls, queue) = (Async::new(&store, 1000).unwrap(), asynchronous::open(&store));
        session.run("LOCK TABLES dueq_revision WRITE");
        (0..1000).for_each(|tag| asynchronous::send(&calls, &queue, &tag.to_string(), tag).unwrap());
        calls.stop(EVENTUALLY).unwrap();
        assert!((0..1000).all(|_| asynchronous::next(&calls).1.is_err()));
    }
}
