//! The public procedures, as a program in another language calls them.

use super::program::{Program, hex};
use super::schema::next_number;
use crate::conformance::counts;
use crate::support::sql::Sql;
use crate::support::{EVENTUALLY, HOUR, Target, eventually, in_threads, ms, unique_name};
use dueq::{Due, Error, Orders, OrdersOptions, Sequence, SequenceOptions, State, Timeout};

cases! {
    on Sql;

    fn a_delivery_is_extended_retried_and_acknowledged(sql) {
        let (program, queue) = Program::new(sql, &unique_name());
        let large = "a".repeat(20_000);
        assert_eq!(program.receive("NULL, NULL"), None);
        queue.send(large.as_bytes(), Some(b"key"), Due::At(5)).unwrap();
        let id = queue.find_key(b"key").unwrap().id();
        assert_eq!(program.status("dueq_ack", &format!("{id}, 0")), -7);

        let (first, fields) = program.receive("NULL, NULL").unwrap();
        assert_eq!(fields, ["key", &large, "1", "5", "", "0", ""]);
        assert_eq!((program.receive("NULL, NULL"), queue.cancel(b"key")), (None, Err(Error::TooLate)));
        assert_eq!(program.status("dueq_extend", &format!("{first}, 0")), 0);
        let (second, fields) = program.receive("60000, 9").unwrap();
        assert_eq!(fields[2], "2");
        for (procedure, rest) in [("dueq_ack", ""), ("dueq_retry", ", 0"), ("dueq_extend", ", 5"), ("dueq_bury", ", NULL")] {
            assert_eq!(program.status(procedure, &format!("{first}{rest}")), -7, "{procedure}");
        }
        assert_eq!([(); 2].map(|()| program.status("dueq_retry", &format!("{second}, 0"))), [0, -7]);

        // The library's deliveries have the same names.
        let third = queue.receive(Timeout::ZERO).unwrap();
        assert_eq!((third.attempt(), program.status("dueq_ack", &format!("{}, {}", third.id(), third.receipt()))), (3, 0));
        assert_eq!(queue.stats().unwrap(), dueq::Stats::default());
    }

    fn a_message_dies_by_burial_or_on_its_last_attempt(sql) {
        let (program, queue) = Program::new(sql, &unique_name());
        ["buried", "failed", "later", "lapsed"].into_iter().for_each(|key| queue.send(b"", Some(key.as_bytes()), Due::At(5)).unwrap());
        for (options, procedure, last) in [("NULL, NULL", "dueq_bury", hex("why")), ("NULL, 1", "dueq_retry", "60000".into()), ("NULL, 2", "dueq_retry", "60000".into())] {
            assert_eq!(program.status(procedure, &format!("{}, {last}", program.receive(options).unwrap().0)), 0);
        }
        program.receive("1, 1").unwrap();
        let state = |key: &str| queue.find_key(key.as_bytes()).unwrap().state();
        eventually("the last lease to lapse", || state("lapsed") == State::Dead);
        assert_eq!(["buried", "failed", "later"].map(state), [State::Dead, State::Dead, State::Delayed]);
        assert_eq!((queue.find_key(b"buried").unwrap().reason(), program.receive("NULL, NULL")), (Some(c"why"), None));
    }

    fn each_takes_part_in_the_callers_transaction(sql) {
        let (sql, name) = (&sql.blank().migrated(), unique_name());
        let (program, queue) = Program::new(sql, &name);
        queue.send(b"", Some(b"moved"), Due::In(HOUR)).unwrap();
        crate::conformance::send_alike(&queue, 4, Due::NOW);
        for (ending, expected) in [("ROLLBACK", [4, 1, 0, 0]), ("COMMIT", [1, 1, 1, 1])] {
            program.begin();
            for (procedure, rest) in [("dueq_ack", ""), ("dueq_retry", ", 60000"), ("dueq_extend", ", 60000"), ("dueq_bury", ", NULL")] {
                assert_eq!(program.status(procedure, &format!("{}{rest}", program.receive("NULL, NULL").unwrap().0)), 0);
            }
            assert_eq!(["moved", "none"].map(|key| program.status("dueq_reschedule", &format!("{}, {}, 0", program.queue, hex(key)))), [0, -4]);
            assert_eq!(program.next_number(&name, "NULL").unwrap(), ["0", "1"]);
            program.session.run(ending);
            assert_eq!(counts(&queue), expected);
        }
    }

    fn programs_and_the_library_share_a_queue_and_a_sequence(sql) {
        let name = unique_name();
        crate::conformance::send_alike(&sql.open(&name), 200, Due::NOW);
        let taken = in_threads(4, |thread| {
            let ((program, queue), mut taken) = (Program::new(sql, &name), Vec::new());
            let sequence = Sequence::open(&sql.store(), &name, &SequenceOptions::default()).unwrap();
            while let Some(message) = (thread == 0).then(|| queue.receive(ms(50).into()).ok()).flatten() {
                taken.push(sequence.next().unwrap().number);
                message.ack().unwrap();
            }
            while let Some((delivery, _)) = program.receive("600000, NULL") {
                (thread == 1).then(|| program.begin());
                taken.push(program.next_number(&name, "NULL").unwrap()[1].parse().unwrap());
                assert_eq!(program.status("dueq_ack", &delivery), 0);
                (thread == 1).then(|| program.session.run("COMMIT"));
            }
            taken
        });
        let mut taken = taken.concat();
        taken.sort_unstable();
        assert!(taken.into_iter().eq(1..=200));
    }

    fn a_year_starts_by_the_rules_of_order_numbers(sql) {
        let sql = &sql.blank().migrated();
        let ((program, _), store) = (Program::new(sql, "queue"), sql.store());
        let orders = |pattern: &str| Orders::open(&store, &OrdersOptions { key_pattern: Some(pattern.into()), ..OrdersOptions::default() }).unwrap();
        let year = orders("%Y").year();
        let (this, last) = (year.to_string(), (year - 1).to_string());
        // The rows of other services, the keys that dueq started, and the key that is in the way.
        for (theirs, started, in_the_way) in [
            (vec![format!("ORDER_{year}")], "", Some("ORDER_")),
            (vec![format!("ORDER_{year}"), "1999".into()], "", Some("ORDER_")),
            (vec!["order".into()], "0101", Some("order")),
            (vec![String::new()], "", Some("may count")),
            (vec![last.clone()], "SALE_%Y", Some("SALE_")),
            (vec![format!("REFUND_{year}"), last], "", None),
            (vec!["REFUND".into(), "1999".into()], "", None),
            (vec![], "REFUND_%Y", None),
        ] {
            ["order_sequence", "dueq_sequence"].into_iter().for_each(|table| drop(program.session.run(&format!("DELETE FROM {table}"))));
            match started {
                "" => {}
                "SALE_%Y" => drop(orders(started).raise(year, 5).unwrap()),
                _ => drop(Sequence::open(&store, started, &SequenceOptions::default()).unwrap().next().unwrap()),
            }
            theirs.iter().for_each(|key| sql.set_sequence(key, Some(41_733)));
            let taken = program.next_number(&this, "99999999").map_err(|error| error.to_string());
            match in_the_way {
                Some(key) => {
                    assert!(taken.as_ref().is_err_and(|error| error.contains(key)), "{theirs:?}: {taken:?}");
                    assert_fails!(next_number(&store), Schema, key);
                }
                None => {
                    assert_eq!((taken.unwrap()[1].as_str(), next_number(&store)), ("1", Ok(2)), "{theirs:?}");
                    assert_fails!(orders("BILL_%Y").next("1", "110100", "0001"), Schema, &this);
                }
            }
        }
    }

    fn a_sequence_ends_and_bad_arguments_are_errors(sql) {
        let name = unique_name();
        let (program, queue) = Program::new(sql, &name);
        assert_eq!([(); 3].map(|()| program.next_number(&name, "2").unwrap().join(" ")), ["0 1", "0 2", "-22 "]);
        let (long, upper) = ("k".repeat(33), name.to_uppercase());
        for (key, last, words) in [("", "9", "sequence_key"), ("a ", "9", "sequence_key"), (" a", "9", "sequence_key"), ("a\tb", "9", "sequence_key"), ("é", "9", "sequence_key"), (&long, "9", "sequence_key"), ("k", "0", "last"), (&upper, "9", "spells the key")] {
            let error = program.next_number(key, last).unwrap_err().to_string();
            assert!(error.contains(words), "{key}: {error}");
        }
        queue.send(b"", None, Due::NOW).unwrap();
        let message = queue.receive(EVENTUALLY).unwrap();
        let (delivery, name) = (&format!("{}, {}", message.id(), message.receipt()), &program.queue);
        for (procedure, first, rest, words) in [
            ("dueq_receive", name, "0, NULL", "above zero"),
            ("dueq_receive", name, "NULL, 0", "above zero"),
            ("dueq_reschedule", name, "0x6100, 5", "zero byte"),
            ("dueq_reschedule", name, "NULL, 5", "key"),
            ("dueq_retry", delivery, "NULL", "NULL"),
            ("dueq_extend", delivery, "-1", "negative"),
            ("dueq_bury", delivery, "0x610062", "zero byte"),
            ("dueq_bury", delivery, &hex(&"a".repeat(4097)), "4096"),
        ] {
            let error = program.try_call(procedure, &format!("{first}, {rest}")).unwrap_err().to_string();
            assert!(error.contains(words), "{procedure}: {error}");
        }
        assert_eq!(message.ack(), Ok(()));
    }

    fn no_procedure_ends_a_transaction_that_it_did_not_begin(sql) {
        let sql = &sql.blank().migrated();
        let (program, _) = Program::new(sql, "queue");
        program.session.run("CREATE TABLE mine (id INT)");
        crate::conformance::groups::send_all(&sql.open("queue"), &["a1"]);
        let folder = format!("{}/sql/{}/procedures", env!("CARGO_MANIFEST_DIR"), sql.pick("sqlserver", "mysql"));
        let mut tried = 0;
        for file in std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
            let (name, text) = (file.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&file).unwrap());
            if !["COMMIT;", "COMMIT ", "ROLLBACK", "START TRANSACTION"].iter().any(|words| text.contains(words)) {
                continue;
            }
            let request = hex(r#"[{"id":1,"token":1,"max":1,"room":1,"value":1,"highest":9,"joined":0,"delay_ms":0,"body_at":1,"body_size":0}]"#);
            // The library's revision is 2, so the second call fails.
            for library in [2, 1] {
                let arguments = match name {
                    "dueq_begin" => format!("{library}, 1, @now"),
                    "dueq_send_one" => "0x71, NULL, 0x62, 0, 0, 0, 0x67, 0".into(),
                    "dueq_remove" => "1, 0".into(),
                    _ => format!("{library}, 0x71, 1, {request}, 0x00"),
                };
                program.begin();
                program.session.run("INSERT INTO mine VALUES (1)");
                let called = program.session.try_run(&sql.pick(format!("EXEC dbo.{name} {arguments}"), format!("CALL {name}({arguments})")));
                assert!(!format!("{called:?}").contains("arguments"), "{called:?}");
                assert_eq!(program.session.run("SELECT COUNT(*) FROM mine"), ["1"], "{name} rolled back");
                program.session.run("ROLLBACK");
                assert_eq!(program.session.run("SELECT COUNT(*) FROM mine"), ["0"], "{name} committed");
            }
            tried += 1;
        }
        assert!(tried > 15);
    }
}
