//! The shop example, on each store that keeps order numbers.

use crate::programs::program;
use crate::support::{Target, eventually, ms, output_of};
use dueq::{Orders, OrdersOptions};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};
use tempfile::TempDir;

const SETTLED: &str = "\n0 pending, 0 both paid and expired, 0 expired early, 0 numbers used twice";

/// Gets SIGTERM when dropped, so that a failed test leaves no daemon behind.
struct Daemon<'a>(&'a Path);

impl Drop for Daemon<'_> {
    fn drop(&mut self) {
        _ = Command::new("sh")
            .args(["-c", "kill -TERM $(cat shop.pid)"])
            .current_dir(self.0)
            .status();
    }
}

cases! {
    on dyn Target;

    fn the_prefork_daemon_settles_every_order_and_stops_on_sigterm(target) {
        let (_owned, directory) = (target.own_counters(), TempDir::new().unwrap());
        let read = |name| fs::read_to_string(directory.path().join(name)).unwrap_or_default();
        target.set_counter(Orders::open(&target.store(), &OrdersOptions::default()).unwrap().year(), None);
        output_of(program("prefork/prefork_shop", directory.path()).arg(target.url()));
        let daemon = Daemon(directory.path());
        eventually("the report", || ["never\n", "stopped"].iter().any(|end| read("shop.log").contains(end)));
        drop(daemon);
        eventually("the daemon to stop", || read("shop.pid").is_empty());

        let log = read("shop.log");
        assert!(log.contains("2000 orders placed, numbered 1 to 2000\n") && log.contains(SETTLED), "{log}");
        assert!(log.ends_with("stopped cleanly\n"), "{log}");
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
        assert!(report.contains(SETTLED), "{report}");
    }
}
