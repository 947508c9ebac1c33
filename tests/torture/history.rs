//! Every call and its answer. Each client thread appends to a file of its own, before and after
//! each call, so that a call cut off by SIGKILL is on record too.

use dueq::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Send,
    Receive,
    Ack,
    Retry,
    Extend,
    Cancel,
    Order,
    /// The client's own row, in one transaction with the send of that serial number.
    Commit,
    Pause,
    Defer,
    /// A replacing send or a reschedule, which makes a message due that waited for a day.
    Move,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Done,
    /// An ordinary outcome, or a failure that promises that nothing happened.
    NotDone,
    /// In doubt, or never answered.
    Unknown,
    /// Not done, since the store lacks its counter or is not synced. Only an accident excuses it.
    Unfit,
    /// A status that no fault excuses.
    Wrong,
}

const KINDS: [Kind; 11] = [
    Kind::Send,
    Kind::Receive,
    Kind::Ack,
    Kind::Retry,
    Kind::Extend,
    Kind::Cancel,
    Kind::Order,
    Kind::Commit,
    Kind::Pause,
    Kind::Defer,
    Kind::Move,
];
const ANSWERS: [Answer; 5] =
    [Answer::Done, Answer::NotDone, Answer::Unknown, Answer::Unfit, Answer::Wrong];
const RECORD: usize = 11 * 8;

/// What one call did to one message. Times are microseconds on the host's monotonic clock.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub kind: Kind,
    pub answer: Answer,
    /// The serial number in the message's body, or the key and number that a sequence gave.
    pub subject: u64,
    /// Of the delivery, if there is one.
    pub id: u64,
    pub attempt: u64,
    pub receipt: u64,
    /// The delay or lease that it asked for.
    pub wait: u64,
    /// How many times the store's timeout it may take.
    pub round_trips: u64,
    pub start: u64,
    /// Zero if the call never returned.
    pub end: u64,
    pub process: u32,
}

impl Operation {
    pub fn new(kind: Kind, subject: u64, wait: u64) -> Self {
        Self {
            kind,
            answer: Answer::Unknown,
            subject,
            id: 0,
            attempt: 0,
            receipt: 0,
            wait,
            round_trips: 1,
            start: 0,
            end: 0,
            process: 0,
        }
    }
}

impl Answer {
    pub fn of<T>(result: &dueq::Result<T>) -> Self {
        match result {
            Ok(_) => Self::Done,
            Err(Error::InDoubt(_)) => Self::Unknown,
            Err(
                Error::Unavailable(_) | Error::Store(_) | Error::Denied(_) | Error::NoMemory(_),
            ) => Self::NotDone,
            Err(Error::Schema(_) | Error::Unsupported(_)) => Self::Unfit,
            Err(error) if !error.is_failure() => Self::NotDone,
            Err(error) => {
                eprintln!("unexpected: {error:?}");
                Self::Wrong
            }
        }
    }
}

pub fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is writable.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000 + time.tv_nsec as u64 / 1000
}

pub struct Recorder(File);

impl Recorder {
    pub fn create(directory: &Path, thread: usize) -> Self {
        Self(
            File::create_new(directory.join(format!("{}-{thread}-{}", std::process::id(), now())))
                .unwrap(),
        )
    }

    /// Records what is about to be tried, and then what `call` says came of it.
    pub fn record(
        &mut self,
        mut operations: Vec<Operation>,
        call: impl FnOnce(&mut Vec<Operation>),
    ) {
        let start = now();
        self.write(&operations, start, 0);
        call(&mut operations);
        self.write(&operations, start, now());
    }

    /// Records a call on one message, and says whether it was done.
    pub fn record_one(
        &mut self,
        operation: Operation,
        call: impl FnOnce() -> dueq::Result<()>,
    ) -> bool {
        let mut answer = Answer::Unknown;
        self.record(vec![operation], |operations| {
            answer = Answer::of(&call());
            operations[0].answer = answer;
        });
        answer == Answer::Done
    }

    fn write(&mut self, operations: &[Operation], start: u64, end: u64) {
        let words = operations.iter().flat_map(|op| {
            let count = operations.len() as u64;
            [
                count,
                op.kind as u64,
                op.answer as u64,
                op.subject,
                op.id,
                op.attempt,
                op.receipt,
                op.wait,
                op.round_trips,
                start,
                end,
            ]
        });
        self.0.write_all(&words.flat_map(u64::to_ne_bytes).collect::<Vec<_>>()).unwrap();
    }
}

/// No more than the operations recorded so far.
pub fn operations_at_least(directory: &Path) -> u64 {
    let sizes =
        fs::read_dir(directory).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    sizes.sum::<u64>() / (2 * RECORD as u64)
}

/// The operations, and how many calls made them.
pub fn read(directory: &Path) -> (Vec<Operation>, u64) {
    let (mut operations, mut calls) = (Vec::new(), 0);
    for file in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let process =
            file.file_name().to_str().unwrap().split('-').next().unwrap().parse().unwrap();
        let bytes = fs::read(file.path()).unwrap();
        let word = |record: &[u8], index: usize| {
            u64::from_ne_bytes(record[8 * index..][..8].try_into().unwrap())
        };
        let (mut records, mut groups) = (bytes.as_chunks::<RECORD>().0, Vec::new());
        // A group that SIGKILL cut short is left out.
        while let Some((group, rest)) =
            records.first().and_then(|first| records.split_at_checked(word(first, 0) as usize))
        {
            groups.push(group);
            records = rest;
        }
        for before_and_after in groups.chunks(2) {
            calls += 1;
            operations.extend(
                before_and_after.last().unwrap().iter().map(|record| {
                    let [
                        _,
                        kind,
                        answer,
                        subject,
                        id,
                        attempt,
                        receipt,
                        wait,
                        round_trips,
                        start,
                        end,
                    ] = std::array::from_fn(|index| word(record, index));
                    Operation {
                        kind: KINDS[kind as usize],
                        answer: ANSWERS[answer as usize],
                        subject,
                        id,
                        attempt,
                        receipt,
                        wait,
                        round_trips,
                        start,
                        end,
                        process,
                    }
                }),
            );
        }
    }
    (operations, calls)
}
