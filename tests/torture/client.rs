//! A client process: threads that make random calls and record them.
//!
//! When its standard input ends, the faults are over. Each thread then goes on until it has
//! acknowledged a message, which shows that the handles work again.

use crate::async_client::BURST;
use crate::delivery_client::{self, FIRST_RUN, RUN_BODY};
use crate::history::{Answer, Kind, Operation, Recorder};
use crate::host;
use crate::joined::Caller;
use crate::support::{in_threads, ms};
use dueq::{
    Async, Dialect, Due, Error, Message, Orders, OrdersOptions, Outgoing, Queue, QueueOptions,
    Sequence, SequenceOptions, Store, StoreOptions,
};
use fastrand::Rng;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{panic, process};

const LEASE: Duration = ms(150);
const RETRY_WAIT: Duration = ms(20);
const BATCH: usize = 16;
/// Its keys are numbers, as those of order numbers are.
pub const DAILY: &str = "%Y%m%d";

/// Arguments: URL, queue, history directory, seed, threads, timeout in milliseconds, relaxed, how many of the
/// threads also make transactions of their own, and whether it makes the calls of `delivery_client`.
pub fn run(arguments: &[String]) {
    let [url, name, directory, seed, threads, timeout, relaxed, joining, has_groups] = arguments
    else {
        panic!("{arguments:?}")
    };
    // The other threads would otherwise go on for ever.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |failure| {
        report(failure);
        process::abort();
    }));
    let (seed, threads): (u64, usize) = (seed.parse().unwrap(), threads.parse().unwrap());
    let options = StoreOptions {
        timeout: ms(timeout.parse().unwrap()),
        relaxed: relaxed.parse().unwrap(),
        create: false,
        ..StoreOptions::default()
    };
    let recorders: Vec<_> = (0..threads)
        .map(|thread| std::sync::Mutex::new(Recorder::create(Path::new(directory), thread)))
        .collect();
    let store = persist(|| Store::open(url, &options));
    let queue = Queue::open(
        &store,
        name,
        &QueueOptions {
            lease: LEASE,
            max_attempts: QueueOptions::UNLIMITED,
            retry_waits: vec![RETRY_WAIT],
        },
    )
    .unwrap();
    let max_block = if seed % 2 == 0 { 1 } else { 20 };
    let orders =
        persist(|| Orders::open(&store, &OrdersOptions { max_block, ..OrdersOptions::default() }));
    let options = SequenceOptions { max_block, ..SequenceOptions::default() };
    let daily = persist(|| Sequence::open(&store, DAILY, &options));

    let has_groups = has_groups.parse().unwrap();
    if has_groups {
        persist(|| delivery_client::declare_schedule(&queue));
        persist(|| queue.limit(Some(delivery_client::limit_for(url))));
    }

    let (faults_are_over, calls) = (AtomicBool::new(false), RwLock::new(()));
    in_threads(threads + 1, |thread| {
        let Some(recorder) = recorders.get(thread) else {
            host::serve(url, &calls);
            return faults_are_over.store(true, Relaxed);
        };
        let first_serial = (seed % (1 << 20) * 64 + thread as u64) << 32;
        let (recorder, random) =
            (&mut *recorder.lock().unwrap(), Rng::with_seed(seed * 64 + thread as u64));
        let mut client = Client {
            queue: &queue,
            recorder,
            random,
            serial: first_serial,
            held: VecDeque::new(),
            has_groups,
        };
        let (joins, mut caller) = (thread < joining.parse().unwrap(), None);
        let level = ["REPEATABLE READ", "READ COMMITTED"][thread % 2];
        let background =
            (thread == 0 && !has_groups).then(|| persist(|| Async::new(&store, BURST)));
        while !faults_are_over.load(Relaxed) {
            let _calling = calls.read().unwrap();
            match &background {
                Some(calls) if client.random.u8(..12) == 0 => client.burst(calls, &orders, &daily),
                _ => client.step(&orders, &daily),
            }
            if joins {
                let connected =
                    caller.or_else(|| Caller::connect(url, dialect_of(url), name, level));
                caller = connected.and_then(|caller| caller.transact(&mut client));
            }
        }
        while !client.pass_one() {}
    });
}

fn dialect_of(url: &str) -> Dialect {
    if url.contains("MariaDB") { Dialect::MySql } else { Dialect::SqlServer }
}

fn persist<T>(call: impl Fn() -> dueq::Result<T>) -> T {
    loop {
        match call() {
            Ok(value) => return value,
            failure => assert!(
                !matches!(Answer::of(&failure), Answer::Wrong | Answer::Unfit),
                "{:?}",
                failure.err()
            ),
        }
        std::thread::sleep(ms(10));
    }
}

pub struct Client<'a> {
    pub queue: &'a Queue,
    pub has_groups: bool,
    pub recorder: &'a mut Recorder,
    pub random: Rng,
    serial: u64,
    /// Deliveries kept for later, by when some will be stale.
    held: VecDeque<Message>,
}

impl Client<'_> {
    fn step(&mut self, orders: &Orders, daily: &Sequence) {
        match self.random.u8(..20) {
            0..8 if self.has_groups && self.random.u8(..8) > 0 => self.step_with_groups(),
            0..6 if self.has_groups => {}
            0..6 => {
                let count = if self.random.bool() { 1 } else { self.random.usize(1..=BATCH) };
                self.send(count);
            }
            6..8 => self.cancel(),
            8 => take_number(self.recorder, orders),
            9 => take_daily_number(self.recorder, daily),
            10 => {
                let oldest = (self.held.len() > 8).then(|| self.held.pop_front());
                oldest.flatten().inspect(|message| self.use_delivery(message));
            }
            _ => {
                let max = self.random.usize(1..=BATCH);
                let mut messages = self.receive(max);
                if let Some(message) = messages.pop_if(|_| self.random.u8(..4) == 0) {
                    self.use_delivery(&message);
                    self.held.push_back(message);
                    self.held.truncate(32);
                }
                self.ack(&messages);
            }
        }
    }

    fn pass_one(&mut self) -> bool {
        if self.has_groups {
            self.step_with_groups()
        } else {
            self.send(1)
        }
        let messages = self.receive(1);
        self.ack(&messages)
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// It is one that has a key.
    pub fn recent_serial(&mut self) -> u64 {
        self.serial.saturating_sub(self.random.u64(..8)) & !1
    }

    fn send(&mut self, count: usize) {
        let mut next = || {
            Operation::new(
                Kind::Send,
                self.next_serial(),
                [0, 0, 5_000, 40_000][self.random.usize(..4)],
            )
        };
        let sends = (0..count).map(|_| next()).collect();
        let queue = self.queue;
        self.recorder.record(sends, |operations| {
            let texts: Vec<_> = operations.iter().map(|op| op.subject.to_string()).collect();
            let batch = operations.iter().zip(&texts).map(|(op, text)| Outgoing {
                body: text.as_bytes(),
                key: key_of(op.subject, text),
                due: Due::In(Duration::from_micros(op.wait)),
            });
            let results = queue.send_many(&batch.collect::<Vec<_>>());
            answer_each(operations, &results);
        });
    }

    fn cancel(&mut self) {
        let serial = self.recent_serial();
        let cancel = || self.queue.cancel(serial.to_string().as_bytes());
        self.recorder.record_one(Operation::new(Kind::Cancel, serial, 0), cancel);
    }

    pub fn receive(&mut self, max: usize) -> Vec<Message> {
        let mut messages = Vec::new();
        self.recorder.record(vec![Operation::new(Kind::Receive, 0, 0)], |operations| {
            match self.queue.receive_many(max, ms(self.random.u64(..2)).into()) {
                Ok(received) => {
                    messages = received;
                    let leased = |message| Operation {
                        answer: Answer::Done,
                        ..through(message, Kind::Receive, LEASE)
                    };
                    *operations = messages.iter().map(leased).collect();
                }
                failure => operations[0].answer = Answer::of(&failure),
            }
        });
        messages
    }

    /// Says whether any was acknowledged.
    fn ack(&mut self, messages: &[Message]) -> bool {
        let mut any = false;
        if !messages.is_empty() {
            let acks = messages.iter().map(|message| through(message, Kind::Ack, Duration::ZERO));
            self.recorder.record(acks.collect(), |operations| {
                answer_each(operations, &Message::ack_many(&messages.iter().collect::<Vec<_>>()));
                any = operations.iter().any(|op| op.answer == Answer::Done);
            });
        }
        any
    }

    fn use_delivery(&mut self, message: &Message) {
        if self.has_groups && self.random.u8(..4) == 0 && self.retry_and_move(message) {
            return;
        }
        let calls: [(_, _, fn(&Message) -> _); 5] = [
            (Kind::Ack, Duration::ZERO, Message::ack),
            (Kind::Retry, RETRY_WAIT, |message| message.retry(RETRY_WAIT)),
            (Kind::Retry, RETRY_WAIT, |message| message.fail(b"refused")),
            (Kind::Defer, RETRY_WAIT, |message| message.defer(RETRY_WAIT)),
            (Kind::Extend, LEASE, |message| message.extend(LEASE)),
        ];
        let (kind, wait, call) = calls[self.random.usize(..calls.len())];
        self.recorder.record_one(through(message, kind, wait), || call(message));
    }
}

pub fn take_number(recorder: &mut Recorder, orders: &Orders) {
    record_number(recorder, || {
        orders.next("1", "110100", "0001").map(|id| (id.year() as u64, id.sequence().into()))
    });
}

fn take_daily_number(recorder: &mut Recorder, daily: &Sequence) {
    record_number(recorder, || daily.next().map(|next| (next.key.parse().unwrap(), next.number)));
}

/// `take` gives a key and a number.
fn record_number(recorder: &mut Recorder, take: impl FnOnce() -> dueq::Result<(u64, u64)>) {
    recorder.record(vec![Operation::new(Kind::Order, 0, 0)], |operations| {
        note_number(&mut operations[0], take())
    });
}

pub fn note_number(operation: &mut Operation, taken: dueq::Result<(u64, u64)>) {
    // No fault here takes a counter back.
    let went_back = matches!(&taken, Err(Error::Store(why)) if why.contains("went back"));
    operation.answer = if went_back { Answer::Wrong } else { Answer::of(&taken) };
    operation.subject = taken.map_or(0, |(key, number)| key * 100_000_000 + number);
}

/// Odd serial numbers have no key, so that only dueq could keep them from being stored twice.
pub fn key_of(serial: u64, text: &str) -> Option<&[u8]> {
    serial.is_multiple_of(2).then_some(text.as_bytes())
}

pub fn serial_of(body: &[u8], due_unix_ms: i64) -> u64 {
    match body {
        RUN_BODY => FIRST_RUN + due_unix_ms as u64 / 1000,
        _ => str::from_utf8(body).unwrap().parse().unwrap(),
    }
}

pub fn through(message: &Message, kind: Kind, wait: Duration) -> Operation {
    let operation = Operation::new(
        kind,
        serial_of(message.body(), message.due_unix_ms()),
        wait.as_micros() as u64,
    );
    Operation {
        id: message.id(),
        attempt: message.attempt().into(),
        receipt: message.receipt(),
        ..operation
    }
}

fn answer_each(operations: &mut [Operation], results: &dueq::Result<Vec<dueq::Result<()>>>) {
    for (index, op) in operations.iter_mut().enumerate() {
        op.answer =
            results.as_ref().map_or_else(|_| Answer::of(results), |each| Answer::of(&each[index]));
    }
}
