//! Outside a transaction, a call on a group is several statements on MySQL, and may be killed between any two.

use super::joining::at_level;
use crate::conformance::groups::send_all;
use crate::conformance::replacing::replace;
use crate::conformance::{in_group, is_empty, send_alike, take_all};
use crate::support::Target;
use crate::support::sql::Sql;
use dueq::{Due, Error, Outgoing, SendOptions, Stats, Timeout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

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
                    thread::sleep(Duration::from_micros(fastrand::u64(..12_000)));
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
        session.run("UPDATE dueq_message SET visible_ms = 0");
        (0..killed).for_each(|_| assert!(is_empty(queue)));
        assert_eq!(["dueq_message", "dueq_group", "dueq_body"].map(|table| session.run(&format!("SELECT COUNT(*) FROM {table}"))), [["0"]; 3]);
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
        for call in [
            request("dueq_batch_claim", claim),
            request("dueq_look_next", ""),
            request("dueq_look_list", r#""phase":3,"lapsed":1,"after_ms":-1,"after_id":0,"max":5"#),
            request("dueq_look_queues", ""),
            "CALL dueq_receive('queue', NULL, NULL, @status)".into(),
            format!("CALL dueq_ack({}, {}, @status)", first.id(), first.receipt()),
        ] {
            session.run("FLUSH STATUS");
            session.run(&call);
            let status = if session.run("SELECT VERSION()")[0].contains("MariaDB") { "information_schema" } else { "performance_schema" };
            let reads = session.run(&format!("SELECT SUM(variable_value) < 1500 FROM {status}.session_status WHERE variable_name IN ('Handler_read_next', 'Handler_icp_attempts')"));
            assert_eq!(reads, ["1"], "{call}");
        }
    }
}
