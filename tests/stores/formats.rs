//! What an earlier version stored still opens, whole. Never change a sample: add the next one.

use crate::support::redis_servers::Redis;
use crate::support::sql::Sql;
use crate::support::{Sqlite, Suite, Target, ms, output_of};
use dueq::{
    Dialect, Due, Error, Orders, OrdersOptions, Pause, Queue, QueueOptions, RateLimit, Schedule,
    Sequence, SequenceOptions, State, Store, Timeout,
};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

/// The lease and the retry delay in the samples, which keep two messages in their states for good.
const AGES_MS: i64 = 200_000_000_000_000;
const LATEST_MS: i64 = 253_402_300_799_999;

const LAPSED: &std::ffi::CStr =
    c"the lease of its last attempt lapsed: its receiver crashed, hung or lost the store";

pub fn register(suite: &mut Suite) {
    suite.group("formats", || ()).cases(CASES);
}

fn sample(version: &str, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/formats", version, name].iter().collect()
}

/// `written_ms` has the times at which the sample's first five messages last changed.
fn check_version_1(store: &Store, written_ms: [i64; 5]) {
    assert_eq!(store.queues().unwrap(), [&b"emptied"[..], b"sample"]);
    assert_eq!(Orders::open(store, &OrdersOptions::default()).unwrap().counter(2026), Ok(4));
    let queue = Queue::open(store, "sample", &QueueOptions::default()).unwrap();
    assert_eq!(State::ALL.map(|state| queue.stats().unwrap().count(state)), [2, 2, 1, 2, 0]);
    let keyed = [
        ("buried", State::Dead, 1, 1000, Some(c"why")),
        ("exhausted", State::Dead, 1, 2000, None),
        ("leased", State::Leased, 1, 3000, None),
        ("retrying", State::Delayed, 1, 4000, None),
        ("lapsed", State::Ready, 1, 5000, Some(LAPSED)),
        ("delayed", State::Delayed, 0, LATEST_MS, None),
    ];
    let [buried, exhausted, leased, retrying, lapsed] = written_ms;
    let visible = [buried, exhausted, leased + AGES_MS, retrying + AGES_MS, lapsed, LATEST_MS];
    for ((id, (key, state, attempts, due, reason)), visible) in (1..).zip(keyed).zip(visible) {
        let entry = queue.find_key(key.as_bytes()).unwrap();
        assert_eq!(
            (entry.id(), entry.state(), entry.attempts(), entry.due_unix_ms()),
            (id, state, attempts, due)
        );
        assert_eq!((entry.reason(), entry.body()), (reason, Some(key.as_bytes())));
        assert_eq!(entry.visible_unix_ms(), visible);
    }
    assert_eq!(
        [queue.cancel(b"retrying"), queue.cancel(b"delayed")],
        [Err(Error::TooLate), Ok(())]
    );

    assert_eq!(queue.find_id(7).unwrap().visible_unix_ms(), 7000);
    queue.send(b"new", None, Due::NOW).unwrap();
    let [unkeyed, lapsed, new] = &queue.receive_many(9, Timeout::ZERO).unwrap()[..] else {
        panic!()
    };
    assert_eq!((unkeyed.id(), unkeyed.key(), unkeyed.body()), (7, None, &b"\0\xFF\n"[..]));
    assert_eq!((lapsed.id(), lapsed.attempt()), (5, 2));
    // Message 8 had been acknowledged.
    assert!(new.id() > 8);
}

fn check_version_2(store: &Store) {
    let invoices = Sequence::open(store, "invoice", &SequenceOptions::default()).unwrap();
    assert_eq!(invoices.next().unwrap().number, 2);
    let queue = Queue::open(store, "sample", &QueueOptions::default()).unwrap();
    let large = [b'x'; 9000];
    let messages = [
        ("dead", State::Dead, Some(c"g"), -2, Some(c"why"), &b"dead"[..]),
        ("large", State::Behind, Some(c"g"), 3, None, &large),
        ("last", State::Behind, Some(c"g"), 0, None, b"last"),
        ("failed", State::Delayed, None, 1, Some(c"HTTP 503"), b"failed"),
        ("leased", State::Leased, Some(c"h"), 0, None, b"leased"),
        ("plain", State::Ready, None, 0, None, b"plain"),
        ("urgent", State::Ready, None, 2, None, b"urgent"),
    ];
    for (id, (key, state, group, priority, reason, body)) in (1..).zip(messages) {
        let entry = queue.find_key(key.as_bytes()).unwrap();
        assert_eq!(
            (entry.id(), entry.state(), entry.group(), entry.priority(), entry.due_unix_ms()),
            (id, state, group, priority, id as i64 * 1000)
        );
        assert_eq!((entry.reason(), entry.body()), (reason, Some(body)));
    }
    let stats = queue.stats().unwrap();
    let limit = RateLimit { count: 5, per: ms(AGES_MS as u64) };
    assert_eq!((stats.pause, stats.limit), (Some(Pause::UntilResumed), Some(limit)));
    let leap = Schedule {
        name: b"leap".into(),
        cron: "0 0 29 2 *".into(),
        time_zone: "Asia/Shanghai".into(),
        next_unix_ms: 1_835_366_400_000,
        body_len: 3,
    };
    assert_eq!(queue.schedules().unwrap(), [leap]);

    queue.unschedule(b"leap").unwrap();
    queue.resume().unwrap();
    queue.delete(b"dead").unwrap();
    let received = || -> Vec<u64> {
        queue.receive_many(9, Timeout::ZERO).unwrap().iter().map(|message| message.id()).collect()
    };
    // Three of the limit's five deliveries had been used.
    assert_eq!(received(), [2, 7]);
    queue.limit(None).unwrap();
    assert_eq!(received(), [6]);
}

fn load_sqlite(version: &str) -> Sqlite {
    let sqlite = Sqlite::new();
    fs::write(sqlite.path(), fs::read(sample(version, "sqlite.db")).unwrap()).unwrap();
    sqlite
}

fn load_redis(version: &str) -> Redis {
    let redis = Redis::blank("");
    let commands = File::open(sample(version, "redis.txt")).unwrap();
    output_of(Command::new("redis-cli").args(["-u", &redis.url()]).stdin(commands));
    redis
}

fn load_sql(version: &str, sql: &Sql) -> Sql {
    let sql = sql.blank();
    let (name, separator) = match sql.dialect {
        Dialect::SqlServer => ("sqlserver.sql", "\nGO\n"),
        Dialect::MySql => ("mysql.sql", "//\n"),
    };
    let script = fs::read_to_string(sample(version, name))
        .unwrap()
        .replace("DELIMITER //\n", "")
        .replace("DELIMITER ;\n", "");
    let session = sql.session();
    script
        .split(separator)
        .filter(|statement| !statement.trim().is_empty())
        .for_each(|statement| drop(session.run(statement)));
    sql
}

pub fn check_sql(sql: &Sql) {
    check_version_2(&load_sql("2", sql).migrate().unwrap());
    let sql = load_sql("1", sql);
    let store = sql.migrate().unwrap();
    let written_ms = sql.pick(
        [427, 432, 435, 441, 444].map(|ms| 1_798_695_604_000 + ms),
        [732, 735, 735, 737, 739].map(|ms| 1_798_695_598_000 + ms),
    );
    check_version_1(&store, written_ms);
    assert_eq!(
        [store.sql_dequeue(), store.sql_dequeue(), store.sql_dequeue()],
        [Ok(-1), Ok(7), Err(Error::Empty)]
    );
}

cases! {
    on ();

    fn sqlite_version_1(_) {
        check_version_1(&load_sqlite("1").store(), [539, 542, 541, 542, 544].map(|ms| 1_798_695_598_000 + ms));
    }

    fn redis_version_1(_) {
        check_version_1(&load_redis("1").store(), [563, 566, 566, 567, 568].map(|ms| 1_798_695_598_000 + ms));
    }

    fn sqlite_version_2(_) {
        check_version_2(&load_sqlite("2").store());
    }

    fn redis_version_2(_) {
        check_version_2(&load_redis("2").store());
    }
}
