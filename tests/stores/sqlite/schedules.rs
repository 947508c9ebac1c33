//! How a receiver works through many schedules. That is the same on every store, and SQLite's rows are the easiest to make.

use super::{execute, open, queue};
use crate::support::{EVENTUALLY, Sqlite, ms};
use dueq::{Due, MAX_BATCH, Queue, QueueOptions, Timeout};
use std::path::Path;

/// Adds a batch of schedules that have been due since 1970.
fn add_due(path: &Path, time_zone: &str) {
    execute(
        path,
        &format!(
            "WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < {MAX_BATCH})
             INSERT INTO dueq_schedule (queue, name, cron, time_zone, next_ms, token, body)
             SELECT CAST('queue' AS BLOB), CAST(id AS BLOB), '0 0 29 2 *', '{time_zone}', 1000, 1, x'' FROM ids"
        ),
    );
}

cases! {
    on Sqlite;

    fn sending_runs_does_not_use_up_the_lease_of_what_was_received(sqlite) {
        let path = sqlite.other_file();
        let options = QueueOptions { lease: ms(1), ..QueueOptions::default() };
        let queue = Queue::open(&open(&path).unwrap(), "queue", &options).unwrap();
        queue.send(b"plain", None, Due::NOW).unwrap();
        add_due(&path, "UTC");
        assert_eq!(queue.receive(Timeout::ZERO).unwrap().body(), b"plain");
        let sent = queue.schedules().unwrap().iter().filter(|one| one.next_unix_ms > 1000).count();
        assert!((1..MAX_BATCH).contains(&sent), "{sent}");
    }

    fn schedules_that_cannot_be_read_hold_up_no_other(sqlite) {
        let path = sqlite.other_file();
        let queue = queue(&open(&path).unwrap());
        add_due(&path, "Nowhere/Else");
        assert_fails!(queue.receive(Timeout::ZERO), Store, "cannot run");
        queue.schedule(b"tick", "* * * * * *", Some("UTC"), b"run").unwrap();
        assert_eq!(queue.receive(EVENTUALLY).unwrap().body(), b"run");
    }
}
