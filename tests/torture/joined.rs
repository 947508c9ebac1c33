//! A client thread's own transactions. Each adds a row to the table `own`, sends a message, and may
//! take a number, cancel and acknowledge. The rows that are there at the end show which ones committed.

use crate::client::{Client, key_of, through};
use crate::delivery_client;
use crate::history::{Answer, Kind, Operation};
use crate::support::Own;
use crate::support::sql::Session;
use dueq::{Dialect, Due, Error, Queue, QueueOptions, Sequence, SequenceOptions, Store};
use odbc_api::Cursor;
use std::collections::HashMap;
use std::mem;
use std::time::Duration;

/// The number is 0 if the transaction took none.
pub const CREATE_TABLE: &str =
    "CREATE TABLE own (serial BIGINT NOT NULL PRIMARY KEY, number BIGINT NOT NULL)";

pub struct Caller {
    queue: Queue,
    sequence: Sequence,
    store: Store,
    own: Own,
}

impl Caller {
    /// `None` if a fault got in the way.
    pub fn connect(url: &str, dialect: Dialect, queue: &str, level: &str) -> Option<Self> {
        let own = match url.strip_prefix("sqlite:") {
            Some(path) => Own::Sqlite(rusqlite::Connection::open(path).ok()?),
            None => Own::Odbc(Session::open(&url["odbc:".len()..]).ok()?, dialect),
        };
        let set_level = format!("SET SESSION TRANSACTION ISOLATION LEVEL {level}");
        let settings = own.pick(
            ["PRAGMA busy_timeout = 1000", "PRAGMA synchronous = FULL"],
            ["SET LOCK_TIMEOUT 1000", "SET NOCOUNT ON"],
            ["SET innodb_lock_wait_timeout = 1", &set_level],
        );
        let join = || {
            settings.iter().try_for_each(|setting| own.try_run(setting)).ok()?;
            let store = own.try_join().ok()?;
            let sequence = Sequence::open(&store, "own", &SequenceOptions::default()).ok()?;
            Some((Queue::open(&store, queue, &QueueOptions::default()).ok()?, sequence, store))
        };
        match join() {
            Some((queue, sequence, store)) => Some(Self { queue, sequence, store, own }),
            None => abandon(own),
        }
    }

    /// Makes one transaction, and gives itself back unless its connection has died.
    pub fn transact(self, client: &mut Client) -> Option<Self> {
        let delivery = client.receive(1).pop();
        let (earlier, serial) = (client.recent_serial(), client.next_serial());
        let [takes_number, cancels, rolls_back] =
            [2, 2, 5].map(|odds| client.random.u8(..odds) == 0);
        let mut operations =
            Vec::from([Kind::Commit, Kind::Send].map(|kind| Operation::new(kind, serial, 0)));
        operations.extend(cancels.then(|| Operation::new(Kind::Cancel, earlier, 0)));
        operations
            .extend(delivery.iter().map(|message| through(message, Kind::Ack, Duration::ZERO)));

        let has_groups = client.has_groups;
        let call = |op: &Operation| match op.kind {
            Kind::Send if has_groups => delivery_client::send(&self.queue, serial, Due::NOW),
            Kind::Send => self.queue.send(
                serial.to_string().as_bytes(),
                key_of(serial, &serial.to_string()),
                Due::NOW,
            ),
            Kind::Cancel => self.queue.cancel(earlier.to_string().as_bytes()),
            Kind::Ack => delivery.as_ref().unwrap().ack_in(&self.store),
            _ => {
                let number = if takes_number { self.sequence.next()?.number } else { 0 };
                let insert = format!("INSERT INTO own VALUES ({serial}, {number})");
                self.own.try_run(&insert).map_err(Error::Unavailable)
            }
        };
        let begin = self.own.pick("BEGIN IMMEDIATE", "BEGIN TRANSACTION", "START TRANSACTION");
        let mut is_alive = true;
        client.recorder.record(operations, |operations| {
            let goes_on = |op: &mut Operation| {
                let result = call(op);
                // Only a caller's own transaction can be lost, so no other call may answer this.
                let is_lost = matches!(result, Err(Error::Aborted(_)));
                op.answer = if is_lost { Answer::NotDone } else { Answer::of(&result) };
                !result.is_err_and(|error| error.is_failure())
            };
            let commits = self.own.try_run(begin).is_ok()
                && operations.iter_mut().all(goes_on)
                && !rolls_back;
            if commits && self.own.try_run("COMMIT").is_ok() {
                return;
            }
            // SQLite refuses a rollback if it has ended the transaction itself.
            let rollback = self.own.pick("ROLLBACK", "IF @@TRANCOUNT > 0 ROLLBACK", "ROLLBACK");
            is_alive = self.own.try_run(rollback).is_ok() || matches!(self.own, Own::Sqlite(_));
            for op in operations
                .iter_mut()
                .filter(|op| matches!(op.answer, Answer::Done | Answer::Unknown))
            {
                op.answer = if commits { Answer::Unknown } else { Answer::NotDone };
            }
        });
        if is_alive { Some(self) } else { abandon(self.own) }
    }
}

/// The serial number and the number of each row.
pub fn rows(own: Own) -> HashMap<u64, u64> {
    let (sql, mut rows) = ("SELECT serial, number FROM own", Vec::<(i64, i64)>::new());
    match &own {
        Own::Sqlite(db) => {
            let mut query = db.prepare(sql).unwrap();
            rows.extend(
                query.query_map([], |row| <(i64, i64)>::try_from(row)).unwrap().map(Result::unwrap),
            );
        }
        Own::Odbc(session, _) => {
            let (mut cursor, mut pair) =
                (session.0.execute(sql, (), None).unwrap().unwrap(), (0, 0));
            while let Some(mut row) = cursor.next_row().unwrap() {
                row.get_data(1, &mut pair.0).and_then(|()| row.get_data(2, &mut pair.1)).unwrap();
                rows.push(pair);
            }
        }
    }
    rows.into_iter().map(|(serial, number)| (serial as u64, number as u64)).collect()
}

/// odbc-api panics when it cannot disconnect.
fn abandon(own: Own) -> Option<Caller> {
    if matches!(own, Own::Odbc(..)) {
        mem::forget(own);
    }
    None
}
