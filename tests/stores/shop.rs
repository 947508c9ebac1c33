//! The shop example, and the other programs that need a store that keeps order numbers.

use crate::programs::program;
use crate::support::{Target, eventually, ms, output_of};
use dueq::{Orders, OrdersOptions};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, thread};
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

/// Forgets the orders of an earlier shop. Gives a handle that shows how many numbers have been taken.
fn start_afresh(target: &dyn Target) -> Orders {
    let orders = Orders::open(&target.store(), &OrdersOptions::default()).unwrap();
    target.set_counter(orders.year(), None);
    if let Some(own) = target.connect() {
        ["shop_orders", "shop_totals"]
            .into_iter()
            .for_each(|table| own.run(&format!("DROP TABLE IF EXISTS {table}")));
    }
    orders
}

cases! {
    on dyn Target;

    fn the_asynchronous_c_calls_work(target) {
        let _owned = target.own_counters();
        start_afresh(target);
        assert_eq!(crate::programs::run("tests/asynchronous", target), "");
    }

    fn the_prefork_daemon_settles_every_order_and_stops_on_sigterm(target) {
        let (_owned, directory) = (target.own_counters(), TempDir::new().unwrap());
        let read = |name| fs::read_to_string(directory.path().join(name)).unwrap_or_default();
        start_afresh(target);
        output_of(program("prefork/prefork_shop", directory.path()).arg(target.url()));
        let daemon = Daemon(directory.path());
        eventually("the report", || ["never\n", "stopped"].iter().any(|end| read("shop.log").contains(end)));
        drop(daemon);
        eventually("the daemon to stop", || read("shop.pid").is_empty());

        let log = read("shop.log");
        assert!(log.contains("2000 orders placed, numbered 1 to 2000\n") && log.contains(SETTLED), "{log}");
        assert!(log.ends_with("stopped cleanly\n"), "{log}");
    }

    /// With a file of orders in DUEQ_TEST_ORDERS, it replays those and kills the shop 100 times.
    fn the_shop_settles_every_order_however_often_it_is_killed(target) {
        let (_owned, directory) = (target.own_counters(), TempDir::new().unwrap());
        let (orders, file) = (start_afresh(target), env::var_os("DUEQ_TEST_ORDERS"));
        let count = file.as_ref().map_or(2000, |file| fs::read_to_string(file).unwrap().lines().count() as i64);
        let (kills, mut random) = (if file.is_some() { 100 } else { 8 }, fastrand::Rng::with_seed(13));
        let mut shop = program("examples/shop", directory.path());
        shop.arg(target.url()).args(&file).stdout(Stdio::null());
        for kill in 1..=kills {
            let mut running = shop.spawn().unwrap();
            while orders.counter(orders.year()).unwrap() < count * kill / (kills + 1) {
                assert_eq!(running.try_wait().unwrap(), None);
                thread::sleep(ms(5));
            }
            thread::sleep(ms(5).mul_f64(random.f64()));
            running.kill().unwrap();
            assert_eq!(running.wait().unwrap().signal(), Some(libc::SIGKILL));
        }

        // It fails unless its count of expiries is right, as it would not be after a timeout with no order.
        let report = output_of(shop.stdout(Stdio::piped()));
        println!("{report}");
        assert!(report.contains(&format!("\n{count} orders placed")) && report.contains(SETTLED));
        // Only one commit for the number and the row leaves no gap.
        assert!(report.contains(&format!("numbered 1 to {count}\n")) || target.connect().is_none());
    }
}
