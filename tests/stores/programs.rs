//! The C examples and C tests, run on each store.

use crate::support::{Target, output_of};
use std::env;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// A program of the build directory, such as "examples/shop", to be run in `directory`.
pub fn program(name: &str, directory: &Path) -> Command {
    let mut command =
        Command::new(PathBuf::from(env::var_os("DUEQ_TEST_BUILD").unwrap()).join(name));
    command.current_dir(directory);
    command
}

pub fn run(name: &str, target: &dyn Target) -> String {
    output_of(program(name, TempDir::new().unwrap().path()).arg(target.url()))
}

cases! {
    on dyn Target;

    fn the_c_calls_work(target) {
        assert_eq!(run("tests/calls", target), "");
    }

    fn the_c_calls_of_delivery_work(target) {
        assert_eq!(run("tests/delivery", target), "");
    }

    fn workers_work(target) {
        assert_eq!(run("tests/workers", target), "");
    }

    fn a_message_that_crashes_its_process_dies_alone(target) {
        assert_eq!(run("tests/poison", target), "");
    }

    fn an_event_loop_works(target) {
        assert_eq!(run("tests/event_loop", target), "");
    }

    fn handles_work_across_forks(target) {
        let _owned = target.own_counters();
        assert_eq!(run("tests/fork", target), "");
    }

    fn signals_fail_nothing(target) {
        assert_eq!(run("tests/signals", target), "");
    }

    fn a_cancelled_thread_finishes_its_call(target) {
        assert_eq!(run("tests/cancellation", target), "");
    }

    fn the_host_lives_under_a_memory_cap(target) {
        assert_eq!(run("tests/memory_cap", target), "");
    }

    fn a_lack_of_descriptors_passes(target) {
        assert_eq!(run("tests/few_descriptors", target), "");
    }

    fn a_consumer_gets_what_another_process_sends(target) {
        let mut consumer = program("examples/consumer", ".".as_ref());
        let mut consumer = consumer.arg(target.url()).stdout(Stdio::piped()).spawn().unwrap();
        run("examples/producer", target);
        let lines = BufReader::new(consumer.stdout.take().unwrap()).lines().take(3).collect::<Result<Vec<_>, _>>();
        consumer.kill().unwrap();
        consumer.wait().unwrap();
        assert_eq!(lines.unwrap(), ["after 0 ms", "after 1000 ms", "after 2000 ms"]);
    }
}
