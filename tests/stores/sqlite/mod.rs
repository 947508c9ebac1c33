//! The SQLite store, and what is particular to a file.

mod accidents;
mod as_root;
mod backups;
mod bodies;
mod counters;
mod full_disk;
mod joining;
mod migrations;
mod placement;
mod schedules;
mod spelling;
mod users;
mod waiting;

use crate::conformance::{self};
use crate::programs;
use crate::support::{Sqlite, Suite, Target, in_threads, ms, output_of};
use dueq::{Due, Orders, OrdersOptions, Queue, QueueOptions, Store, StoreOptions, Timeout};
use rusqlite::Connection;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn register(suite: &mut Suite) {
    suite
        .group("sqlite", Sqlite::new)
        .shared(conformance::QUEUES)
        .shared(conformance::NUMBERS)
        .shared(&[conformance::joined::CASES, conformance::joined_delivery::CASES])
        .cases(CASES)
        .cases(accidents::CASES)
        .cases(backups::CASES)
        .cases(bodies::CASES)
        .cases(counters::CASES)
        .cases(joining::CASES)
        .cases(migrations::CASES)
        .cases(spelling::CASES)
        .cases(schedules::CASES)
        .cases(waiting::CASES)
        .cases(crate::command::ON_SQLITE)
        .cases(crate::command::IN_ODD_ENVIRONMENTS)
        .with_programs(|group| {
            group.shared(&[programs::CASES, crate::order_events::CASES, crate::shop::CASES])
        })
        .needs(as_root::is_root(), "the cases that change user, which need root")
        .cases(users::CASES)
        .needs(as_root::may_mount(), "the cases that mount file systems, which need that right")
        .cases(placement::CASES)
        .cases(full_disk::CASES)
        .needs(as_root::has_fuse(), "the case that needs /dev/fuse and bindfs")
        .cases(placement::on_fuse::CASES);
    suite
        .group("sqlite", Sqlite::new)
        .with_programs(|group| group.shared(&[crate::event_loop::CASES]));
}

/// Runs the command on the store at `path`, as another process. Gives its status and all it printed.
fn dueq(path: &Path, words: &str) -> (i32, String) {
    run(env!("CARGO_BIN_EXE_dueq").as_ref(), path, words)
}

fn run(command: &Path, path: &Path, words: &str) -> (i32, String) {
    let mut command = Command::new(command);
    let output = command.env("DUEQ_URL", url(path)).args(words.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn url(path: &Path) -> String {
    format!("sqlite:{}", path.display())
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    format!("{}{suffix}", path.display()).into()
}

/// Gives up sooner than usual, for calls that are expected to fail.
fn open_impatient(path: &Path) -> dueq::Result<Store> {
    Store::open(url(path), &StoreOptions { timeout: ms(1500), ..StoreOptions::default() })
}

fn send(queue: &Queue) -> dueq::Result<()> {
    queue.send(b"body", None, Due::NOW)
}

/// How many messages another process finds.
fn ready_for_others(path: &Path) -> u64 {
    let (status, stats) = dueq(path, "stats queue --json");
    assert_eq!(status, 0, "{stats}");
    serde_json::from_str::<serde_json::Value>(&stats).unwrap()["ready"].as_u64().unwrap()
}

/// Leaves at `to` what a kill of every process would leave of the open store at `from`.
fn copy_as_killed(from: &Path, to: &Path) {
    for suffix in ["", "-shm", "-wal", "-checksums"] {
        // Another process reads them, since closing them here would drop any POSIX lock.
        output_of(Command::new("cp").args([beside(from, suffix), beside(to, suffix)]));
    }
}

fn open(path: &Path) -> dueq::Result<Store> {
    Store::open(url(path), &StoreOptions::default())
}

fn queue(store: &Store) -> Queue {
    Queue::open(store, "queue", &QueueOptions::default()).unwrap()
}

fn execute(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

fn number(path: &Path, sql: &str) -> i64 {
    Connection::open(path).unwrap().query_one(sql, [], |row| row.get(0)).unwrap()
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
            in_threads(32, |_| queue(&open(&path).unwrap()).send(b"", None, Due::NOW).unwrap());
            assert_eq!(queue(&open(&path).unwrap()).stats().unwrap().ready, 32);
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
        assert_fails!(Store::open(url(&path), &options), Unavailable, "No such file");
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

    fn the_doctor_tells_of_the_wal_reset_bug(sqlite) {
        let path = sqlite.other_file();
        drop(open(&path).unwrap());
        let has_bug = !matches!(rusqlite::version_number(), 3_044_006..3_045_000 | 3_050_007..3_051_000 | 3_051_003..);
        let says = |verdict| dueq(&path, "doctor").1.lines().any(|line| line.starts_with(verdict) && line.contains("WAL-reset bug"));
        assert_eq!((says("note"), says("WARN")), (has_bug, false));
        execute(&path, "CREATE TABLE orders (id)");
        assert_eq!(says("WARN"), has_bug);
    }
}
