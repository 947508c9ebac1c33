//! InnoDB readily locks a gap in an index, which would hold up the senders of other keys until the
//! caller commits.

use super::joining::{at_level, stop_waiting_soon};
use crate::conformance::counts;
use crate::conformance::joined::Caller;
use crate::support::sql::Sql;
use crate::support::{EVENTUALLY, HOUR, Target, eventually, in_threads, ms, unique_name};
use dueq::{
    Due, Error, Outgoing, Queue, QueueOptions, Sequence, SequenceOptions, State, StoreOptions,
    Timeout,
};
use std::thread;

/// `hold` runs in a transaction that has taken its snapshot, on a queue that has the message "m".
fn check_others_can_send(sql: &Sql, hold: fn(&Caller)) {
    for level in ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"] {
        let sql = &sql.blank().migrated();
        let holder = at_level(sql, level, unique_name());
        let other = at_level(sql, level, holder.name.clone());
        stop_waiting_soon(&other);
        holder.outside.send(b"", Some(b"m"), Due::NOW).unwrap();
        holder.own.begin(true);
        holder.own.number("SELECT COUNT(*) FROM dueq_schema");
        hold(&holder);
        assert_eq!(["a", "z"].map(|key| other.send(key)), [Ok(()), Ok(())], "{level}");
        assert_eq!(other.queue.send(&[7; 20_000], None, Due::NOW), Ok(()), "{level}");
        holder.own.end(true, true);
        let stats = holder.outside.stats().unwrap();
        let stored: u64 = State::ALL.map(|state| stats.count(state)).iter().sum();
        assert_eq!(holder.own.number("SELECT COUNT(*) FROM dueq_message"), stored as i64);
    }
}

pub fn kill_while_waiting(
    sql: &Sql,
    caller: Caller,
    call: fn(&Caller) -> dueq::Result<()>,
) -> (dueq::Result<()>, Caller) {
    let (connection, admin) = (caller.own.number("SELECT CONNECTION_ID()"), sql.session());
    let calling = thread::spawn(move || (call(&caller), caller));
    let is_waiting = format!(
        "SELECT COUNT(*) FROM information_schema.processlist WHERE id = {connection} AND time > 0 AND info IS NOT NULL"
    );
    eventually("the call to wait", || admin.run(&is_waiting) == ["1"]);
    admin.run(&format!("KILL QUERY {connection}"));
    let (killed, caller) = calling.join().unwrap();
    assert!(matches!(killed, Ok(()) | Err(Error::InDoubt(_))), "{killed:?}");
    (killed, caller)
}

cases! {
    on Sql;

    fn sending_a_key_that_was_just_removed_holds_up_no_other(sql) {
        check_others_can_send(sql, |caller| assert_eq!((caller.queue.cancel(b"m"), caller.send("m")), (Ok(()), Ok(()))));
        check_others_can_send(sql, |caller| assert_eq!((caller.outside.cancel(b"m"), caller.send("m")), (Ok(()), Ok(()))));
        check_others_can_send(sql, |caller| {
            let delivery = caller.outside.receive(EVENTUALLY).unwrap();
            assert_eq!((delivery.ack_in(&caller.store), caller.send("m")), (Ok(()), Ok(())));
        });
    }

    fn sending_a_key_that_was_not_found_holds_up_no_other(sql) {
        check_others_can_send(sql, |caller| {
            assert_eq!((caller.queue.reschedule(b"n", Due::NOW), caller.send("n")), (Err(Error::NotFound), Ok(())));
        });
    }

    fn a_message_that_came_or_went_since_the_snapshot_holds_up_no_other(sql) {
        check_others_can_send(sql, |caller| {
            [b"k", b"l", b"n"].into_iter().for_each(|key| caller.outside.send(b"", Some(key), Due::In(HOUR)).unwrap());
            caller.outside.cancel(b"m").unwrap();
            assert_eq!([b"k", b"m"].map(|key| caller.queue.cancel(key)), [Ok(()), Err(Error::NotFound)]);
            assert_eq!((caller.queue.reschedule(b"l", Due::NOW), caller.send("n")), (Ok(()), Err(Error::Duplicate)));
        });
    }

    fn an_ack_holds_up_nothing_whatever_the_message_has(sql) {
        check_others_can_send(sql, |caller| {
            for (key, size) in [(None, 1), (None, 20_000), (Some(&b"k"[..]), 1), (Some(b"l"), 20_000)] {
                caller.outside.send(&vec![7; size], key, Due::At(5)).unwrap();
                caller.outside.receive(EVENTUALLY).unwrap().ack_in(&caller.store).unwrap();
            }
        });
    }

    fn a_delivery_that_has_ended_holds_up_nothing(sql) {
        check_others_can_send(sql, |caller| {
            // The first id is the next to be given out, and the second is far past it.
            for id in [2, 1_000_000] {
                for (procedure, rest) in [("dueq_ack", ""), ("dueq_retry", "0,"), ("dueq_extend", "5,"), ("dueq_bury", "NULL,")] {
                    caller.own.run(&format!("CALL {procedure}({id}, 7, {rest} @status)"));
                    assert_eq!(caller.own.number("SELECT @status"), -7);
                }
            }
        });
    }

    fn a_miss_in_an_empty_store_holds_up_nothing(sql) {
        let sql = &sql.blank().migrated();
        let [holder, other] = [(); 2].map(|()| at_level(sql, "REPEATABLE READ", "queue".into()));
        stop_waiting_soon(&other);
        holder.own.begin(true);
        assert_eq!(holder.queue.cancel(b"m"), Err(Error::NotFound));
        assert_eq!(["a", "z"].map(|key| other.send(key)), [Ok(()), Ok(())]);
    }

    fn the_nearest_keys_and_the_longest_are_not_held_up(sql) {
        let long = |end: &str| "m".repeat(dueq::MAX_KEY - 1) + end;
        for (key, others) in [("m".into(), ["l", "lzzz", "l订", "m\u{1}", "mm", "n"].map(String::from).to_vec()), (long("b"), vec![long("a"), long("c")])] {
            let holder = at_level(sql, "REPEATABLE READ", unique_name());
            let other = at_level(sql, "REPEATABLE READ", holder.name.clone());
            stop_waiting_soon(&other);
            holder.send(&key).unwrap();
            holder.own.begin(true);
            assert_eq!((holder.queue.cancel(key.as_bytes()), holder.send(&key)), (Ok(()), Ok(())));
            other.own.begin(true);
            others.iter().for_each(|key| assert_eq!(other.send(key), Ok(()), "{key}"));
        }
    }

    fn a_key_that_was_just_removed_can_be_sent_beside_one_that_a_caller_holds(sql) {
        let holder = at_level(sql, "REPEATABLE READ", unique_name());
        let other = at_level(sql, "REPEATABLE READ", holder.name.clone());
        stop_waiting_soon(&other);
        holder.own.begin(true);
        holder.send("n").unwrap();
        for body in [&b""[..], &[7; 20_000]] {
            for queue in [&other.outside, &other.queue] {
                (0..2).for_each(|_| assert_eq!((queue.send(body, Some(b"m"), Due::NOW), queue.cancel(b"m")), (Ok(()), Ok(()))));
            }
        }
        other.outside.send(b"", Some(b"m"), Due::NOW).unwrap();
        assert_eq!(other.outside.receive(EVENTUALLY).unwrap().repeat(Due::NOW), Ok(()));
    }

    fn a_send_that_gives_up_on_a_key_leaves_nothing_behind(sql) {
        let sql = &sql.blank().migrated();
        let [holder, other] = [(); 2].map(|()| at_level(sql, "REPEATABLE READ", "queue".into()));
        let store = sql.store_with(&StoreOptions { timeout: ms(1000), max_connections: 1, ..StoreOptions::default() });
        let ordinary = Queue::open(&store, "queue", &QueueOptions::default()).unwrap();
        stop_waiting_soon(&other);
        holder.own.begin(true);
        holder.send("m").unwrap();
        for queue in [&ordinary, &other.queue] {
            assert_fails!(queue.send(&[7; 20_000], Some(b"m"), Due::NOW), Unavailable, "");
        }
        holder.own.end(true, false);
        holder.own.run("SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
        assert_eq!(["dueq_message", "dueq_body"].map(|table| holder.own.number(&format!("SELECT COUNT(*) FROM {table}"))), [0, 0]);
        assert_eq!(ordinary.send(b"", Some(b"m"), Due::NOW), Ok(()));
    }

    fn a_send_that_is_killed_leaves_no_transaction_open(sql) {
        let holder = Caller::new(sql);
        let sender = Caller::on(sql.connect().unwrap(), sql, holder.name.clone());
        holder.own.begin(true);
        holder.send("m").unwrap();
        let (killed, sender) = kill_while_waiting(sql, sender, |sender| sender.queue.send(&[7; 20_000], Some(b"m"), Due::NOW));
        assert_fails!(killed, InDoubt, "");
        holder.own.end(true, false);
        assert_eq!((sender.send("later"), holder.outside.stats().unwrap().delayed), (Ok(()), 1));
    }

    fn a_batch_that_is_killed_leaves_no_transaction_open(sql) {
        let holder = Caller::new(sql);
        let sender = Caller::on(sql.connect().unwrap(), sql, holder.name.clone());
        holder.own.begin(true);
        holder.send("m").unwrap();
        let batch = |sender: &Caller| sender.queue.send_many(&[b"a", b"m"].map(|key| Outgoing { body: b"", key: Some(key), due: Due::NOW })).map(drop);
        let (_, sender) = kill_while_waiting(sql, sender, batch);
        holder.own.end(true, false);
        assert_eq!((sender.send("later"), counts(&holder.outside)), (Ok(()), [0, 1, 0, 0]));
    }

    fn a_large_send_that_is_killed_leaves_a_whole_message_or_nothing(sql) {
        let sql = &sql.blank().migrated();
        let [holder, sender] = [(); 2].map(|()| at_level(sql, "REPEATABLE READ", "queue".into()));
        // The send stops at this lock, after its first statement. The body is one that a TRUNCATE left behind.
        holder.own.run("INSERT INTO dueq_body VALUES (1, 'stale')");
        holder.own.begin(true);
        holder.own.number("SELECT COUNT(*) FROM dueq_body FOR UPDATE");
        let (_, sender) = kill_while_waiting(sql, sender, |sender| sender.queue.send(&[7; 20_000], None, Due::NOW));
        holder.own.end(true, false);
        assert_eq!(sender.outside.find_id(1).unwrap().body(), Some(&[7; 20_000][..]));
        let message = sender.outside.receive(Timeout::ZERO).unwrap();
        assert_eq!((message.body(), message.ack()), (&[7; 20_000][..], Ok(())));
        assert_eq!(["dueq_message", "dueq_body"].map(|table| sender.own.number(&format!("SELECT COUNT(*) FROM {table}"))), [0, 0]);
    }

    fn a_row_that_a_killed_call_did_not_delete_is_no_message_and_is_cleared_away(sql) {
        let sql = &sql.blank().migrated();
        let (queue, session) = (sql.open("queue"), sql.session());
        session.run("INSERT INTO dueq_message (queue, phase, visible_ms, due_ms, body_size, body) VALUES ('queue', -1, 0, 0, 0, ''), ('', -1, 0, 0, 0, '')");
        assert_eq!((queue.stats(), queue.find_id(1).err(), sql.store().queues()), (Ok(dueq::Stats::default()), Some(Error::NotFound), Ok(vec![])));
        (0..2).for_each(|_| assert_eq!(queue.receive(Timeout::ZERO).err(), Some(Error::Empty)));
        assert_eq!(session.run("SELECT COUNT(*) FROM dueq_message"), ["0"]);
    }

    fn a_first_send_holds_up_no_other_queue(sql) {
        for level in ["REPEATABLE READ", "SERIALIZABLE"] {
            let sql = &sql.blank().migrated();
            let [holder, lower, higher] = ["m", "a", "z"].map(|name| at_level(sql, level, name.into()));
            [&lower, &higher].into_iter().for_each(stop_waiting_soon);
            holder.own.begin(true);
            assert_eq!([holder.send("k"), lower.send("k"), higher.send("k")], [Ok(()), Ok(()), Ok(())], "{level}");
            holder.own.end(true, true);
            assert_eq!(sql.store().queues().unwrap(), [b"a", b"m", b"z"]);
        }
    }

    fn a_large_send_that_is_rolled_back_to_a_savepoint_holds_up_no_other(sql) {
        let holder = at_level(sql, "READ COMMITTED", unique_name());
        let other = at_level(sql, "READ COMMITTED", holder.name.clone());
        stop_waiting_soon(&other);
        holder.own.begin(true);
        holder.send("0").unwrap();
        holder.own.run("SAVEPOINT before_send");
        holder.queue.send(&[7; 20_000], Some(b"m"), Due::NOW).unwrap();
        holder.own.run("ROLLBACK TO SAVEPOINT before_send");
        assert_eq!(["a", "z"].map(|key| other.send(key)), [Ok(()), Ok(())]);
    }

    fn serializable_callers_take_turns_at_a_sequence(sql) {
        let name = unique_name();
        at_level(sql, "SERIALIZABLE", name.clone()).next().unwrap();
        in_threads(4, |_| {
            let caller = at_level(sql, "SERIALIZABLE", name.clone());
            for _ in 0..25 {
                caller.own.begin(true);
                caller.next().unwrap();
                caller.own.end(true, true);
            }
        });
        assert_eq!(at_level(sql, "SERIALIZABLE", name).next(), Ok(102));
    }

    fn waiting_for_a_key_that_is_rolled_back_holds_up_no_other(sql) {
        for level in ["READ COMMITTED", "REPEATABLE READ"] {
            let name = unique_name();
            let [first, second, other] = [(); 3].map(|()| at_level(sql, level, name.clone()));
            stop_waiting_soon(&other);
            [&first, &second].into_iter().for_each(|caller| caller.own.begin(true));
            first.send("m").unwrap();
            let waiting = thread::spawn(move || (second.send("m"), second));
            thread::sleep(ms(300));
            first.own.end(true, false);
            let (sent, _second) = waiting.join().unwrap();
            assert_eq!([sent, other.send("a"), other.send("z")], [Ok(()), Ok(()), Ok(())], "{level}");
        }
    }

    fn waiting_for_a_first_number_that_is_rolled_back_holds_up_no_other(sql) {
        for level in ["READ COMMITTED", "REPEATABLE READ"] {
            let sql = &sql.blank().migrated();
            let [first, second, lower, higher] = ["m", "m", "a", "z"].map(|name| at_level(sql, level, name.into()));
            [&lower, &higher].into_iter().for_each(stop_waiting_soon);
            [&first, &second].into_iter().for_each(|caller| caller.own.begin(true));
            first.next().unwrap();
            let waiting = thread::spawn(move || (second.next(), second));
            thread::sleep(ms(300));
            first.own.end(true, false);
            let (taken, _second) = waiting.join().unwrap();
            assert_eq!([taken, lower.next(), higher.next()], [Ok(1), Ok(1), Ok(1)], "{level}");
        }
    }

    fn an_old_snapshot_cannot_start_a_second_spelling(sql) {
        let sql = sql.blank();
        sql.session().run("CREATE TABLE order_sequence (sequence_key VARBINARY(32) NOT NULL PRIMARY KEY, sequence_id BIGINT)");
        let sql = &sql.migrated();
        let caller = at_level(sql, "REPEATABLE READ", "invoice".into());
        caller.own.begin(true);
        caller.own.number("SELECT COUNT(*) FROM order_sequence");
        Sequence::open(&sql.store(), "Invoice", &SequenceOptions::default()).unwrap().next().unwrap();
        assert_fails!(caller.next(), Schema, "as Invoice");
    }
}
