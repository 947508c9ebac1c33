//! Upgrading a file from format 1, and repairing one.

use super::{
    assert_refused_unharmed, dueq, execute, number, open, open_impatient, queue, send, url,
};
use crate::support::{Sqlite, in_threads, ms};
use dueq::{Due, Error, State, Store, StoreOptions};
use rusqlite::Connection;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

pub const LARGE_BODIES_LEFT: &str =
    "SELECT count(*) FROM dueq_message WHERE length(small_body) > 4096";

/// Writes the sample of format 1, with `count` more messages of `size` bytes in the queue `queue`.
pub fn write_format_1(path: &Path, count: usize, size: usize) {
    fs::write(path, include_bytes!("../../formats/1/sqlite.db")).unwrap();
    let fill = format!(
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT {count})
         INSERT INTO dueq_message (queue, visible_ms, due_ms, body)
         SELECT CAST('queue' AS BLOB), n, n, randomblob({size}) FROM numbers"
    );
    execute(path, &fill);
}

fn format_1(sqlite: &Sqlite, count: usize, size: usize) -> PathBuf {
    let path = sqlite.other_file();
    write_format_1(&path, count, size);
    path
}

fn schema(path: &Path) -> Vec<String> {
    let sql = "SELECT name || ' ' || ifnull(sql, '') FROM sqlite_master
               UNION SELECT version || ' ' || revision || ' ' || min_library FROM dueq_schema";
    let db = Connection::open(path).unwrap();
    let mut statement = db.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn migrate(path: &Path) -> String {
    let (status, said) = dueq(path, "migrate");
    assert_eq!(status, 0, "{said}");
    said
}

cases! {
    on Sqlite;

    fn a_new_file_is_the_same_as_an_upgraded_one(sqlite) {
        let (new, upgraded) = (sqlite.other_file(), format_1(sqlite, 0, 0));
        drop((open(&new).unwrap(), open(&upgraded).unwrap()));
        assert_eq!(schema(&new), schema(&upgraded));
        assert!(schema(&new).contains(&"2 2 2".into()));
    }

    fn a_command_that_only_looks_leaves_format_1_alone(sqlite) {
        for mode in ["wal", "delete"] {
            let path = format_1(sqlite, 1, 5000);
            execute(&path, &format!("PRAGMA journal_mode = {mode}"));
            let before = fs::read(&path).unwrap();
            let looking = StoreOptions { upgrade: false, ..StoreOptions::default() };
            assert_fails!(Store::open(url(&path), &looking), Schema, "run `dueq migrate`");
            for words in ["queues", "stats sample", "orders show", "doctor"] {
                let (status, said) = dueq(&path, words);
                assert!(status != 0 && said.contains("dueq migrate"), "{said}");
            }
            assert!(fs::read(&path).unwrap() == before);
        }
    }

    fn many_upgrade_a_file_at_once(sqlite) {
        let path = format_1(sqlite, 40, 400_000);
        in_threads(6, |_| send(&queue(&open(&path).unwrap())).unwrap());
        let counts = ["SELECT count(*) FROM dueq_body", LARGE_BODIES_LEFT].map(|sql| number(&path, sql));
        assert_eq!(counts, [40, 0]);
        assert!(fs::metadata(&path).unwrap().len() < 17_000_000);
    }

    fn a_migration_outlasts_the_timeout_and_reports_its_progress(sqlite) {
        let (path, (tell, told)) = (format_1(sqlite, 30, 400_000), mpsc::channel());
        let options = StoreOptions { timeout: ms(1000), ..StoreOptions::default() };
        let report = move |progress: dueq::Progress| {
            tell.send(progress.messages).unwrap();
            std::thread::sleep(ms(300));
        };
        Store::migrate(url(&path), &options, report).unwrap();
        assert_eq!(Vec::from_iter(told.try_iter().filter(|&messages| messages > 0)), [11, 22, 30]);
    }

    fn an_open_gives_up_on_a_locked_file_and_a_migration_waits(sqlite) {
        let path = format_1(sqlite, 0, 0);
        let other = Connection::open(&path).unwrap();
        other.execute_batch("PRAGMA journal_mode = wal; BEGIN IMMEDIATE").unwrap();
        assert_fails!(open_impatient(&path), Unavailable, "locked");
        let other = std::sync::Mutex::new(Some(other));
        let unlock = move |progress: dueq::Progress| drop(other.lock().unwrap().take_if(|_| progress.is_blocked));
        Store::migrate(url(&path), &StoreOptions::default(), unlock).unwrap();
    }

    fn the_programs_own_objects_outlast_an_upgrade(sqlite) {
        let path = format_1(sqlite, 0, 0);
        execute(&path, "CREATE TABLE orders (id); CREATE VIEW priced AS SELECT own_function(id) FROM orders;
            CREATE VIEW stale AS SELECT * FROM dropped; CREATE VIEW bodies AS SELECT body FROM dueq_message");
        drop(open(&path).unwrap());
        assert_eq!(number(&path, "SELECT count(*) FROM bodies"), 7);
    }

    fn a_table_in_the_way_of_an_upgrade_leaves_format_1(sqlite) {
        let path = format_1(sqlite, 0, 0);
        execute(&path, "PRAGMA journal_mode = wal; CREATE TABLE dueq_setting (theirs)");
        assert_refused_unharmed(&path, "dueq_setting");
    }

    fn migrate_restores_whatever_was_dropped(sqlite) {
        let path = sqlite.other_file();
        queue(&open(&path).unwrap()).send(b"kept", Some(b"key"), Due::NOW).unwrap();
        let whole = schema(&path);
        for damage in [
            "DROP INDEX dueq_message_by_priority",
            "DROP INDEX dueq_message_by_key",
            "DROP INDEX dueq_message_by_group",
            "DROP TRIGGER dueq_delete_body",
            "DROP TABLE dueq_queue",
            "DROP TABLE dueq_body",
            "DROP TABLE dueq_setting; DROP TABLE dueq_schedule",
            "DROP TABLE order_sequence",
            "DROP TABLE dueq_schema",
            "DELETE FROM dueq_schema",
        ] {
            execute(&path, damage);
            assert!(migrate(&path).contains(damage.rsplit(' ').next().unwrap()));
            assert_eq!(schema(&path), whole, "{damage}");
            let store = open(&path).unwrap();
            assert_eq!(store.queues().unwrap(), [b"queue"]);
            assert_eq!(queue(&store).find_key(b"key").unwrap().body(), Some(&b"kept"[..]));
        }
        execute(&path, "DROP TABLE dueq_message");
        migrate(&path);
        assert_eq!(schema(&path), whole);
        assert!(!migrate(&path).contains("restoring"));
    }

    fn migrate_repairs_format_1_before_it_upgrades(sqlite) {
        let (new, damaged) = (sqlite.other_file(), format_1(sqlite, 1, 5000));
        execute(&damaged, "DROP INDEX dueq_message_by_key; DROP TABLE dueq_schema");
        assert_fails!(open(&damaged), Schema, "run `dueq migrate`");
        migrate(&new);
        migrate(&damaged);
        assert_eq!(schema(&new), schema(&damaged));
        assert_eq!(number(&damaged, LARGE_BODIES_LEFT), 0);
    }

    fn no_key_is_stored_twice_while_its_index_is_missing(sqlite) {
        let path = sqlite.other_file();
        let queue = queue(&open(&path).unwrap());
        let send = || queue.send(b"", Some(b"key"), Due::NOW);
        send().unwrap();
        execute(&path, "DROP INDEX dueq_message_by_key");
        assert_fails!(send(), Schema, "run `dueq migrate`");
        migrate(&path);
        assert_eq!(send(), Err(Error::Duplicate));
    }

    fn a_message_whose_body_was_dropped_is_buried_and_not_delivered_empty(sqlite) {
        let path = sqlite.other_file();
        let queue = queue(&open(&path).unwrap());
        queue.send(&[1; 5000], Some(b"large"), Due::NOW).and_then(|()| send(&queue)).unwrap();
        execute(&path, "DROP TABLE dueq_body");
        migrate(&path);
        let entry = queue.find_key(b"large").unwrap();
        assert_eq!((entry.state(), entry.reason().is_some()), (State::Dead, true));
        assert_eq!(queue.stats().unwrap().ready, 1);
    }
}
