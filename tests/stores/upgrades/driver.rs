//! Makes one call of the library for each line of text. The tests use it as a module, and also
//! build it as a program against other versions, so it keeps to the Rust API of 0.1.

use dueq::{
    Due, Entry, Error, MAX_BATCH, Message, Orders, OrdersOptions, Outgoing, Queue, QueueOptions,
    Result, State, Store, StoreOptions, Timeout,
};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

const DAY: Duration = Duration::from_secs(24 * 3600);
const FILLED_QUEUES: usize = 12;
const LARGE_BODIES: usize = 24;
/// A snapshot reads every large body, and about this many small ones from each queue.
const BODIES_READ: usize = 500;
const YEARS: [i16; 3] = [1999, 2026, 9999];

#[derive(Default)]
pub struct Driver {
    store: Option<Store>,
    held: Option<Message>,
}

#[allow(dead_code, reason = "only the programs start here")]
fn main() {
    let mut driver = Driver::default();
    std::io::stdin().lines().for_each(|line| println!("{}", driver.answer(&line.unwrap())));
}

impl Driver {
    /// One line: `ok` and any result, or else the error.
    pub fn answer(&mut self, line: &str) -> String {
        let (verb, argument) = line.split_once(' ').unwrap_or((line, ""));
        match self.call(verb, argument) {
            Ok(result) => format!("ok {result}"),
            Err(error) if error.is_failure() => format!("failed {error:?}"),
            Err(outcome) => format!("{outcome:?}"),
        }
    }

    fn call(&mut self, verb: &str, argument: &str) -> Result<String> {
        if let "open" | "migrate" = verb {
            let options = StoreOptions {
                migrate: verb == "migrate",
                timeout: Duration::from_secs(60),
                ..StoreOptions::default()
            };
            self.store = Some(Store::open(argument, &options)?);
            return Ok(String::new());
        }
        let (store, key) = (self.store.as_ref().unwrap(), argument.as_bytes());
        let (queue, held) = (open(store, b"live", DAY, 1000)?, || self.held.as_ref().unwrap());
        match verb {
            "send" => queue.send(key, Some(key), Due::NOW)?,
            "delay" => queue.send(key, Some(key), Due::In(DAY))?,
            "cancel" => queue.cancel(key)?,
            "delete" => queue.delete(key)?,
            "reschedule" => queue.reschedule(key, Due::NOW)?,
            "purge" => queue.purge(&queue.find_key(key)?)?,
            "redrive" => queue.redrive(&queue.find_key(key)?)?,
            "receive" => {
                let message = self.held.insert(queue.receive(Timeout::ZERO)?);
                return Ok(String::from_utf8_lossy(message.body()).into());
            }
            "ack" => held().ack()?,
            "retry" => held().retry(Duration::ZERO)?,
            "release" => held().release()?,
            "extend" => held().extend(2 * DAY)?,
            "repeat" => held().repeat(Due::NOW)?,
            "bury" => held().bury(b"why")?,
            "number" => return Ok(orders(store)?.next("1", "110100", "0001")?.to_string()),
            "fill" => fill(store, argument.parse().unwrap())?,
            "snapshot" => return snapshot(store),
            _ => panic!("unknown call {verb}"),
        }
        Ok(String::new())
    }
}

fn open(store: &Store, name: &[u8], lease: Duration, max_attempts: u32) -> Result<Queue> {
    let mut options = QueueOptions::default();
    (options.lease, options.max_attempts) = (lease, max_attempts);
    Queue::open(store, name, &options)
}

fn orders(store: &Store) -> Result<Orders> {
    Orders::open(store, &OrdersOptions::default())
}

/// Stores about `count` messages, of every size and in every state, and sets some counters.
fn fill(store: &Store, count: usize) -> Result<()> {
    let per_queue = count / FILLED_QUEUES;
    for number in 0..FILLED_QUEUES {
        let name = [b"{filled} \xFF", number.to_string().as_bytes()].concat();
        let queue = open(store, &name, DAY, 5)?;
        let indexes = Vec::from_iter(number * per_queue..(number + 1) * per_queue);
        for indexes in indexes.chunks(MAX_BATCH) {
            let parts = indexes.iter().map(|&index| (index, body(index, count), index.to_string()));
            let parts = Vec::from_iter(parts);
            let messages = parts.iter().map(|(index, body, key)| Outgoing {
                body,
                key: (index % 3 > 0).then_some(key.as_bytes()),
                due: if index % 7 == 6 { Due::In(DAY) } else { Due::At(*index as i64) },
            });
            queue.send_many(&Vec::from_iter(messages))?.into_iter().collect::<Result<()>>()?;
        }
        for (index, message) in queue.receive_many(10, Timeout::ZERO)?.iter().enumerate() {
            match (index + number) % 5 {
                0 => message.bury(b"a reason, with 1,2 \xFF")?,
                1 => message.retry(DAY)?,
                2 => message.repeat(Due::NOW)?,
                3 => message.ack()?,
                _ => message.extend(2 * DAY)?,
            }
        }
        // These leases lapse at once, and the first are last attempts.
        for max_attempts in [1, 5] {
            let hasty = open(store, &name, Duration::from_millis(1), max_attempts)?;
            std::mem::forget(hasty.receive_many(2, Timeout::ZERO)?);
        }
    }
    std::thread::sleep(Duration::from_millis(10));
    YEARS.into_iter().try_for_each(|year| orders(store)?.raise(year, 7 * year as u32).map(drop))
}

fn body(index: usize, count: usize) -> Vec<u8> {
    let size = match index % (count / LARGE_BODIES) {
        0 => 200_000 + index % 7 * 70_000,
        // These lie on both sides of the sizes at which the stores set a body apart.
        place @ 1..=4 => [4096, 4097, 8000, 8001][place - 1],
        _ => index % 200,
    };
    let mut body = [&index.to_le_bytes()[..], b"\xFF\n'"].concat().repeat(size / 11 + 1);
    body.truncate(size);
    body
}

/// All that can be seen of the store, with a tab after each queue, message and counter.
fn snapshot(store: &Store) -> Result<String> {
    let mut text = String::new();
    for name in store.queues()? {
        let (queue, name) = (open(store, &name, DAY, 1)?, name.escape_ascii());
        let entries = entries(&queue)?;
        write!(text, "{name}\t").unwrap();
        for (index, entry) in entries.iter().enumerate() {
            let mut body = DefaultHasher::new();
            if entry.body_len() > 1000 || index % entries.len().div_ceil(BODIES_READ) == 0 {
                body.write(queue.find_id(entry.id())?.body().ok_or(Error::NotFound)?);
            }
            let content = (entry.id(), entry.key(), entry.body_len(), body.finish());
            // That a lease lapsed is not stored, and 0.1 does not say it.
            let has_lapsed = entry.state() == State::Ready && entry.attempts() > 0;
            let reason = entry
                .reason()
                .filter(|reason| !(has_lapsed && reason.to_bytes().starts_with(b"the lease")));
            let history = (entry.state(), entry.attempts(), reason);
            let times = (entry.due_unix_ms(), entry.visible_unix_ms());
            write!(text, "{name} {content:?} {history:?} {times:?}\t").unwrap();
        }
    }
    for year in YEARS {
        write!(text, "{year} {}\t", orders(store)?.counter(year)?).unwrap();
    }
    Ok(text)
}

fn entries(queue: &Queue) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for state in [State::Ready, State::Delayed, State::Leased, State::Dead] {
        let mut page = queue.list(state, None, MAX_BATCH)?;
        while let Some(after) = page.last().map(|last| (last.visible_unix_ms(), last.id())) {
            entries.append(&mut page);
            page = queue.list(state, Some(after), MAX_BATCH)?;
        }
    }
    Ok(entries)
}
