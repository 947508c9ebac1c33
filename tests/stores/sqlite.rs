//! The SQLite store, and what is particular to a file.

use crate::conformance::{self, orders};
use crate::programs;
use crate::support::{Sqlite, Suite, Target, in_threads, ms};
use dueq::{Due, Orders, OrdersOptions, Queue, QueueOptions, Store, StoreOptions, Timeout};
use rusqlite::Connection;
use std::fs;
use std::path::Path;

pub fn register(suite: &mut Suite) {
    suite
        .group("sqlite", Sqlite::new)
        .shared(conformance::QUEUES)
        .shared(&[orders::CASES])
        .cases(CASES)
        .cases(crate::command::ON_SQLITE)
        .with_programs(|group| group.shared(&[programs::CASES, crate::shop::CASES]));
}

fn open(path: &Path) -> dueq::Result<Store> {
    Store::open(format!("sqlite:{}", path.display()), &StoreOptions::default())
}

fn queue(store: &Store) -> Queue {
    Queue::open(store, "queue", &QueueOptions::default()).unwrap()
}

fn execute(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

fn assert_refused_unharmed(path: &Path, why: &str) {
    let before = fs::read(path).unwrap();
    assert_fails!(open(path), Schema, why);
    assert!(fs::read(path).unwrap() == before);
}

cases! {
    on Sqlite;

    fn many_open_a_new_file_at_once(sqlite) {
        for _ in 0..10 {
            let path = sqlite.other_file();
            in_threads(12, |_| queue(&open(&path).unwrap()).send(b"", None, Due::NOW).unwrap());
            assert_eq!(queue(&open(&path).unwrap()).stats().unwrap().ready, 12);
        }
    }

    fn a_file_that_is_no_database_is_refused_unharmed(sqlite) {
        for text in ["\n", "short", &"a line of text\n".repeat(500)] {
            let path = sqlite.other_file();
            fs::write(&path, text).unwrap();
            assert_refused_unharmed(&path, "not a database");
        }
    }

    fn a_truncated_file_gives_errors_and_is_left_unharmed(sqlite) {
        let path = sqlite.other_file();
        let first = queue(&open(&path).unwrap());
        (0..200).for_each(|_| first.send(&[1; 500], None, Due::NOW).unwrap());
        drop(first);
        let whole = fs::read(&path).unwrap();
        for length in [50, 100, 2048, whole.len() / 2, whole.len() - 2048, whole.len() - 100] {
            fs::write(&path, &whole[..length]).unwrap();
            let sent = open(&path).and_then(|store| queue(&store).send(b"", None, Due::NOW));
            assert!(matches!(sent, Err(dueq::Error::Store(_) | dueq::Error::Schema(_))), "{length}: {sent:?}");
            assert!(fs::read(&path).unwrap() == whole[..length]);
        }
    }

    fn a_newer_schema_or_a_clashing_table_is_refused_unharmed(sqlite) {
        let (newer, clashing) = (sqlite.other_file(), sqlite.other_file());
        drop(open(&newer).unwrap());
        execute(&newer, "UPDATE dueq_schema SET version = 99");
        assert_refused_unharmed(&newer, "version 99");
        execute(&clashing, "CREATE TABLE dueq_message (theirs)");
        assert_refused_unharmed(&clashing, "dueq_message");
    }

    fn an_applications_own_database_is_shared(sqlite) {
        let path = sqlite.other_file();
        execute(&path, "CREATE TABLE order_sequence (sequence_key VARCHAR(10), sequence_id INT)");
        let store = open(&path).unwrap();
        assert_fails!(Orders::open(&store, &OrdersOptions::default()), Schema, "unique");
        execute(&path, "CREATE UNIQUE INDEX by_key ON order_sequence (sequence_key); INSERT INTO order_sequence VALUES ('2020', 42)");
        assert_eq!(Orders::open(&store, &OrdersOptions::default()).unwrap().counter(2020), Ok(42));
    }

    fn a_bad_path_is_explained_and_creates_nothing(sqlite) {
        assert_fails!(open(&sqlite.other_file().join("dueq.db")), Unavailable, "No such file");
        assert_fails!(open(Path::new(":memory:")), Invalid, "must name a file");
        assert_fails!(open(Path::new("//shop.db")), Invalid, "ambiguous");
        let (path, options) = (sqlite.other_file(), StoreOptions { create: false, ..StoreOptions::default() });
        assert_fails!(Store::open(format!("sqlite:{}", path.display()), &options), Unavailable, "No such file");
        assert!(!path.exists());
    }

    fn a_foreign_write_lock_makes_a_send_unavailable(_) {
        let sqlite = Sqlite::new();
        let queue = queue(&sqlite.store_with(&StoreOptions { timeout: ms(500), ..StoreOptions::default() }));
        let other = Connection::open(sqlite.path()).unwrap();
        other.execute_batch("BEGIN IMMEDIATE").unwrap();
        assert_fails!(queue.send(b"refused", None, Due::NOW), Unavailable, "locked");
        drop(other);
        queue.send(b"stored", None, Due::NOW).unwrap();
        assert_eq!(queue.receive(Timeout::ZERO).unwrap().body(), b"stored");
    }

    fn the_wal_stays_bounded_under_back_to_back_writers(_) {
        let (sqlite, body) = (Sqlite::new(), vec![1; 200_000]);
        let largest = in_threads(4, |_| {
            let queue = queue(&sqlite.store());
            let cycle = |_| {
                queue.send(&body, None, Due::NOW).unwrap();
                queue.receive(Timeout::ZERO).unwrap().ack().unwrap();
                fs::metadata(sqlite.path().with_extension("db-wal")).unwrap().len()
            };
            (0..200).map(cycle).max().unwrap()
        });
        assert!(largest.iter().all(|&bytes| bytes < 64 << 20), "{largest:?}");
    }
}
