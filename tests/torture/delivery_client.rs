//! A client thread's calls on groups, the pause and the schedule.

use crate::client::Client;
use crate::history::{Answer, Kind, Operation};
use crate::support::ms;
use dueq::{Due, Error, Outgoing, Queue, SendOptions};
use std::time::Duration;

pub const GROUPS: u64 = 40;
/// The serial number of a schedule's run is this plus its time in seconds.
pub const FIRST_RUN: u64 = 1 << 62;
pub const RUN_BODY: &[u8] = b"run";
/// A pause is not ended early, and every one is this long, so none is cut short by a later one.
const PAUSE: Duration = ms(60);

/// Half of the messages have a group, which is 0 for none. It follows from the serial number, so
/// that the checker knows it of every message.
pub fn group_of(serial: u64) -> u64 {
    if serial >= FIRST_RUN || serial & 2 == 0 {
        0
    } else {
        1 + (serial / 4 + (serial >> 32)) % GROUPS
    }
}

pub fn send(queue: &Queue, serial: u64, due: Due) -> dueq::Result<()> {
    let (text, group) = (serial.to_string(), group_of(serial).to_string());
    let message =
        Outgoing { body: text.as_bytes(), key: crate::client::key_of(serial, &text), due };
    let group = (group_of(serial) > 0).then_some(group.as_bytes());
    let options = SendOptions { group, priority: (serial % 7) as i32 - 3, replace: false };
    queue.send_with(&[message], &options)?.swap_remove(0)
}

pub fn declare_schedule(queue: &Queue) -> dueq::Result<()> {
    queue.schedule(b"tick", "* * * * * *", Some("UTC"), RUN_BODY)
}

impl Client<'_> {
    pub fn step_with_groups(&mut self) {
        let queue = self.queue;
        // Each thread pauses soon, so that even a short round has some.
        let odds = if self.recent_serial() % (1 << 32) == 20 { 1 } else { 1000 };
        let serial = self.next_serial();
        match self.random.u16(..odds) {
            0 => self.recorder.record(
                vec![Operation::new(Kind::Pause, 0, PAUSE.as_micros() as u64)],
                |operations| {
                    operations[0].answer = Answer::of(&queue.pause(Some(PAUSE)));
                },
            ),
            1..10 => assert!(!matches!(
                declare_schedule(queue),
                Err(Error::Invalid(_) | Error::Internal(_))
            )),
            _ => {
                let send_one =
                    Operation::new(Kind::Send, serial, [0, 0, 0, 5_000][self.random.usize(..4)]);
                self.recorder.record(vec![send_one], |operations| {
                    let due = Due::In(Duration::from_micros(send_one.wait));
                    operations[0].answer = Answer::of(&send(queue, send_one.subject, due));
                });
            }
        }
    }
}
