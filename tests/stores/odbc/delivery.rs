//! Groups, priorities, failures, pauses and limits through the public procedures, and in callers' transactions.

use super::joining::{at_level, levels, stop_waiting_soon};
use super::program::{Program, hex};
use crate::conformance::groups::send_all;
use crate::conformance::{counts, send_alike, take_all};
use crate::support::sql::Sql;
use crate::support::{Target, in_threads, ms, unique_name, unix_ms};
use dueq::{Due, Pause, State, Stats};
use std::sync::Mutex;
use std::thread;

impl Program<'_> {
    /// `rest` is the group, the priority and whether it replaces.
    fn send_with(&self, key: &str, body: &str, rest: &str) -> i32 {
        self.status(
            "dueq_send_with",
            &format!("{}, {}, {}, 0, {rest}", self.queue, hex(key), hex(body)),
        )
    }

    fn on_queue(&self, procedure: &str, rest: &str) -> i32 {
        self.status(procedure, &format!("{}{rest}", self.queue))
    }
}

cases! {
    on Sql;

    fn a_program_sends_to_a_group_and_fails_defers_and_acknowledges(sql) {
        let (program, queue) = Program::new(sql, &unique_name());
        let (group, large) = (hex("order"), "a".repeat(9000));
        assert_eq!(program.send_with("plain", "plain", "NULL, NULL, NULL"), 0);
        assert_eq!(["paid", "refunded", "paid"].map(|key| program.send_with(key, "old", &format!("{group}, 2, 0"))), [0, 0, -5]);
        assert_eq!(program.send_with("refunded", &large, "NULL, NULL, 1"), 0);
        assert_eq!(program.send_with("low", "low", "NULL, -3, 1"), 0);

        let (delivery, fields) = program.receive("NULL, NULL").unwrap();
        assert_eq!((&fields[0][..], &fields[4..]), ("paid", &["order", "2", ""].map(String::from)[..]));
        assert_eq!([program.send_with("paid", "new", "NULL, NULL, 1"), program.on_queue("dueq_retry_now", &format!(", {}", hex("paid")))], [-6, -6]);
        assert_eq!([(); 2].map(|()| program.status("dueq_fail", &format!("{delivery}, 3600000, {}", hex("HTTP 503")))), [0, -7]);
        assert_eq!([(); 2].map(|()| program.receive("NULL, NULL").unwrap().1[0].clone()), ["plain", "low"]);
        for _ in 0..2 {
            assert_eq!(program.receive("NULL, NULL"), None);
            assert_eq!(["paid", "none"].map(|key| program.on_queue("dueq_retry_now", &format!(", {}", hex(key)))), [0, -4]);
            let (delivery, fields) = program.receive("NULL, 2").unwrap();
            assert_eq!([&fields[2], &fields[6]], ["2", "HTTP 503"]);
            assert_eq!([(); 2].map(|()| program.status("dueq_defer", &format!("{delivery}, 3600000"))), [0, -7]);
        }
        program.on_queue("dueq_retry_now", &format!(", {}", hex("paid")));
        assert_eq!(program.status("dueq_ack", &program.receive("NULL, NULL").unwrap().0), 0);
        assert_eq!((&program.receive("NULL, NULL").unwrap().1[1], counts(&queue)), (&large, [0, 0, 3, 0]));
    }

    fn programs_set_and_obey_the_pause_and_the_limit(sql) {
        let name = unique_name();
        let (program, queue) = Program::new(sql, &name);
        send_alike(&queue, 20, Due::NOW);
        for (duration, is_for_good) in [(", 3600000", false), (", NULL", true)] {
            assert_eq!((program.on_queue("dueq_pause", duration), program.receive("NULL, NULL")), (0, None));
            assert_eq!((take_all(&queue).0.len(), queue.stats().unwrap().pause.unwrap() == Pause::UntilResumed), (0, is_for_good));
        }
        assert_eq!([program.on_queue("dueq_resume", ""), program.on_queue("dueq_limit", ", 7, 3600000")], [0, 0]);
        let taken = in_threads(3, |thread| {
            let (program, queue) = Program::new(sql, &name);
            let receive = || if thread == 0 { queue.receive(dueq::Timeout::ZERO).is_ok() } else { program.receive("600000, NULL").is_some() };
            (0..5).filter(|_| receive()).count()
        });
        assert_eq!(taken.iter().sum::<usize>(), 7);
        assert_eq!((program.on_queue("dueq_limit", ", 0, NULL"), take_all(&queue).0.len()), (0, 13));
    }

    fn receivers_that_waited_for_a_transaction_keep_to_the_limit_and_the_pause(sql) {
        for (also, allowed) in [("dueq_resume", 1), ("dueq_pause", 0)] {
            let name = unique_name();
            let (holder, queue) = Program::new(sql, &name);
            let programs = [(); 3].map(|()| Mutex::new(Program::new(sql, &name).0));
            send_alike(&queue, 9, Due::NOW);
            holder.on_queue("dueq_limit", ", 1, 700");
            holder.begin();
            holder.on_queue(also, if allowed == 0 { ", NULL" } else { "" });
            let (holder, start) = (Mutex::new(holder), unix_ms());
            let times = in_threads(4, |index| {
                thread::sleep(ms(800) * index as u32);
                let Some(program) = programs.get(index) else {
                    holder.lock().unwrap().session.run("COMMIT");
                    return None;
                };
                program.lock().unwrap().receive("1000, NULL").map(|_| unix_ms())
            });
            // A slow machine may reach a second window.
            let times = Vec::from_iter(times.into_iter().flatten());
            let windows = times.iter().max().map_or(0, |last| 1 + (last - start - 2400) / 700);
            assert!((allowed..=allowed * windows).contains(&(times.len() as i64)), "{also}: {times:?}");
            assert!(queue.list(State::Ready, None, 9).unwrap().iter().all(|entry| entry.attempts() == 0 || entry.visible_unix_ms() >= start + 3400));
        }
    }

    fn bad_arguments_raise_errors(sql) {
        let (program, queue) = Program::new(sql, &unique_name());
        let long = format!(", 0x6B, 0x62, 0, {}, 0, 0", hex(&"g".repeat(256)));
        for (procedure, rest, words) in [
            ("dueq_send_with", ", 0x6B, 0x62, 0, NULL, 4, 0", "priority"),
            ("dueq_send_with", ", 0x6B, 0x62, 0, 0x6700, 0, 0", "group"),
            ("dueq_send_with", &long, "group"),
            ("dueq_send_with", ", NULL, 0x62, 0, NULL, 0, 1", "key"),
            ("dueq_retry_now", ", NULL", "key"),
            ("dueq_pause", ", -1", "duration_ms"),
            ("dueq_limit", ", 5, 0", "per_ms"),
            ("dueq_limit", ", NULL, 5", "count"),
        ] {
            let error = program.try_call(procedure, &format!("{}{rest}", program.queue)).unwrap_err().to_string();
            assert!(error.contains(words), "{procedure}{rest}: {error}");
        }
        assert_eq!(queue.stats(), Ok(Stats::default()));
    }

    fn an_open_transaction_holds_up_only_its_own_groups(sql) {
        let sql = &sql.blank().migrated();
        for level in levels(sql) {
            let holder = at_level(sql, level, unique_name());
            let other = at_level(sql, level, holder.name.clone());
            stop_waiting_soon(&other);
            send_all(&holder.outside, &["b1", "d1", "d2", "d3", "f1", "h1", "h2", "c1", "e1"]);
            let (_, delivered) = take_all(&holder.outside);

            // It ends a group, advances one, joins one, leaves the end of one, and begins one.
            holder.own.begin(true);
            assert_eq!([delivered[0].ack_in(&holder.store), delivered[1].ack_in(&holder.store), holder.queue.cancel(b"h2")], [Ok(()), Ok(()), Ok(())]);
            send_all(&holder.queue, &["f2", "m1", "m2"]);

            other.own.begin(true);
            send_all(&other.queue, &["a1", "c2", "g1", "i1", "l1", "n1"]);
            assert_eq!((other.send("plain"), delivered[4].ack_in(&other.store)), (Ok(()), Ok(())), "{level}");
            other.own.end(true, true);
            send_all(&other.outside, &["e2", "z1"]);
            assert_eq!(delivered[5].ack(), Ok(()), "{level}");
            // A send leaves the first of its group free, unless MySQL locks all that it reads.
            if sql.pick(true, level != "SERIALIZABLE") {
                assert_eq!(delivered[2].extend(crate::support::HOUR), Ok(()), "{level}");
            }
            assert_eq!(take_all(&other.outside).0.join(" "), "a1 c2 g1 i1 l1 n1 e2 z1", "{level}");
            holder.own.end(true, true);
            assert_eq!(take_all(&other.outside).0, ["d2", "m1"]);
        }
    }

    fn groups_leave_no_rows_behind_and_outlive_a_truncated_table(sql) {
        let sql = &sql.blank().migrated();
        let (queue, session) = (sql.open("queue"), sql.session());
        let caller = at_level(sql, "READ COMMITTED", "queue".into());
        send_all(&queue, &["a1", "a2", "a3", "b1", "b2"]);
        session.run("TRUNCATE TABLE dueq_message");
        send_all(&caller.queue, &["b3", "b4"]);
        send_all(&queue, &["a4", "a5"]);
        assert_eq!(crate::conformance::send_with(&caller.queue, "a4", Due::NOW, crate::conformance::in_group("c")), Err(dueq::Error::Duplicate));
        for expected in [["b3", "a4"], ["b4", "a5"]] {
            let (keys, messages) = take_all(&queue);
            assert_eq!((keys, messages[0].ack(), messages[1].ack_in(&caller.store)), (expected.map(String::from).into(), Ok(()), Ok(())));
        }
        assert_eq!(["dueq_message", "dueq_group"].map(|table| session.run(&format!("SELECT COUNT(*) FROM {table}"))), [["0"], ["0"]]);
    }
}
