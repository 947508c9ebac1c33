//! Queues, timeouts and order numbers for C services, and the safe Rust API below the C one.

mod error;
mod event;
mod ffi;
mod sys;
mod time;

pub use error::{Error, Result};
pub use time::Timeout;
