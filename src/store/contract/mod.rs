//! What is asked of a store, and what it answers.

mod backend;
mod batch;
mod bytes;
mod change;
mod claim;
mod constants;
mod count;
mod diagnostic;
mod inspect;
mod message;
pub mod notifier;
mod options;
mod schedule;
mod setting;
mod version;

pub(crate) use backend::{Backend, Connection, LoginLimit, MAX_WATCHED, Profile, Sharing};
pub use batch::MAX_BATCH;
pub(crate) use batch::{Answers, Batch, Committed};
pub(crate) use bytes::{Body, Group, Key, Label, QueueName, Reason, check_size};
pub use bytes::{MAX_BODY, MAX_KEY, MAX_NAME, MAX_REASON};
pub(crate) use change::{Action, Change, Status, When};
pub(crate) use claim::{
    Claim, Claimed, DEFAULT_LEASE_MS, DEFAULT_MAX_ATTEMPTS, Lease, LeasePolicy,
};
pub(crate) use constants::CONSTANTS;
pub use count::{Counter, DEFAULT_LAST, MAX_LAST, MAX_SEQUENCE_KEY};
pub(crate) use count::{CounterChange, CounterKey, CounterTrial, Purpose};
pub use diagnostic::Diagnostic;
pub(crate) use inspect::{PhaseCount, Row, Selection};
pub use message::MAX_PRIORITY;
pub(crate) use message::{Phase, Placement, Receipt, new_token};
pub use options::StoreOptions;
pub use schedule::MAX_CRON;
pub(crate) use schedule::{
    MAX_ZONE, RUN_KEY_START, RUN_TIME_SIZE, Rule, ScheduleName, ScheduleRow,
};
pub(crate) use setting::{Limit, Setting};
pub(crate) use version::{Advance, Migrator, REVISION, Version};
