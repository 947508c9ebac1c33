//! Outside a transaction, a call on a group is several statements on MySQL, and may be killed between any two.

use super::joining::{at_level, stop_waiting_soon};
use super::program::Program;
use crate::conformance::groups::send_all;
use crate::conformance::replacing::replace;
use crate::conformance::{in_group, is_empty, send_alike, take_all};
use crate::support::sql::Sql;
use crate::support::{Target, eventually, in_threads, ms};
use dueq::{Due, Error, Outgoing, SendOptions, Stats, Timeout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

cases! {
    on Sql;

    fn calls_that_are_killed_at_random_strand_nothing_and_leave_nothing(sql) {
        let sql = &sql.blank().migrated();
        let (caller, is_over) = (at_level(sql, "REPEATABLE READ", "queue".into()), AtomicBool::new(false));
        let (connection, queue) = (caller.own.number("SELECT CONNECTION_ID()"), &caller.outside);
        let (mut last, mut killed) = (0, 0);
        thread::scope(|scope| {
            scope.spawn(|| {
                let admin = sql.session();
                while !is_over.load(Relaxed) {
                    thread::sleep(Duration::from_micros(fastrand::u64(..4_000)));
                    admin.run(&format!("KILL QUERY {connection}"));
                }
            });
            let mut note = |result: dueq::Result<()>| killed += u32::from(matches!(result, Err(Error::InDoubt(_))));
            for serial in 1..=300u32 {
                let body = serial.to_le_bytes().repeat(if serial % 5 == 0 { 3000 } else { 1 });
                let key = serial.to_string();
                note(caller.queue.send_with(&[Outgoing { body: &body, key: Some(key.as_bytes()), due: Due::NOW }], &in_group("a")).map(drop));
                if serial % 7 == 0 && queue.find_key(key.as_bytes()).is_ok() {
                    note(if serial % 2 == 0 { caller.queue.cancel(key.as_bytes()) } else { replace(&caller.queue, &key, &body[..4], Due::NOW) });
                }
                for _ in (0..3).filter(|_| serial % 3 == 0) {
                    let (stats, (_, messages)) = (queue.stats().unwrap(), take_all(queue));
                    is_over.store(serial == 300, Relaxed);
                    if messages.len() != usize::from(stats != Stats::default()) {
                        is_over.store(true, Relaxed);
                        panic!("{} messages were delivered of {stats:?}", messages.len());
                    }
                    for message in messages {
                        let serial = u32::from_le_bytes(message.body()[..4].try_into().unwrap());
                        is_over.fetch_or(serial < last, Relaxed);
                        assert!(std::mem::replace(&mut last, serial) <= serial);
                        note(message.ack_in(&caller.store));
                        let _ = message.release();
                    }
                }
            }
        });
        assert!(killed > 10, "only {killed} calls were killed");
        queue.begin_purge(&dueq::State::ALL).unwrap().run(drop).unwrap();
        let session = sql.session();
        session.run("UPDATE dueq_message SET visible_ms = LEAST(visible_ms, 1)");
        (0..killed).for_each(|_| assert!(is_empty(queue)));
        assert_eq!(session.run("SELECT CONCAT_WS(' ', HEX(group_key), message_id, head_id, tail_id) FROM dueq_group"), [""; 0]);
        assert_eq!(["dueq_message", "dueq_body"].map(|table| session.run(&format!("SELECT COUNT(*) FROM {table}"))), [["0"]; 2]);
    }

    fn a_duplicate_or_a_locked_key_in_a_group_leaves_nothing_and_locks_nothing(sql) {
        for (level, in_transaction) in [("READ COMMITTED", false), ("REPEATABLE READ", true), ("SERIALIZABLE", true)] {
            let sql = &sql.blank().migrated();
            let [caller, other] = [(); 2].map(|()| at_level(sql, level, "queue".into()));
            [&caller, &other].into_iter().for_each(stop_waiting_soon);
            let send = |keys: &[&str]| caller.queue.send_with(&Vec::from_iter(keys.iter().map(|key| Outgoing { body: &[7; 9000], key: Some(key.as_bytes()), due: Due::NOW })), &in_group("g"));
            in_transaction.then(|| caller.own.begin(true));
            caller.own.number("SELECT COUNT(*) FROM dueq_schema");
            other.own.begin(true);
            other.send("k").unwrap();
            assert_fails!(send(&["a", "k"]), Unavailable, "");
            let committing = thread::spawn(move || (thread::sleep(ms(300)), other.own.end(true, true)));
            assert_eq!(send(&["k"]), Ok(vec![Err(Error::Duplicate)]), "{level}");
            committing.join().unwrap();
            in_transaction.then(|| caller.own.end(true, true));
            assert_eq!(["dueq_message", "dueq_group"].map(|table| caller.own.number(&format!("SELECT COUNT(*) FROM {table}"))), [1, 0], "{level}");

            caller.own.begin(true);
            assert_eq!((send(&["k"]), sql.open("other").send(&[7; 9000], None, Due::NOW)), (Ok(vec![Err(Error::Duplicate)]), Ok(())));
        }
    }

    fn a_deadlock_while_a_replaced_body_is_moved_is_reported(sql) {
        let sql = &sql.blank().migrated();
        let [victim, other] = [(); 2].map(|()| at_level(sql, "REPEATABLE READ", "tallied".into()));
        let (tally, connection) = (victim.new_tally(), victim.own.number("SELECT CONNECTION_ID()"));
        victim.send("k").unwrap();
        // InnoDB rolls back the one that has written less.
        other.own.begin(true);
        (0..50).for_each(|key| other.send(&format!("other {key}")).unwrap());
        other.own.number("SELECT COUNT(*) FROM dueq_body FOR UPDATE");
        victim.own.begin(true);
        victim.own.run(&format!("UPDATE {tally} SET total = 1"));
        let replacing = thread::spawn(move || replace(&victim.queue, "k", &[7; 9000], Due::NOW));
        let admin = sql.session();
        eventually("the replace to wait", || admin.run(&format!("SELECT COUNT(*) FROM information_schema.processlist WHERE id = {connection} AND time > 0 AND command <> 'Sleep'")) == ["1"]);
        other.own.run(&format!("UPDATE {tally} SET total = 2"));
        assert_fails!(replacing.join().unwrap(), Aborted, "");
    }

    fn replacing_large_and_small_bodies_loses_no_delivery_and_leaks_no_body(sql) {
        let (sql, end) = (&sql.blank().migrated(), Instant::now() + ms(2500));
        in_threads(3, |index| {
            let (caller, (program, _)) = (at_level(sql, "REPEATABLE READ", "queue".into()), Program::new(sql, "queue"));
            while Instant::now() < end {
                if index > 0 {
                    // Two that race for one key may deadlock.
                    let _ = replace(&caller.queue, "k", &[b'a'; 9000][..[1, 9000][fastrand::usize(..2)]], Due::At(5));
                } else if let Some((delivery, fields)) = program.receive("600000, NULL") {
                    assert!(matches!(fields[1].len(), 1 | 9000) && program.status("dueq_ack", &delivery) == 0);
                } else {
                    assert_eq!(caller.outside.stats().unwrap().leased, 0);
                }
            }
        });
        let _ = sql.open("queue").delete(b"k");
        assert_eq!(sql.session().run("SELECT COUNT(*) FROM dueq_body"), ["0"]);
    }

    fn no_call_reads_more_rows_as_the_backlog_grows(sql) {
        let sql = &sql.blank().migrated();
        let (queue, session) = (sql.open("queue"), sql.session());
        send_alike(&queue, 3000, Due::In(crate::support::HOUR));
        for options in [in_group("a"), SendOptions { priority: -2, ..SendOptions::default() }] {
            (0..12).for_each(|_| drop(queue.send_with(&[Outgoing { body: b"", key: None, due: Due::NOW }; 250], &options).unwrap()));
        }
        session.run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
        let first = queue.receive(Timeout::ZERO).unwrap();
        send_all(&queue, &["b1"]);
        let request = |procedure: &str, fields: &str| format!("CALL {procedure}(2, 'queue', 1, '[{{{fields}}}]', '')");
        let claim = r#""max":5,"lease_ms":60000,"last_attempt":9,"counts_suspects":1,"token":7,"room":9999"#;
        session.run("ANALYZE TABLE dueq_message");
        for call in [
            request("dueq_batch_claim", claim),
            request("dueq_look_next", r#""queue_at":1,"queue_size":5"#).replace("'')", "'queue')"),
            request("dueq_look_list", r#""phase":3,"lapsed":1,"after_ms":-1,"after_id":0,"max":5"#),
            request("dueq_look_queues", ""),
            "CALL dueq_receive('queue', NULL, NULL, @status)".into(),
            format!("CALL dueq_ack({}, {}, @status)", first.id(), first.receipt()),
        ] {
            session.run("FLUSH STATUS");
            session.run(&call);
            let status = if session.run("SELECT VERSION()")[0].contains("MariaDB") { "information_schema" } else { "performance_schema" };
            let reads = session.run(&format!("SELECT SUM(variable_value) < 1500 FROM {status}.session_status WHERE variable_name IN ('Handler_read_next', 'Handler_read_prev', 'Handler_icp_attempts')"));
            assert_eq!(reads, ["1"], "{call}");
        }
    }
}
