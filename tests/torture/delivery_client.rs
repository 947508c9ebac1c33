//! A client thread's calls on groups, the pause, the limit and the schedule, and those that move a message.

use crate::client::{Client, key_of, through};
use crate::history::{Kind, Operation};
use crate::support::ms;
use dueq::{Due, Error, Message, Outgoing, Queue, RateLimit, RescheduleOptions, SendOptions};
use std::time::Duration;

pub const GROUPS: u64 = 40;
/// The serial number of a schedule's run is this plus its time in seconds.
pub const FIRST_RUN: u64 = 1 << 62;
pub const RUN_BODY: &[u8] = b"run";
/// A pause is not ended early, and every one is this long, so none is cut short by a later one.
const PAUSE: Duration = ms(60);
/// A message that waits this long comes only if it is moved.
pub const DAY: Duration = ms(86_400_000);

/// The clients' bursts would pass it, and it still lets them keep up with their sends.
pub fn limit_for(url: &str) -> RateLimit {
    RateLimit { count: 40, per: ms(if url.starts_with("redis") { 8 } else { 20 }) }
}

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
    send_or_replace(queue, serial, due, false)
}

fn send_or_replace(queue: &Queue, serial: u64, due: Due, replace: bool) -> dueq::Result<()> {
    let (text, group) = (serial.to_string(), group_of(serial).to_string());
    let message = Outgoing { body: text.as_bytes(), key: key_of(serial, &text), due };
    let group = (group_of(serial) > 0).then_some(group.as_bytes());
    let options = SendOptions { group, priority: (serial % 7) as i32 - 3, replace };
    queue.send_with(&[message], &options)?.swap_remove(0)
}

/// Moving takes a key. A message in a group would hold that for good if its move failed.
fn can_be_moved(serial: u64) -> bool {
    serial < FIRST_RUN && serial.is_multiple_of(2) && group_of(serial) == 0
}

pub fn declare_schedule(queue: &Queue) -> dueq::Result<()> {
    queue.schedule(b"tick", "* * * * * *", Some("UTC"), RUN_BODY)
}

impl Client<'_> {
    pub fn step_with_groups(&mut self) {
        let queue = self.queue;
        let serial = self.next_serial();
        // The second thread of each client pauses soon, so that even a short round has some pauses.
        let odds = if serial % (64 << 32) == (1 << 32) + 10 { 1 } else { 5000 };
        match self.random.u16(..odds) {
            0 => {
                let pause = Operation::new(Kind::Pause, 0, PAUSE.as_micros() as u64);
                self.recorder.record_one(pause, || queue.pause(Some(PAUSE)));
            }
            1..50 => assert!(!matches!(
                declare_schedule(queue),
                Err(Error::Invalid(_) | Error::Internal(_))
            )),
            50..1000 if can_be_moved(serial) => {
                if self.send_in(serial, DAY) {
                    let replace = || send_or_replace(queue, serial, Due::NOW, true);
                    self.recorder.record_one(Operation::new(Kind::Move, serial, 0), replace);
                }
            }
            _ => {
                let delay = ms([0, 0, 0, 5][self.random.usize(..4)]);
                self.send_in(serial, delay);
            }
        }
    }

    fn send_in(&mut self, serial: u64, delay: Duration) -> bool {
        let operation = Operation::new(Kind::Send, serial, delay.as_micros() as u64);
        self.recorder.record_one(operation, || send(self.queue, serial, Due::In(delay)))
    }

    /// It does nothing, and says so, unless the message can be moved.
    pub fn retry_and_move(&mut self, message: &Message) -> bool {
        let retry = through(message, Kind::Retry, DAY);
        let Some(key) = message.key().filter(|_| can_be_moved(retry.subject)) else { return false };
        if self.recorder.record_one(retry, || message.retry(DAY)) {
            let options = RescheduleOptions { even_retrying: true, only_later: false };
            let reschedule = || self.queue.reschedule_with(key.to_bytes(), Due::NOW, options);
            self.recorder.record_one(through(message, Kind::Move, Duration::ZERO), reschedule);
        }
        true
    }
}
