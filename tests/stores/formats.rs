//! What an earlier version stored still opens, whole. Never change a sample: add the next one.

use crate::support::redis_servers::Redis;
use crate::support::sql::Sql;
use crate::support::{Sqlite, Suite, Target, output_of};
use dueq::{
    Dialect, Due, Error, Orders, OrdersOptions, Queue, QueueOptions, State, Store, Timeout,
};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

pub fn register(suite: &mut Suite) {
    suite.group("formats", || ()).cases(CASES);
}

fn sample(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/formats/1", name].iter().collect()
}

fn check_version_1(store: &Store) {
    assert_eq!(store.queues().unwrap(), [&b"emptied"[..], b"sample"]);
    assert_eq!(Orders::open(store, &OrdersOptions::default()).unwrap().counter(2026), Ok(4));
    let queue = Queue::open(store, "sample", &QueueOptions::default()).unwrap();
    assert_eq!(State::ALL.map(|state| queue.stats().unwrap().count(state)), [2, 2, 1, 2]);
    let keyed = [
        ("buried", State::Dead, 1, 1000, Some(c"why")),
        ("exhausted", State::Dead, 1, 2000, None),
        ("leased", State::Leased, 1, 3000, None),
        ("retrying", State::Delayed, 1, 4000, None),
        ("lapsed", State::Ready, 1, 5000, None),
        ("delayed", State::Delayed, 0, 253_402_300_799_999, None),
    ];
    for (id, (key, state, attempts, due, reason)) in (1..).zip(keyed) {
        let entry = queue.find_key(key.as_bytes()).unwrap();
        assert_eq!(
            (entry.id(), entry.state(), entry.attempts(), entry.due_unix_ms()),
            (id, state, attempts, due)
        );
        assert_eq!((entry.reason(), entry.body()), (reason, Some(key.as_bytes())));
    }
    assert_eq!(
        [queue.cancel(b"retrying"), queue.cancel(b"delayed")],
        [Err(Error::TooLate), Ok(())]
    );

    queue.send(b"new", None, Due::NOW).unwrap();
    let [unkeyed, lapsed, new] = &queue.receive_many(9, Timeout::ZERO).unwrap()[..] else {
        panic!()
    };
    assert_eq!((unkeyed.id(), unkeyed.key(), unkeyed.body()), (7, None, &b"\0\xFF\n"[..]));
    assert_eq!((lapsed.id(), lapsed.attempt()), (5, 2));
    // Message 8 had been acknowledged.
    assert!(new.id() > 8);
}

pub fn check_sql(sql: &Sql) {
    let sql = sql.blank();
    let (name, separator) = match sql.dialect {
        Dialect::SqlServer => ("sqlserver.sql", "\nGO\n"),
        Dialect::MySql => ("mysql.sql", "//\n"),
    };
    let script = fs::read_to_string(sample(name))
        .unwrap()
        .replace("DELIMITER //\n", "")
        .replace("DELIMITER ;\n", "");
    let session = sql.session();
    script
        .split(separator)
        .filter(|statement| !statement.trim().is_empty())
        .for_each(|statement| drop(session.run(statement)));
    let store = sql.migrate().unwrap();
    check_version_1(&store);
    assert_eq!(
        [store.sql_dequeue(), store.sql_dequeue(), store.sql_dequeue()],
        [Ok(-1), Ok(7), Err(Error::Empty)]
    );
}

cases! {
    on ();

    fn sqlite_version_1(_) {
        let sqlite = Sqlite::new();
        fs::write(sqlite.path(), fs::read(sample("sqlite.db")).unwrap()).unwrap();
        check_version_1(&sqlite.store());
    }

    fn redis_version_1(_) {
        let redis = Redis::blank("");
        let commands = File::open(sample("redis.txt")).unwrap();
        output_of(Command::new("redis-cli").args(["-u", &redis.url()]).stdin(commands));
        check_version_1(&redis.store());
    }
}
