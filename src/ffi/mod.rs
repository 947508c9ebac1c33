//! The C interface: one file per C object, and no logic.
//!
//! Doc comments here become the headers, so they speak to C programmers. `header/dueq.h.in` orders
//! the files and states the contract for all of them: a pointer is NULL or valid for its use.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod admin;
mod args;
mod asynchronous;
mod classic;
mod control;
mod delay;
mod feed;
mod growable;
mod guard;
mod joined;
mod last_error;
mod message;
mod orders;
mod queue;
mod ring;
mod send;
mod sequence;
mod status;
mod store;
mod workers;
