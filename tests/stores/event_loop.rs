//! The event loop example, on a store of its own that stops in the middle.

use crate::conformance::counts;
use crate::programs::program;
use crate::support::{Proxy, Target, eventually, ms};
use dueq::{Orders, OrdersOptions};
use std::path::PathBuf;
use std::process::Stdio;
use std::{env, fs, thread};
use tempfile::TempDir;

/// One in five never pays, and one in ten pays too late.
fn invent_orders(directory: &TempDir) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(15);
    let order =
        |_| format!("0 110100 {}\n", if random.u8(..5) == 0 { -1 } else { random.i32(0..2000) });
    let path = directory.path().join("orders.txt");
    fs::write(&path, String::from_iter((0..4000).map(order))).unwrap();
    path
}

cases! {
    on dyn Target;

    /// With a file of orders in DUEQ_TEST_ORDERS, it replays those. A server that the tests did not
    /// start is reached through a proxy, which stops in its place.
    fn the_event_loop_settles_every_order_though_its_store_stops_for_5_s(target) {
        let directory = TempDir::new().unwrap();
        let file = env::var_os("DUEQ_TEST_ORDERS").map_or_else(|| invent_orders(&directory), PathBuf::from);
        let text = fs::read_to_string(&file).unwrap();
        let is_paid = |line: &&str| (0..1800).contains(&line.split_whitespace().last().unwrap().parse::<i64>().unwrap());
        let (count, paid) = (text.lines().count(), text.lines().filter(is_paid).count());
        let orders = Orders::open(&target.store(), &OrdersOptions::default()).unwrap();
        let numbered = || orders.counter(orders.year()).unwrap() as usize - 1;

        let proxy = (target.server().is_none() && !target.url().starts_with("sqlite:")).then(|| Proxy::to(target));
        let url = proxy.as_ref().map_or(target.url(), |proxy| proxy.url.clone());
        let mut running = program("examples/event_loop", directory.path()).arg(url).arg(&file).stdout(Stdio::piped()).spawn().unwrap();
        for share in 1..=10 {
            eventually("half of the orders", || running.try_wait().unwrap().is_some() || numbered() >= count * share / 20);
        }
        let stay = || thread::sleep(ms(5000));
        match (&proxy, target.server()) {
            (Some(proxy), _) => proxy.hold_while(stay),
            (None, Some(server)) => server.stop_while(stay),
            (None, None) => {
                let writer = target.connect().unwrap();
                writer.run("BEGIN IMMEDIATE");
                stay();
            }
        }
        assert_eq!(running.try_wait().unwrap(), None, "it ended before its store stopped");

        let output = running.wait_with_output().unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        println!("{report}");
        assert!(output.status.success() && report.starts_with(&format!("{count} orders placed: {paid} paid and {} expired\n", count - paid)));
        assert_eq!((numbered(), counts(&target.open("loop-timeouts"))), (count, [0; 4]));
    }
}
