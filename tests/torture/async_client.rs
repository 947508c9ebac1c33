//! A client's asynchronous calls.

use crate::client::{self, Client};
use crate::history::{Answer, Kind, Operation};
use dueq::{Async, Due, Orders, Outgoing, SendOptions, Sequence, Timeout};
use std::time::Duration;

pub const BURST: usize = 24;

impl Client<'_> {
    /// Submits sends, cancels and numbers without waiting, and then takes their completions.
    pub fn burst(&mut self, calls: &Async, orders: &Orders, daily: &Sequence) {
        let count = self.random.usize(1..=BURST);
        let choose = |_| {
            let operation = match self.random.u8(..8) {
                0..5 => {
                    Operation::new(Kind::Send, self.next_serial(), self.random.u64(..2) * 40_000)
                }
                5..7 => Operation::new(Kind::Cancel, self.recent_serial(), 0),
                _ => Operation::new(Kind::Order, 0, 0),
            };
            // Each call's time starts again when one before it is made.
            Operation { round_trips: count as u64 + 1, ..operation }
        };
        let (chosen, queue) = ((0..count).map(choose).collect(), self.queue);
        self.recorder.record(chosen, |operations| {
            for (tag, op) in operations.iter().enumerate() {
                let text = op.subject.to_string();
                let (body, key) = (text.as_bytes(), client::key_of(op.subject, &text));
                let message = Outgoing { body, key, due: Due::In(Duration::from_micros(op.wait)) };
                match op.kind {
                    Kind::Send => calls.send(queue, &message, &SendOptions::default(), tag),
                    Kind::Cancel => calls.cancel(queue, body, tag),
                    _ if tag % 2 == 0 => calls.order(orders, [b"1", b"110100", b"0001"], tag),
                    _ => calls.sequence(daily, tag),
                }
                .unwrap();
            }
            let mut last_on_queue = None;
            for _ in 0..count {
                let dueq::Completion { tag, result } = calls.next(Timeout::FOREVER).unwrap();
                let op = &mut operations[tag];
                if op.kind == Kind::Order {
                    let number = result.map(|answer| match answer {
                        dueq::Answer::Order(id) => (id.year() as u64, id.sequence().into()),
                        dueq::Answer::Number(next) => (next.key.parse().unwrap(), next.number),
                        dueq::Answer::Done => panic!("no number"),
                    });
                    client::note_number(op, number);
                } else {
                    let is_in_order = last_on_queue.replace(tag) < Some(tag);
                    op.answer = if is_in_order { Answer::of(&result) } else { Answer::Wrong };
                }
            }
        });
    }
}
