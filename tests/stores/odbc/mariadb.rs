//! Cases that restart or reconfigure a MariaDB of their own.

use super::schema::use_everything;
use crate::conformance::joined::Caller;
use crate::conformance::many_queues;
use crate::support::eventually;
use crate::support::sql::Sql;
use crate::support::{Proxy, Target, in_threads, ms, output_of, unique_name};
use dueq::{Due, Orders, OrdersOptions, Queue, QueueOptions, Store, StoreOptions, Timeout};
use std::fs::{self, File};
use std::process::Command;
use std::thread;

cases! {
    on Sql;

    fn handles_and_messages_survive_a_killed_server(sql) {
        let _alone = sql.own_counters();
        let queue = sql.queue();
        queue.send(b"", None, Due::NOW).unwrap();
        let delivery = queue.receive(Timeout::ZERO).unwrap();
        sql.server.as_ref().unwrap().kill();
        thread::sleep(ms(150));
        thread::scope(|scope| {
            scope.spawn(|| sql.server.as_ref().unwrap().restart());
            assert_eq!(delivery.ack(), Ok(()));
        });
        queue.send(b"", None, Due::NOW).unwrap();
        assert!(queue.receive(Timeout::ZERO).unwrap().id() > delivery.id());
    }

    /// MariaDB's driver crashes if a directly executed SELECT loses its link between two of its
    /// answer's headers. This cuts at each byte of a ping, a send and a receive.
    fn the_host_survives_a_cut_at_any_byte_of_an_answer(sql) {
        let _alone = sql.own_counters();
        in_threads(20, |first| {
            let proxy = Proxy::to(sql);
            for bytes in (first..700).step_by(20) {
                let store = Store::open(&proxy.url, &StoreOptions::default()).unwrap();
                let queue = Queue::open(&store, unique_name(), &QueueOptions::default()).unwrap();
                thread::sleep(ms(110));
                proxy.cut_answers_after(bytes);
                let passed = queue.send(b"body", None, Due::NOW).and_then(|()| queue.receive(Timeout::ZERO));
                proxy.cut_answers_after(usize::MAX);
                match passed {
                    Ok(message) => assert_eq!(message.body(), b"body"),
                    failure => assert_fails!(failure, InDoubt, ""),
                }
            }
        });
    }

    fn a_server_that_does_not_sync_is_refused_unless_relaxed(sql) {
        let _alone = sql.own_counters();
        let caller = Caller::new(sql);
        sql.session().run("SET GLOBAL innodb_flush_log_at_trx_commit = 2");
        let joined = (caller.send("key"), caller.next(), Orders::open(&caller.store, &OrdersOptions::default()));
        let called = sql.session().try_run("CALL dueq_next_number('key', NULL, @number, @status)");
        let strict = Store::open(sql.url(), &StoreOptions::default());
        let relaxed = sql.store_with(&StoreOptions { relaxed: true, ..StoreOptions::default() });
        let orders = Orders::open(&relaxed, &OrdersOptions::default());
        sql.session().run("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
        assert_fails!(strict, Unsupported, "innodb_flush_log_at_trx_commit");
        assert_fails!(orders, Unsupported, "issued twice");
        assert_eq!(joined.0, Ok(()));
        assert_fails!(joined.1, Unsupported, "issued twice");
        assert_fails!(joined.2, Unsupported, "issued twice");
        assert!(called.unwrap_err().to_string().contains("issued twice"));
    }

    fn the_printed_script_and_the_migrate_command_both_install_the_schema(sql) {
        let _alone = sql.own_counters();
        let (by_script, by_command, server) = (sql.blank(), sql.blank(), sql.server.as_ref().unwrap());
        let dueq = || Command::new(env!("CARGO_BIN_EXE_dueq"));
        let script = server.directory.path().join("schema.sql");
        fs::write(&script, output_of(dueq().args(["schema", "mysql"]))).unwrap();
        for _ in 0..2 {
            let mut client = Command::new("mariadb");
            client.args(["--no-defaults", "-h127.0.0.1", &format!("-P{}", server.port), "-uroot", &by_script.database]);
            output_of(client.stdin(File::open(&script).unwrap()));
            output_of(dueq().arg("migrate").env("DUEQ_URL", by_command.url()));
        }
        assert_eq!(by_script.store().diagnostics().unwrap().len(), 0);
        use_everything(&by_script.store());
        use_everything(&by_command.store());
    }

    /// The server is this test's own, so its log has only these calls.
    fn idle_queues_are_polled_by_one_statement(_) {
        let sql = Sql::start_mariadb_with(&["--log-output=TABLE", "--general-log"]);
        let names = Vec::from_iter((0..300).map(|number| format!("queue-{number:03}")));
        let (queues, session) = (many_queues::open_all(&sql.store(), &names, &dueq::QueueOptions::default()), sql.session());
        let sets = [&queues[..1], &queues[1..2], &queues[2..100], &queues[100..]];
        let _workers = sets.map(|queues| many_queues::serve(queues, 2, std::sync::Arc::new(drop)));
        let count = |condition| session.run(&format!("SELECT COUNT(*) FROM mysql.general_log WHERE argument LIKE 'CALL%' AND {condition}"))[0].parse::<u32>().unwrap();
        eventually("polls of all the queues, and no other call", || {
            session.run("TRUNCATE mysql.general_log");
            eventually("three calls", || count("TRUE") >= 3);
            count("NOT (argument LIKE '%queue-000%' AND argument LIKE '%queue-001%' AND argument LIKE '%queue-299%')") == 0
        });
    }
}
