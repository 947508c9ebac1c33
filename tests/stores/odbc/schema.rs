//! Migrations, logins and permissions.

use crate::conformance::{ONLY_LATER, in_group, send_with};
use crate::support::sql::Sql;
use crate::support::{Target, in_threads, unique_name};
use dueq::{Due, Orders, OrdersOptions, Queue, QueueOptions, State, Store, StoreOptions, Timeout};
use std::process::Command;

fn open(url: &str) -> dueq::Result<Store> {
    Store::open(url, &StoreOptions::default())
}

/// Runs the command on this store. Gives its status and all that it printed.
pub fn dueq(url: &str, words: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dueq"));
    let output = command.env("DUEQ_URL", url).args(words.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// Calls each of the library's procedures for queues.
pub fn use_queues(store: &Store) {
    let queue = Queue::open(store, unique_name(), &QueueOptions::default()).unwrap();
    let receive = || queue.receive(Timeout::FOREVER).unwrap();
    queue.send(b"", Some(b"key"), Due::In(crate::support::ms(20))).unwrap();
    queue.reschedule_with(b"key", Due::NOW, ONLY_LATER).unwrap();
    receive().repeat(Due::NOW).unwrap();
    receive().bury(b"why").unwrap();
    assert_eq!((queue.stats().unwrap().dead, queue.find_key(b"key").unwrap().attempts()), (1, 1));
    assert_eq!(queue.redrive_all(drop), Ok(1));
    let message = receive();
    message.extend(crate::support::HOUR).and_then(|()| message.ack()).unwrap();
    [b"a", b"b", b"c"].iter().for_each(|key| queue.send(b"", Some(*key), Due::NOW).unwrap());
    queue.cancel(b"a").and_then(|()| queue.delete(b"b")).unwrap();
    assert_eq!(queue.purge_all(State::Ready, drop), Ok(1));
    send_with(&queue, "grouped", Due::NOW, in_group("group"))
        .and_then(|()| receive().ack())
        .unwrap();
    queue.pause(None).and(queue.resume()).and(queue.limit(None)).unwrap();
    queue.schedule(b"name", "* * * * * *", Some("UTC"), b"").unwrap();
    assert_eq!((receive().ack(), queue.unschedule(b"name")), (Ok(()), Ok(())));
    assert!(!store.queues().unwrap().is_empty());
}

pub fn use_classic(store: &Store) -> dueq::Result<()> {
    store.sql_enqueue(3).map(|()| assert_eq!(store.sql_dequeue(), Ok(3)))
}

pub fn next_number(store: &Store) -> dueq::Result<u32> {
    Ok(Orders::open(store, &OrdersOptions::default())?.next("1", "110100", "0001")?.sequence())
}

pub fn use_everything(store: &Store) {
    use_queues(store);
    use_classic(store).unwrap();
    next_number(store).unwrap();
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
        in_threads(5, |_| sql.migrate().unwrap()).iter().for_each(use_everything);
    }

    fn the_sample_of_each_format_opens_whole(sql) {
        crate::formats::check_sql(sql);
    }

    fn a_newer_schema_is_refused(sql) {
        let sql = sql.blank().migrated();
        sql.session().run("INSERT INTO dueq_schema VALUES (99)");
        assert_fails!(open(&sql.url()), Schema, "version 99");
        assert_fails!(sql.migrate(), Schema, "version 99");
    }

    fn a_password_may_have_a_closing_brace(sql) {
        for (password, spellings) in [("Pa}ss-9x", &["{Pa}}ss-9x}", "{Pa}ss-9x}", "Pa}ss-9x"][..]), ("P;a}ss-9x", &["{P;a}}ss-9x}", "{P;a}ss-9x}"])] {
            let (admin, user) = (sql.session(), unique_name().replace('-', "_"));
            let statements = sql.pick(
                [format!("CREATE LOGIN {user} WITH PASSWORD = '{password}'"), format!("ALTER SERVER ROLE sysadmin ADD MEMBER {user}")],
                [format!("CREATE USER {user} IDENTIFIED BY '{password}'"), format!("GRANT EXECUTE ON {}.* TO {user}", sql.database)],
            );
            statements.iter().for_each(|statement| drop(admin.run(statement)));
            let options = StoreOptions { timeout: crate::support::ms(60_000), ..StoreOptions::default() };
            let opened = Vec::from_iter(spellings.iter().map(|spelling| Store::open(sql.url_as(&user, spelling), &options).map(drop)));
            let _ = admin.try_run(&format!("DROP {} {user}", sql.pick("LOGIN", "USER")));
            assert!(opened.iter().all(Result::is_ok), "{opened:?}");
        }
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
