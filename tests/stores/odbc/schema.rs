//! Migrations, logins and permissions.

use crate::support::sql::Sql;
use crate::support::{Target, in_threads};
use dueq::{Due, Orders, OrdersOptions, Queue, QueueOptions, State, Store, StoreOptions, Timeout};

fn open(url: &str) -> dueq::Result<Store> {
    Store::open(url, &StoreOptions::default())
}

/// Calls every procedure.
pub fn use_everything(store: &Store) {
    let queue =
        Queue::open(store, crate::support::unique_name(), &QueueOptions::default()).unwrap();
    queue.send(b"", Some(b"key"), Due::In(crate::support::ms(20))).unwrap();
    queue.postpone(b"key", Due::NOW).unwrap();
    queue.receive(Timeout::FOREVER).unwrap().bury(b"why").unwrap();
    assert_eq!((queue.stats().unwrap().dead, queue.find_key(b"key").unwrap().attempts()), (1, 1));
    assert_eq!(queue.purge_all(State::Dead, drop), Ok(1));
    assert!(!store.queues().unwrap().is_empty());
    store.sql_enqueue(3).unwrap();
    assert_eq!(store.sql_dequeue(), Ok(3));
    Orders::open(store, &OrdersOptions::default()).unwrap().next("1", "110100", "0001").unwrap();
}

cases! {
    on Sql;

    fn no_ddl_runs_unless_asked(sql) {
        let sql = sql.blank();
        assert_fails!(open(&sql.url()), Schema, "dueq migrate");
        assert!(sql.session().try_run("SELECT * FROM dueq_schema").is_err());
    }

    fn concurrent_migrations_are_safe(sql) {
        let sql = sql.blank();
        in_threads(5, |_| use_everything(&sql.migrate().unwrap()));
    }

    fn the_sample_of_version_1_opens_whole(sql) {
        crate::formats::check_sql(sql);
    }

    fn a_newer_schema_is_refused(sql) {
        let sql = sql.blank().migrated();
        sql.session().run("INSERT INTO dueq_schema VALUES (99)");
        assert_fails!(open(&sql.url()), Schema, "version 99");
        assert_fails!(sql.migrate(), Schema, "version 99");
    }

    fn a_procedure_of_the_same_name_is_replaced_only_on_request(sql) {
        let sql = sql.blank();
        sql.session().run(sql.pick("CREATE PROCEDURE dbo.dequeue AS SELECT 42", "CREATE PROCEDURE dequeue() SELECT 42"));
        assert_fails!(sql.migrate(), Schema, "--replace-procedures");
        assert_eq!(sql.session().run(sql.pick("EXEC dbo.dequeue", "CALL dequeue()")), ["42"]);
        let replace = StoreOptions { migrate: true, replace_procedures: true, ..StoreOptions::default() };
        // The second time, the whole script runs on a database that has it all.
        (0..2).for_each(|_| use_everything(&sql.store_with(&replace)));
    }

    fn a_refused_login_is_denied_and_its_password_is_never_shown(sql) {
        // The server's message names the user, which here is the password too.
        let refusal = open(&sql.url_as("se_cret", "{se_cret}"));
        assert!(!refusal.as_ref().err().unwrap().to_string().contains("se_cret"));
        assert_fails!(refusal, Denied, "password");
    }

    fn a_missing_driver_is_named(_) {
        assert_fails!(open("odbc:Driver=No Such Driver;Server=127.0.0.1"), Unsupported, "No Such Driver");
        assert_fails!(open("odbc:DSN=no-such-dsn"), Unsupported, "not installed");
    }
}
