//! Queues, timeouts and order numbers for C services, and the safe Rust API below the C one.
//!
//! ```
//! use dueq::{Due, Orders, OrdersOptions, Queue, QueueOptions, Store, StoreOptions};
//! use std::time::Duration;
//! # let directory = tempfile::tempdir().unwrap();
//! # let url = format!("sqlite:{}", directory.path().join("shop.db").display());
//!
//! let store = Store::open(url, &StoreOptions::default())?;
//! let orders = Orders::open(&store, &OrdersOptions::default())?;
//! let timeouts = Queue::open(&store, "timeouts", &QueueOptions::default())?;
//!
//! let id = orders.next("1", "110100", "0001")?;
//! timeouts.send(b"expire", Some(id.as_bytes()), Due::In(Duration::from_secs(30 * 60)))?;
//! timeouts.cancel(id.as_bytes())?; // The customer paid.
//! # Ok::<(), dueq::Error>(())
//! ```

// A build that leaves out a store also leaves some shared code without a user.
#![cfg_attr(
    not(all(feature = "sqlite", feature = "odbc", feature = "redis")),
    allow(dead_code, unused_imports)
)]

mod backend;
mod classic;
mod delay;
mod error;
mod ffi;
mod item;
mod order;
mod queue;
mod ring;
mod sequence;
mod store;
mod sys;
mod time;
mod wait;
mod worker;

#[cfg(fuzzing)]
pub use backend::parse_server_url;
#[cfg(any(feature = "odbc", feature = "cli"))]
pub use backend::sql_schema::Dialect;
pub use delay::{DelayQueue, Drain, Ticket};
pub use error::{Error, Result};
pub use order::{MAX_SEQUENCE, OrderId, Orders, OrdersOptions};
pub use queue::{
    Due, Entry, MAX_RETRY_WAITS, Message, Outgoing, Pause, Queue, QueueOptions, RateLimit,
    RescheduleOptions, Schedule, SendOptions, State, Stats, Sweep,
};
pub use ring::Ring;
pub use sequence::{Numbered, Sequence, SequenceOptions};
pub use store::contract::{
    Counter, DEFAULT_LAST, Diagnostic, MAX_BATCH, MAX_BODY, MAX_CRON, MAX_KEY, MAX_LAST, MAX_NAME,
    MAX_PRIORITY, MAX_REASON, MAX_SEQUENCE_KEY, StoreOptions,
};
pub use store::runtime::{Progress, Store};
pub use time::Timeout;
pub use worker::{
    Answer, Async, Completion, Feed, Log, MAX_PENDING, MAX_PENDING_BYTES, MAX_QUEUES, MAX_THREADS,
    Outcome, Workers, WorkersOptions,
};
