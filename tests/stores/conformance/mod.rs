//! The behaviour that every store must show.

mod admin;
pub mod asynchronous;
pub mod concurrency;
mod controls;
pub mod groups;
pub mod joined;
pub mod joined_delivery;
mod leases;
pub mod many_queues;
mod model;
mod orders;
mod priorities;
pub mod replacing;
mod retries;
mod schedules;
mod sending;
mod sequences;
mod suspects;
mod sweeps;

use crate::support::{Cases, Target};
use dueq::{Due, MAX_BATCH, Message, Outgoing, Queue, RescheduleOptions, SendOptions, Timeout};

pub const QUEUES: &[Cases<dyn Target>] = &[
    sending::CASES,
    leases::CASES,
    admin::CASES,
    sweeps::CASES,
    suspects::CASES,
    priorities::CASES,
    groups::CASES,
    replacing::CASES,
    retries::CASES,
    controls::CASES,
    schedules::CASES,
    asynchronous::CASES,
    many_queues::CASES,
    concurrency::CASES,
    model::CASES,
    crate::command::CASES,
    crate::command::OF_DELIVERY,
];

/// For a store that keeps counters.
pub const NUMBERS: &[Cases<dyn Target>] = &[
    orders::CASES,
    sequences::CASES,
    asynchronous::of_numbers::CASES,
    crate::command::WITH_COUNTERS,
];

pub const ONLY_LATER: RescheduleOptions =
    RescheduleOptions { only_later: true, even_retrying: false };
pub const EVEN_RETRYING: RescheduleOptions =
    RescheduleOptions { only_later: false, even_retrying: true };

pub fn in_group(group: &str) -> SendOptions<'_> {
    SendOptions { group: Some(group.as_bytes()), ..SendOptions::default() }
}

/// Sends one message, whose body is its key.
pub fn send_with(queue: &Queue, key: &str, due: Due, options: SendOptions) -> dueq::Result<()> {
    let message = Outgoing { body: key.as_bytes(), key: Some(key.as_bytes()), due };
    queue.send_with(&[message], &options)?.swap_remove(0)
}

/// Receives all that is ready, and gives the bodies in order.
pub fn take_all(queue: &Queue) -> (Vec<String>, Vec<Message>) {
    let messages = match queue.receive_many(MAX_BATCH, Timeout::ZERO) {
        Err(dueq::Error::Empty) => Vec::new(),
        received => received.unwrap(),
    };
    (
        messages.iter().map(|message| String::from_utf8_lossy(message.body()).into()).collect(),
        messages,
    )
}

pub fn send_alike(queue: &Queue, count: usize, due: Due) {
    for batch in vec![Outgoing { body: b"body", key: None, due }; count].chunks(MAX_BATCH) {
        queue.send_many(batch).unwrap();
    }
}

fn take(queue: &Queue) -> Message {
    queue.receive(Timeout::ZERO).unwrap()
}

pub fn is_empty(queue: &Queue) -> bool {
    queue.receive(Timeout::ZERO).err() == Some(dueq::Error::Empty)
}

/// Ready, delayed, leased and dead.
pub fn counts(queue: &Queue) -> [u64; 4] {
    let stats = queue.stats().unwrap();
    [stats.ready, stats.delayed, stats.leased, stats.dead]
}
