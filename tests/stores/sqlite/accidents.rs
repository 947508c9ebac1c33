//! Files that are closed, removed, replaced and linked while a store has them open.

use super::{beside, copy_as_killed, dueq, open, open_impatient, queue, ready_for_others, send};
use crate::support::{HiddenSqlite, Sqlite};
use dueq::{Orders, OrdersOptions, Queue};
use rusqlite::{Connection, OpenFlags};
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, symlink};
use std::path::{Path, PathBuf};

/// An open store, with three messages that are only in its log.
fn live(sqlite: &Sqlite) -> (PathBuf, Queue) {
    let path = sqlite.other_file();
    let queue = queue(&open_impatient(&path).unwrap());
    (0..3).for_each(|_| send(&queue).unwrap());
    (path, queue)
}

fn remove(path: &Path, suffixes: &[&str]) {
    suffixes.iter().for_each(|suffix| fs::remove_file(beside(path, suffix)).unwrap());
}

fn descriptors_of(path: &Path) -> usize {
    let targets =
        fs::read_dir("/proc/self/fd").unwrap().flat_map(|entry| entry?.path().read_link());
    targets.filter(|target| target.to_string_lossy().starts_with(path.to_str().unwrap())).count()
}

cases! {
    on Sqlite;

    fn a_host_that_reads_the_files_repeats_no_number(sqlite) {
        let by_checksum: fn(&Path) = |path| ["", "-wal", "-shm"].iter().for_each(|suffix| drop(fs::read(beside(path, suffix)).unwrap()));
        let by_hidden_sqlite: fn(&Path) = |path| assert!(HiddenSqlite::open(path).execute(c"SELECT * FROM order_sequence"));
        for read in [by_checksum, by_hidden_sqlite] {
            let path = sqlite.other_file();
            let orders = Orders::open(&open(&path).unwrap(), &OrdersOptions::default()).unwrap();
            let next = || orders.next("1", "110100", "0001").unwrap().sequence();
            assert_eq!(next(), 1);
            read(&path);
            assert_eq!(dueq(&path, "queues").0, 0);
            assert_eq!(next(), 2);
            assert!(dueq(&path, "orders next 1 110100 0001").1.ends_with("00000003\n"));
        }
    }

    fn a_hidden_sqlite_and_the_store_exclude_each_other(sqlite) {
        let (path, queue) = live(sqlite);
        let hidden = HiddenSqlite::open(&path);
        assert!(hidden.execute(c"BEGIN IMMEDIATE"));
        assert_fails!(send(&queue), Unavailable, "locked");
        assert!(hidden.execute(c"DELETE FROM dueq_message WHERE id = 1; COMMIT"));

        // Closing the store must leave the host its locks, or the next visitor would remove its log.
        drop(queue);
        assert_eq!(ready_for_others(&path), 2);
        assert!(hidden.execute(c"DELETE FROM dueq_message WHERE id = 2"));
        assert_eq!(ready_for_others(&path), 1);
    }

    fn descriptors_that_cannot_be_closed_yet_are_reused(sqlite) {
        let (path, first) = live(sqlite);
        let after = |times| {
            (0..times).for_each(|_| send(&queue(&open(&path).unwrap())).unwrap());
            descriptors_of(&path)
        };
        assert_eq!(after(1), after(20));
        drop(first);
        assert_eq!(descriptors_of(&path), 0);
    }

    fn nothing_is_confirmed_into_a_removed_database(sqlite) {
        for suffixes in [&[""][..], &["", "-wal", "-shm", "-wake"]] {
            let (path, old) = live(sqlite);
            remove(&path, suffixes);
            assert_fails!(send(&old), Store, "removed, moved or replaced");
            assert_fails!(old.stats(), Store, "removed, moved or replaced");
            assert!(!path.exists());

            let new = queue(&open(&path).unwrap());
            send(&new).unwrap();
            assert_fails!(send(&old), Store, "removed, moved or replaced");
            drop(old);
            assert_eq!(ready_for_others(&path), 1);
        }
    }

    fn a_database_moved_over_the_store_is_left_whole(sqlite) {
        for calls_before_closing in [0, 1] {
            let ((path, old), (other, replacement)) = (live(sqlite), live(sqlite));
            send(&replacement).unwrap();
            drop(replacement);
            fs::rename(other, &path).unwrap();
            assert_fails!(open(&path), Unavailable, "still has the old one");
            (0..calls_before_closing).for_each(|_| assert_fails!(send(&old), Store, "removed, moved or replaced"));
            drop(old);
            assert_eq!(ready_for_others(&path), 4);
        }
    }

    fn a_database_that_is_moved_takes_its_commits_along(sqlite) {
        let ((path, queue), elsewhere) = (live(sqlite), sqlite.other_file());
        fs::rename(&path, &elsewhere).unwrap();
        assert_fails!(open(&elsewhere), Unavailable, "still has the old one");
        assert_fails!(open(&path), Store, "is the log of a database that is missing");
        assert_fails!(send(&queue), Store, "put it back");
        assert_eq!(ready_for_others(&elsewhere), 3);
        fs::rename(&elsewhere, &path).unwrap();
        send(&queue).unwrap();
        assert_eq!(ready_for_others(&path), 4);
    }

    fn a_link_that_is_pointed_elsewhere_ends_the_handle(sqlite) {
        let ((first, _), (second, _), link) = (live(sqlite), live(sqlite), sqlite.other_file());
        symlink(first, &link).unwrap();
        let queue = queue(&open(&link).unwrap());
        fs::remove_file(&link).unwrap();
        send(&queue).unwrap();
        symlink(second, &link).unwrap();
        assert_fails!(send(&queue), Store, "removed, moved or replaced");
    }

    fn a_removed_log_or_index_loses_nothing(sqlite) {
        for suffixes in [&["-wal"][..], &["-shm"], &["-wal", "-shm"]] {
            let (path, queue) = live(sqlite);
            remove(&path, suffixes);
            let (status, said) = dueq(&path, "send queue");
            assert!(status == 3 && said.contains("Do not kill its process"), "{said}");
            send(&queue).unwrap();
            assert_eq!(ready_for_others(&path), 4);
        }
    }

    fn an_emptied_index_loses_nothing(sqlite) {
        let (path, queue) = live(sqlite);
        File::create(beside(&path, "-shm")).unwrap();
        send(&queue).unwrap();
        assert_eq!(ready_for_others(&path), 4);
    }

    fn an_emptied_log_is_reported_until_the_operator_accepts_the_loss(sqlite) {
        let (path, queue) = live(sqlite);
        drop(queue);
        let queue = super::queue(&open(&path).unwrap());
        send(&queue).unwrap();
        File::create(beside(&path, "-wal")).unwrap();
        assert_fails!(send(&queue), Store, "cut short while it held commits");
        assert_fails!(open(&path), Store, "cut short while it held commits");
        remove(&path, &["-shm"]);
        assert_eq!(ready_for_others(&path), 3);
    }

    fn a_log_removed_after_a_kill_is_missed(sqlite) {
        let ((path, _open), killed) = (live(sqlite), sqlite.other_file());
        copy_as_killed(&path, &killed);
        fs::rename(beside(&killed, "-wal"), beside(&killed, "-aside")).unwrap();
        assert_fails!(open(&killed), Store, "has been removed");
        fs::rename(beside(&killed, "-aside"), beside(&killed, "-wal")).unwrap();
        assert_eq!(ready_for_others(&killed), 3);
    }

    fn a_second_name_is_refused_and_the_open_store_goes_on(sqlite) {
        let ((path, queue), link) = (live(sqlite), sqlite.other_file());
        fs::hard_link(&path, &link).unwrap();
        [&path, &link].iter().for_each(|name| assert_fails!(open(name), Unsupported, "second name"));
        send(&queue).unwrap();
        fs::remove_file(link).unwrap();
        assert_eq!(ready_for_others(&path), 4);
    }

    fn a_touch_is_no_accident(sqlite) {
        let (path, queue) = live(sqlite);
        File::open(&path).unwrap().set_modified(std::time::SystemTime::now() + crate::support::HOUR).unwrap();
        (0..2).for_each(|_| send(&queue).unwrap());
        assert_eq!(ready_for_others(&path), 5);
    }

    fn a_removed_log_that_a_reader_keeps_from_the_database_gets_its_name_again(sqlite) {
        let (path, queue) = live(sqlite);
        let reader = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
        reader.execute_batch("BEGIN; SELECT count(*) FROM dueq_message").unwrap();
        send(&queue).unwrap();
        remove(&path, &["-wal"]);
        assert_fails!(send(&queue), Unavailable, "any other program must close the file");
        drop(reader);
        assert_eq!(ready_for_others(&path), 4);
    }

    fn nothing_is_appended_to_an_emptied_log(sqlite) {
        let (path, queue) = live(sqlite);
        // The log has all been copied, but this reader keeps it from starting afresh.
        let reader = Connection::open(&path).unwrap();
        reader.execute_batch("BEGIN; SELECT count(*) FROM dueq_message").unwrap();
        super::execute(&path, "PRAGMA wal_checkpoint");
        File::create(beside(&path, "-wal")).unwrap();
        assert_fails!(send(&queue), InDoubt, "emptied");
        drop(reader);
        send(&queue).unwrap();
        assert_eq!(ready_for_others(&path), 4);
    }

    fn the_hosts_connection_keeps_its_log_though_it_has_lost_its_locks(sqlite) {
        let (path, first) = live(sqlite);
        let own = Connection::open(&path).unwrap();
        own.execute_batch("CREATE TABLE orders (filler)").unwrap();
        ["", "-shm"].iter().for_each(|suffix| drop(File::open(beside(&path, suffix))));
        drop(first);
        send(&queue(&open(&path).unwrap())).unwrap();
        own.execute_batch("INSERT INTO orders VALUES (zeroblob(3000000)); DELETE FROM dueq_message WHERE id < 3").unwrap();
        assert_eq!(ready_for_others(&path), 2);
        assert_eq!(own.query_one("PRAGMA integrity_check", [], |row| row.get(0)), Ok("ok".to_owned()));
    }

    fn an_index_from_before_a_power_cut_is_not_believed(sqlite) {
        let ((path, _open), cut) = (live(sqlite), sqlite.other_file());
        super::execute(&path, "DELETE FROM dueq_message WHERE id = 1");
        copy_as_killed(&path, &cut);
        let log = File::options().write(true).open(beside(&cut, "-wal")).unwrap();
        log.set_len(log.metadata().unwrap().len() - 1).unwrap();
        assert_fails!(open(&cut), Store, "cut short");
        File::options().write(true).open(beside(&cut, "-shm")).unwrap().write_all_at(b"old boot", 120).unwrap();
        assert_eq!(ready_for_others(&cut), 3);
    }
}
