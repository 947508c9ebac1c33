//! Joined stores, on every store that has transactions.

use super::{counts, take};
use crate::conformance::ONLY_LATER;
use crate::support::{HOUR, Own, Target, eventually, in_threads, ms, unique_name};
use dueq::{
    Due, Error, Feed, Orders, OrdersOptions, Outcome, Outgoing, Queue, QueueOptions, Sequence,
    SequenceOptions, Store, Timeout, Workers,
};
use std::sync::{Arc, Mutex};

/// A connection with a queue and a sequence of its own, and an ordinary handle on that queue.
pub struct Caller {
    pub name: String,
    pub queue: Queue,
    pub sequence: Sequence,
    pub store: Store,
    pub outside: Queue,
    pub own: Own,
}

impl Caller {
    pub fn new(target: &dyn Target) -> Self {
        Self::on(target.connect().unwrap(), target, unique_name())
    }

    pub fn on(own: Own, target: &dyn Target, name: String) -> Self {
        let store = own.join();
        let queue = Queue::open(&store, &name, &QueueOptions::default()).unwrap();
        let sequence = Sequence::open(&store, &name, &SequenceOptions::default()).unwrap();
        Self { outside: target.open(&name), name, queue, sequence, store, own }
    }

    pub fn send(&self, key: &str) -> dueq::Result<()> {
        self.queue.send(b"body", Some(key.as_bytes()), Due::In(HOUR))
    }

    pub fn next(&self) -> dueq::Result<u64> {
        self.sequence.next().map(|numbered| numbered.number)
    }

    /// Makes a table with one number in it, and gives its name.
    pub fn new_tally(&self) -> String {
        let table = self.name.replace('-', "_");
        self.own.run(&format!("CREATE TABLE {table} (total INT NOT NULL)"));
        self.own.run(&format!("INSERT INTO {table} VALUES (0)"));
        table
    }

    /// Makes each call in a transaction that rolls back, and then in one that commits.
    pub fn check_commit_and_rollback(&self, autocommit: bool) {
        let (Self { queue, outside, own, .. }, large) = (self, [7; 20_000]);
        let table = self.new_tally();
        outside.send(&large, Some(b"handled"), Due::NOW).unwrap();
        let delivery = take(outside);
        [&b"paid"[..], b"moved"]
            .into_iter()
            .for_each(|key| outside.send(b"", Some(key), Due::In(HOUR)).unwrap());
        for commit in [false, true] {
            own.begin(autocommit);
            own.run(&format!("UPDATE {table} SET total = total + 1"));
            assert_eq!([self.next(), self.next()], [Ok(1), Ok(2)]);
            assert_eq!([self.send("new"), self.send("new")], [Ok(()), Err(Error::Duplicate)]);
            let batch = [&b"large"[..], b"new", b"large"].map(|key| Outgoing {
                body: &large,
                key: Some(key),
                due: Due::At(5),
            });
            assert_eq!(
                queue.send_many(&batch),
                Ok(vec![Ok(()), Err(Error::Duplicate), Err(Error::Duplicate)])
            );
            assert_eq!(
                [&b"paid"[..], b"paid", b"none", b"handled"].map(|key| queue.cancel(key)),
                [Ok(()), Err(Error::NotFound), Err(Error::NotFound), Err(Error::TooLate)]
            );
            assert_eq!(
                [&b"moved"[..], b"moved", b"none", b"handled"]
                    .map(|key| queue.reschedule(key, Due::At(9))),
                [Ok(()), Ok(()), Err(Error::NotFound), Err(Error::TooLate)]
            );
            assert_eq!(queue.reschedule_with(b"moved", Due::At(1), ONLY_LATER), Ok(()));
            assert_eq!(
                [delivery.ack_in(&self.store), delivery.ack_in(&self.store)],
                [Ok(()), Err(Error::LeaseLost)]
            );
            assert_eq!(counts(queue), [2, 1, 0, 0]);
            own.run(&format!("UPDATE {table} SET total = total + 1"));
            own.end(autocommit, commit);
            assert_eq!(counts(outside), if commit { [2, 1, 0, 0] } else { [0, 2, 1, 0] });
            assert_eq!(
                own.number(&format!("SELECT total FROM {table}")),
                if commit { 2 } else { 0 }
            );
        }
        assert_eq!((take(outside).body(), take(outside).due_unix_ms()), (&large[..], 9));
        assert_eq!((self.next(), delivery.ack()), (Ok(3), Err(Error::LeaseLost)));
    }
}

cases! {
    on dyn Target;

    fn every_call_commits_and_rolls_back_with_the_caller(target) {
        [true, false].into_iter().for_each(|autocommit| Caller::new(target).check_commit_and_rollback(autocommit));
    }

    fn a_savepoint_undoes_what_came_after_it(target) {
        let caller @ Caller { own, queue, outside, .. } = &Caller::new(target);
        outside.send(b"", None, Due::NOW).unwrap();
        let delivery = take(outside);
        own.begin(true);
        assert_eq!((caller.send("kept"), caller.next()), (Ok(()), Ok(1)));
        own.run(own.pick("SAVEPOINT mine", "SAVE TRANSACTION mine", "SAVEPOINT mine"));
        assert_eq!((queue.reschedule(b"kept", Due::NOW), queue.cancel(b"kept"), caller.next()), (Ok(()), Ok(()), Ok(2)));
        queue.send_many(&[Outgoing { body: b"", key: None, due: Due::NOW }; 2]).unwrap();
        delivery.ack_in(&caller.store).unwrap();
        Sequence::open(&caller.store, unique_name(), &SequenceOptions::default()).unwrap();
        own.run(own.pick("ROLLBACK TO mine", "ROLLBACK TRANSACTION mine", "ROLLBACK TO mine"));
        assert_eq!(caller.next(), Ok(2));
        own.end(true, true);
        assert_eq!((counts(outside), delivery.ack(), caller.next()), ([0, 1, 1, 0], Ok(()), Ok(3)));
    }

    fn with_no_transaction_each_call_stands_at_once(target) {
        let caller @ Caller { queue, outside, .. } = &Caller::new(target);
        let batch = [Outgoing { body: &[7; 20_000], key: None, due: Due::NOW }; 2];
        assert_eq!((caller.send("a"), caller.send("b"), queue.send_many(&batch)), (Ok(()), Ok(()), Ok(vec![Ok(()); 2])));
        assert_eq!((queue.cancel(b"a"), queue.cancel(b"a"), queue.reschedule(b"b", Due::NOW)), (Ok(()), Err(Error::NotFound), Ok(())));
        assert_eq!((take(outside).ack_in(&caller.store), caller.next()), (Ok(()), Ok(1)));
        assert_eq!(counts(outside), [2, 0, 0, 0]);
        let ordinary = Sequence::open(&target.store(), &caller.name, &SequenceOptions::default()).unwrap();
        assert_eq!(ordinary.next().unwrap().number, 2);
    }

    fn order_numbers_are_given_again_after_a_rollback(target) {
        let (Caller { own, store, .. }, _owned) = (&Caller::new(target), target.own_counters());
        let orders = Orders::open(store, &OrdersOptions::default()).unwrap();
        target.set_counter(orders.year(), None);
        for (commit, expected) in [(false, 1), (true, 1), (false, 2), (true, 2)] {
            own.begin(true);
            assert_eq!(orders.next("1", "110100", "0001").unwrap().sequence(), expected);
            own.end(true, commit);
        }
    }

    fn a_crowd_that_commits_rolls_back_and_does_neither_leaves_no_gap(target) {
        let name = unique_name();
        let mut issued = in_threads(4, |thread| {
            let (caller, mut kept) = (Caller::on(target.connect().unwrap(), target, name.clone()), Vec::new());
            while kept.len() < 30 {
                let (is_alone, commit) = (thread == 0, kept.is_empty() || fastrand::bool());
                (!is_alone).then(|| caller.own.begin(thread == 1));
                let number = caller.next().unwrap();
                (!is_alone).then(|| caller.own.end(thread == 1, commit));
                kept.extend((is_alone || commit).then_some(number));
            }
            kept
        }).concat();
        issued.sort_unstable();
        assert!(issued.into_iter().eq(1..=120));
    }

    fn a_callback_that_acks_in_its_transaction_works_exactly_once(target) {
        let caller = Caller::new(target);
        let (table, queue) = (caller.new_tally(), caller.outside.clone());
        super::send_alike(&queue, 12, Due::NOW);
        let (caller, logged) = (Arc::new(Mutex::new(caller)), Arc::new(Mutex::new(Vec::new())));
        let (shared, log, update) = (Arc::clone(&caller), Arc::clone(&logged), format!("UPDATE {table} SET total = total + 1"));
        let workers = Workers::on_queue(&queue, 3, Arc::new(move |event| log.lock().unwrap().push(event)), move |message| {
            let (Caller { own, store, .. }, commit) = (&*shared.lock().unwrap(), message.attempt() > 1 || message.id() % 3 > 0);
            own.begin(true);
            own.run(&update);
            message.ack_in(store).unwrap();
            own.end(true, commit);
            if commit { Outcome::Done } else { Outcome::Retry(Vec::new()) }
        });
        eventually("the queue to drain", || counts(&queue) == [0; 4]);
        assert_eq!(workers.unwrap().stop(Timeout::FOREVER), Ok(()));
        assert_eq!(caller.lock().unwrap().own.number(&format!("SELECT total FROM {table}")), 12);
        assert_eq!(*logged.lock().unwrap(), []);
    }

    fn an_ack_fails_once_another_receiver_has_the_message(target) {
        let caller = Caller::new(target);
        let queue = Queue::open(&target.store(), &caller.name, &QueueOptions { lease: ms(1), max_attempts: 9, ..QueueOptions::default() }).unwrap();
        queue.send(b"", None, Due::NOW).unwrap();
        let (stale, fresh) = (take(&queue), caller.outside.receive(crate::support::EVENTUALLY).unwrap());
        caller.own.begin(true);
        assert_eq!((stale.ack_in(&caller.store), fresh.ack_in(&caller.store)), (Err(Error::LeaseLost), Ok(())));
        caller.own.end(true, true);
        assert_eq!(counts(&queue), [0; 4]);
    }

    fn what_needs_an_ordinary_store_is_refused(target) {
        let caller @ Caller { queue, store, outside, .. } = &Caller::new(target);
        outside.send(b"", Some(b"key"), Due::NOW).unwrap();
        assert_fails!(queue.receive(Timeout::ZERO), Unsupported, "ordinary store");
        assert_fails!(Workers::on_queue(queue, 1, Arc::new(drop), |_| Outcome::Done), Unsupported, "receive");
        assert_fails!(Feed::new(queue, 1), Unsupported, "receive");
        assert_fails!(dueq::Async::new(store, 1), Unsupported, "asynchronous");
        assert_fails!(queue.delete(b"key"), Unsupported, "delete");
        assert_fails!(queue.purge_all(dueq::State::Ready, drop), Unsupported, "purge");
        assert_fails!(store.sql_enqueue(1), Unsupported, "classic");
        assert_fails!(Sequence::open(store, "key", &SequenceOptions { max_block: 2, ..SequenceOptions::default() }), Unsupported, "blocks");
        assert_fails!(Orders::open(store, &OrdersOptions { max_block: 2, ..OrdersOptions::default() }), Unsupported, "blocks");
        assert_eq!(queue.find_key(b"key").unwrap().body(), Some(&b""[..]));
        assert_fails!(take(outside).ack_in(&target.store()), Invalid, "ordinary store");
        assert_eq!(caller.send("still works"), Ok(()));
    }
}

/// For a database of the test's own, in which a due time of 77 has been made to fail.
pub fn check_a_failed_batch_changes_nothing(caller: &Caller, ends_transaction: bool) {
    let batch = [5, 77].map(|time| Outgoing { body: b"", key: None, due: Due::At(time) });
    assert_fails!(caller.queue.send_many(&batch), Store, "");
    caller.own.begin(true);
    caller.send("kept").unwrap();
    if ends_transaction {
        assert_fails!(caller.queue.send_many(&batch), Aborted, "");
        return assert_eq!(counts(&caller.outside), [0; 4]);
    }
    assert_fails!(caller.queue.send_many(&batch), Store, "");
    caller.own.end(true, true);
    assert_eq!(counts(&caller.outside), [0, 1, 0, 0]);
}

/// For a database of the test's own.
pub fn check_an_old_library_cannot_write(caller: &Caller) {
    caller.outside.send(b"", Some(b"key"), Due::NOW).unwrap();
    let delivery = take(&caller.outside);
    caller.own.run(&format!(
        "UPDATE {} SET min_library = 99",
        caller.own.pick("dueq_schema", "dueq_revision", "dueq_revision")
    ));
    for refused in [
        caller.send("new"),
        caller.queue.cancel(b"key"),
        caller.queue.reschedule(b"key", Due::NOW),
        delivery.ack_in(&caller.store),
        caller.next().map(drop),
    ] {
        assert_fails!(refused, Schema, "upgrade dueq");
    }
    assert_fails!(caller.own.try_join(), Schema, "upgrade dueq");
}
