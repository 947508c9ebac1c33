//! The C examples and C tests, run on each store.

use crate::support::{Target, ms};
use dueq::{Orders, OrdersOptions};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};
use tempfile::TempDir;

/// A program of the build directory, such as "examples/shop", to be run in `directory`.
pub fn program(name: &str, directory: &Path) -> Command {
    let mut command =
        Command::new(PathBuf::from(env::var_os("DUEQ_TEST_BUILD").unwrap()).join(name));
    command.current_dir(directory);
    command
}

/// What it printed, if it succeeded.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{:?}: {}\n{text}", command.get_program(), output.status);
    text
}

pub fn run(name: &str, target: &dyn Target) -> String {
    output_of(program(name, TempDir::new().unwrap().path()).arg(target.url()))
}

cases! {
    on dyn Target;

    fn the_c_calls_work(target) {
        assert_eq!(run("tests/calls", target), "");
    }

    fn the_shop_settles_every_order_after_a_kill(target) {
        let (_owned, directory) = (target.own_counters(), TempDir::new().unwrap());
        let orders = Orders::open(&target.store(), &OrdersOptions::default()).unwrap();
        target.set_counter(orders.year(), None);
        let mut shop = program("examples/shop", directory.path());
        let mut first = shop.arg(target.url()).stdout(Stdio::null()).spawn().unwrap();
        while orders.counter(orders.year()).unwrap() < 500 && first.try_wait().unwrap().is_none() {
            thread::sleep(ms(2));
        }
        first.kill().unwrap();
        assert!(!first.wait().unwrap().success());

        let report = output_of(shop.stdout(Stdio::piped()));
        assert!(report.contains("\n2000 orders placed"), "{report}");
        assert!(report.contains("\n0 pending, 0 both paid and expired, 0 expired early, 0 numbers used twice"));
    }
}
