//! What is particular to joining a connection to a server.

use crate::conformance::joined::{self, Caller};
use crate::support::sql::{self, Sql};
use crate::support::{EVENTUALLY, Fault, Own, Proxy, Target, in_threads, ms, unique_name};
use dueq::{Due, Error, Queue, Sequence, SequenceOptions};
use std::sync::{Barrier, Mutex};

/// Those of the server's isolation levels that it can be asked for. Babelfish has few.
pub fn levels(sql: &Sql) -> Vec<&'static str> {
    let session = sql.session();
    if sql.dialect == dueq::Dialect::MySql {
        return vec!["READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"];
    } else if sql.is_babelfish() {
        println!("SKIPPED the levels above READ COMMITTED, which need SQL Server itself");
        return vec!["READ COMMITTED"];
    }
    session.run("ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON");
    vec!["READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE", "SNAPSHOT"]
}

pub fn at_level(sql: &Sql, level: &str, name: String) -> Caller {
    let own = sql.connect().unwrap();
    own.run(&format!("SET {} TRANSACTION ISOLATION LEVEL {level}", sql.pick("", "SESSION")));
    Caller::on(own, sql, name)
}

pub fn stop_waiting_soon(caller: &Caller) {
    caller.own.run(caller.own.pick(
        "",
        "SET LOCK_TIMEOUT 1000",
        "SET SESSION innodb_lock_wait_timeout = 1",
    ));
}

cases! {
    on Sql;

    fn every_call_works_at_each_isolation_level(sql) {
        let sql = &sql.blank().migrated();
        for level in levels(sql) {
            [true, false].into_iter().for_each(|autocommit| at_level(sql, level, unique_name()).check_commit_and_rollback(autocommit));
        }
    }

    fn an_open_transaction_holds_up_only_its_own_keys(sql) {
        let sql = &sql.blank().migrated();
        for level in levels(sql) {
            let holder = at_level(sql, level, unique_name());
            let other = at_level(sql, level, holder.name.clone());
            stop_waiting_soon(&other);
            ["b", "d", "f"].into_iter().for_each(|key| holder.send(key).unwrap());
            holder.outside.send(b"", None, Due::NOW).unwrap();
            let delivery = holder.outside.receive(EVENTUALLY).unwrap();
            let open = |caller: &Caller, end| Sequence::open(&caller.store, format!("{}{end}%Y", caller.name), &SequenceOptions::default()).unwrap();
            // The start of a key reads every other, which MySQL then locks at this level.
            if sql.pick(false, level == "SERIALIZABLE") {
                holder.sequence.raise(1).unwrap();
                ["a", "b", "b-", "c"].into_iter().for_each(|end| _ = open(&holder, end).raise(1).unwrap());
            }
            let [own, beside @ ..] = [(&holder, "b"), (&other, "a"), (&other, "b-"), (&other, "c")].map(|(caller, end)| open(caller, end));

            holder.own.begin(true);
            // Opening a handle inside the transaction holds up nobody either.
            if sql.pick(true, level != "SERIALIZABLE") {
                open(&holder, "d");
            }
            assert_eq!((holder.next(), own.next().unwrap().number), (Ok(1), 1));
            assert_eq!([holder.send("m"), holder.send("b"), delivery.ack_in(&holder.store)], [Ok(()), Err(Error::Duplicate), Ok(())]);
            assert_eq!([b"d", b"x"].map(|key| holder.queue.cancel(key)), [Ok(()), Err(Error::NotFound)]);
            assert_eq!([b"f", b"q"].map(|key| holder.queue.reschedule(key, Due::At(5))), [Ok(()), Err(Error::NotFound)]);

            other.own.begin(true);
            assert_eq!(["a", "c", "e", "g", "n", "r", "z"].map(|key| other.send(key)).to_vec(), vec![Ok(()); 7], "{level}");
            assert_eq!(beside.each_ref().map(|sequence| sequence.next().unwrap().number), [1; 3], "{level}");
            // It does wait for these, and giving up leaves its transaction whole, except on Babelfish.
            if !sql.is_babelfish() {
                assert_fails!(other.send("m"), Unavailable, "");
                assert_fails!(other.next(), Unavailable, "");
            }
            other.own.end(true, true);
            holder.outside.send(b"", Some(b"y"), Due::NOW).unwrap();
            assert_eq!(holder.outside.receive(EVENTUALLY).unwrap().key(), Some(c"y"));
            holder.own.end(true, true);
            assert_eq!((holder.outside.stats().unwrap().delayed, other.next()), (9, Ok(2)));
        }
    }

    fn what_others_did_since_the_transaction_began_is_seen(sql) {
        let caller = Caller::new(sql);
        let ordinary = Sequence::open(&sql.store(), &caller.name, &SequenceOptions::default()).unwrap();
        ["gone", "leased"].into_iter().for_each(|key| caller.send(key).unwrap());
        caller.own.begin(true);
        caller.own.number("SELECT COUNT(*) FROM dueq_queue");
        caller.outside.cancel(b"gone").unwrap();
        caller.outside.reschedule(b"leased", Due::NOW).unwrap();
        let delivery = caller.outside.receive(EVENTUALLY).unwrap();
        [b"new", b"too"].into_iter().for_each(|key| caller.outside.send(b"", Some(key), Due::NOW).unwrap());
        ordinary.next().unwrap();
        assert_eq!([&b"gone"[..], b"leased", b"new"].map(|key| caller.queue.cancel(key)), [Err(Error::NotFound), Err(Error::TooLate), Ok(())]);
        assert_eq!((caller.send("too"), caller.queue.reschedule(b"too", Due::At(5))), (Err(Error::Duplicate), Ok(())));
        assert_eq!((delivery.ack_in(&caller.store), caller.next(), caller.next()), (Ok(()), Ok(2), Ok(3)));
        caller.own.end(true, true);
        assert_eq!((ordinary.next().unwrap().number, caller.outside.receive(EVENTUALLY).unwrap().due_unix_ms()), (4, 5));
    }

    fn two_that_find_a_duplicate_can_both_move_it(sql) {
        let name = unique_name();
        sql.open(&name).send(b"", Some(b"key"), Due::NOW).unwrap();
        let both_began = Barrier::new(2);
        in_threads(2, |_| {
            let caller = Caller::on(sql.connect().unwrap(), sql, name.clone());
            caller.own.begin(true);
            both_began.wait();
            assert_eq!(caller.send("key"), Err(Error::Duplicate));
            std::thread::sleep(ms(200));
            assert_eq!(caller.queue.reschedule(b"key", Due::At(5)), Ok(()));
            caller.own.end(true, true);
        });
    }

    fn a_call_that_waited_finds_the_message_that_took_the_place_of_its_own(sql) {
        for call in [|queue: &Queue| queue.reschedule(b"key", Due::At(5)), |queue: &Queue| queue.cancel(b"key")] {
            let holder = Caller::new(sql);
            let waiter = Caller::on(sql.connect().unwrap(), sql, holder.name.clone());
            holder.send("key").unwrap();
            holder.own.begin(true);
            holder.queue.reschedule(b"key", Due::At(9)).unwrap();
            let waiting = std::thread::spawn(move || call(&{ waiter }.queue));
            std::thread::sleep(ms(500));
            assert_eq!((holder.queue.cancel(b"key"), holder.send("key")), (Ok(()), Ok(())));
            holder.own.end(true, true);
            assert_eq!((waiting.join().unwrap(), holder.outside.stats().unwrap().delayed), (Ok(()), 0));
        }
    }

    fn callers_and_the_library_never_store_one_key_twice(sql) {
        let (sql, name, levels) = (&sql.blank().migrated(), unique_name(), levels(sql));
        let callers = [1, 2, 1, 1, 1].map(|level: usize| Mutex::new(at_level(sql, levels[level.min(levels.len() - 1)], name.clone())));
        let gains = in_threads(5, |thread| {
            let caller = callers[thread].lock().unwrap();
            let (queue, in_transaction) = (if thread < 3 { &caller.queue } else { &caller.outside }, thread < 2);
            let (mut random, mut gains) = (fastrand::Rng::with_seed(thread as u64), [0; 2]);
            for _ in 0..sql.pick(30, 150) {
                let (key, body) = (random.usize(..2), vec![7; [1, 9000][random.usize(..2)]]);
                in_transaction.then(|| caller.own.begin(true));
                let gain = match random.bool() {
                    true => queue.send(&body, Some(&[b'a' + key as u8]), Due::NOW).map(|()| 1),
                    false => queue.cancel(&[b'a' + key as u8]).map(|()| -1),
                };
                assert!(matches!(gain, Ok(_) | Err(Error::Duplicate | Error::NotFound | Error::Aborted(_))), "{gain:?}");
                let is_kept = !in_transaction || (gain.is_ok() && random.u8(..4) > 0);
                in_transaction.then(|| caller.own.run(if is_kept { "COMMIT" } else { sql.pick("IF @@TRANCOUNT > 0 ROLLBACK", "ROLLBACK") }));
                gains[key] += if is_kept { gain.unwrap_or(0) } else { 0 };
            }
            gains
        });
        let (queue, gained) = (sql.open(&name), [0, 1].map(|key| gains.iter().map(|gains| gains[key]).sum::<i32>()));
        assert_eq!([b"a", b"b"].map(|key| i32::from(queue.cancel(key).is_ok())), gained);
        assert_eq!(queue.stats().unwrap(), dueq::Stats::default());
    }

    fn a_deadlock_says_that_the_transaction_is_lost(sql) {
        for (autocommit, count) in [(true, 1), (false, 2)] {
            let (name, both_hold) = (unique_name(), Barrier::new(2));
            let callers = [(); 2].map(|()| Mutex::new(Caller::on(sql.connect().unwrap(), sql, name.clone())));
            let mut results = in_threads(2, |index| {
                let (caller, keys) = (callers[index].lock().unwrap(), [["a", "b"], ["b", "a"]][index]);
                caller.own.begin(autocommit);
                caller.send(keys[0]).unwrap();
                both_hold.wait();
                let batch = [Some(keys[1].as_bytes()), None].map(|key| dueq::Outgoing { body: b"", key, due: Due::NOW });
                let sent = caller.queue.send_many(&batch[..count]).map(drop);
                match sent {
                    Ok(()) => caller.own.end(autocommit, true),
                    Err(_) => caller.own.run(sql.pick("IF @@TRANCOUNT > 0 ROLLBACK", "ROLLBACK")),
                }
                sent
            });
            results.sort_by_key(Result::is_err);
            assert_eq!(results[0], Ok(()));
            assert_fails!(results.remove(1), Aborted, "eadlock");
            let stats = sql.open(&name).stats().unwrap();
            assert_eq!((stats.delayed, stats.ready), (1, count as u64));
        }
    }

    fn a_connection_that_dies_is_in_doubt_and_is_not_made_again(sql) {
        if sql::loopback_port(&sql.url()).is_none() {
            return println!("SKIPPED, since the server is not at 127.0.0.1 with a port");
        }
        let proxy = Proxy::to(sql);
        let caller = Caller::on(Own::odbc(&proxy.url, sql.dialect), sql, unique_name());
        caller.own.begin(true);
        assert_eq!((caller.send("key"), caller.next()), (Ok(()), Ok(1)));
        proxy.fail_after(0, Fault::Cut);
        assert_fails!(caller.send("other"), InDoubt, "");
        assert_fails!(caller.next(), InDoubt, "");
        assert_eq!(caller.outside.cancel(b"key"), Err(Error::NotFound));
        assert_eq!(Caller::on(sql.connect().unwrap(), sql, caller.name.clone()).next(), Ok(1));
        // odbc-api panics when it cannot disconnect.
        std::mem::forget(caller.own);
    }

    fn the_session_is_left_as_it_was(sql) {
        let caller = Caller::new(sql);
        let settings = sql.pick(
            "SELECT @@OPTIONS, @@LOCK_TIMEOUT, @@TRANCOUNT",
            "SELECT LAST_INSERT_ID(), @@autocommit, @@innodb_lock_wait_timeout, @@sql_safe_updates, @@completion_type",
        );
        let Own::Odbc(session, _) = &caller.own else { panic!() };
        session.run(sql.pick("SET XACT_ABORT ON; SET LOCK_TIMEOUT 4321", "SET sql_safe_updates = 1, completion_type = 'CHAIN', last_insert_id = 41"));
        caller.own.begin(true);
        let before = session.run(settings);
        Sequence::open(&caller.own.join(), "another", &SequenceOptions::default()).unwrap();
        assert_eq!((caller.send("key"), caller.send("key"), caller.next()), (Ok(()), Err(Error::Duplicate), Ok(1)));
        assert_eq!((caller.queue.cancel(b"none"), caller.queue.reschedule(b"key", Due::NOW)), (Err(Error::NotFound), Ok(())));
        assert_eq!(session.run(settings), before);
        caller.own.end(true, false);
        assert_eq!(caller.outside.stats().unwrap(), dueq::Stats::default());
    }

    fn a_failed_batch_changes_nothing(sql) {
        let sql = &sql.blank().migrated();
        sql.session().run("ALTER TABLE dueq_message ADD CONSTRAINT refuse CHECK (due_ms <> 77)");
        // Babelfish ends a transaction when a procedure throws one of its errors again.
        joined::check_a_failed_batch_changes_nothing(&Caller::new(sql), sql.is_babelfish());
    }

    fn an_old_library_cannot_write(sql) {
        let sql = &sql.blank().migrated();
        joined::check_an_old_library_cannot_write(&Caller::new(sql));
    }

    fn the_schema_must_be_there(sql) {
        let sql = sql.blank();
        assert_fails!(sql.connect().unwrap().try_join(), Schema, "dueq migrate");
    }

    fn a_key_that_a_column_of_numbers_cannot_hold_is_refused_at_open(sql) {
        let sql = sql.blank();
        sql.session().run("CREATE TABLE order_sequence (sequence_key INT NOT NULL PRIMARY KEY, sequence_id INT NOT NULL)");
        let sql = sql.migrated();
        let own = sql.connect().unwrap();
        own.begin(true);
        own.run("INSERT INTO order_sequence VALUES (7, 5)");
        for store in [sql.store(), own.join()] {
            for pattern in ["invoice", "%Y%m%d%Y"] {
                assert_fails!(Sequence::open(&store, pattern, &SequenceOptions::default()), Schema, "cannot count");
            }
        }
        own.end(true, true);
        assert_eq!(own.number("SELECT COUNT(*) FROM order_sequence"), 1);
    }

    fn a_column_that_would_overflow_is_refused_at_open(sql) {
        let sql = sql.blank();
        sql.session().run("CREATE TABLE order_sequence (sequence_key VARCHAR(12) NOT NULL PRIMARY KEY, sequence_id SMALLINT NOT NULL)");
        let (sql, options) = (sql.migrated(), |last| SequenceOptions { last, ..SequenceOptions::default() });
        let own = sql.connect().unwrap();
        own.begin(true);
        own.run("INSERT INTO order_sequence VALUES ('mine', 5)");
        for store in [sql.store(), own.join()] {
            assert_fails!(Sequence::open(&store, "REFUND_%Y%m%d", &options(99)), Schema, "cannot count REFUND_");
            assert_fails!(Sequence::open(&store, "RF_%Y%m%d", &options(32_767)), Schema, "cannot count RF_");
            Sequence::open(&store, "RF_%Y%m%d", &options(32_766)).unwrap();
        }
        own.end(true, true);
        assert_eq!(own.number("SELECT COUNT(*) FROM order_sequence"), 1);
    }
}
