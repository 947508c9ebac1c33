//! C programs behind a network that fails.

use crate::programs::program;
use crate::support::{Fault, Proxy, Target, output_of};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use tempfile::TempDir;

/// Runs a program that controls its proxy through `tests/c/proxy.h`.
fn run_behind_proxy(name: &str, target: &dyn Target) {
    let (proxy, directory) = (Proxy::to(target), TempDir::new().unwrap());
    let mut command = program(name, directory.path());
    command.arg(&proxy.url).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    for request in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        proxy.set_silent(request != "mend");
        if request != "silence" {
            proxy.cut_all();
        }
        child.stdin.as_ref().unwrap().write_all(b"\n").unwrap();
    }
    assert!(child.wait().unwrap().success());
}

cases! {
    on dyn Target;

    fn a_peer_that_closes_during_a_large_send_raises_no_sigpipe(target) {
        for packets in [70, 100] {
            let proxy = Proxy::to(target);
            proxy.fail_after(packets, Fault::Cut);
            assert_eq!(output_of(program("tests/sigpipe", ".".as_ref()).arg(&proxy.url)), "DUEQ_IN_DOUBT\n");
        }
    }

    fn workers_and_feeds_ride_out_an_outage(target) {
        run_behind_proxy("tests/outage", target);
    }

    fn stopping_fails_if_an_outcome_was_lost(target) {
        run_behind_proxy("tests/stop_in_outage", target);
    }

    fn a_silent_server_holds_up_neither_a_fork_nor_another_store(target) {
        run_behind_proxy("tests/fork_silent_server", target);
    }
}
