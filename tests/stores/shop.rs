//! The shop example, on each store that keeps order numbers.

use crate::programs::{output_of, program};
use crate::support::{Target, ms};
use dueq::{Orders, OrdersOptions};
use std::process::Stdio;
use std::thread;
use tempfile::TempDir;

cases! {
    on dyn Target;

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
