//! Everything that needs a store: one conformance suite on each, and each one's own cases.
//!
//! Tests are named `TARGET::FILE::CASE`, so `cargo test --test stores sqlite::` picks one store.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod command;
mod conformance;
mod event_loop;
mod formats;
mod network;
mod network_loops;
mod network_programs;
mod odbc;
mod order_events;
mod programs;
mod redis_store;
mod shop;
mod sqlite;
mod upgrades;

use libtest_mimic::Arguments;
use std::process::ExitCode;
use support::Suite;

fn main() -> ExitCode {
    let mut suite = Suite::default();
    sqlite::register(&mut suite);
    odbc::register(&mut suite);
    redis_store::register(&mut suite);
    formats::register(&mut suite);
    upgrades::register(&mut suite);
    suite.run(&Arguments::from_args())
}
