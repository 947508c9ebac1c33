//! Orders' events reach a failing receiver in order, through processes that are killed.

use crate::conformance::in_group;
use crate::programs::program;
use crate::support::{Target, ms, unique_name};
use dueq::{Due, Outgoing, Stats};
use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::time::Instant;
use std::{env, fs, thread};
use tempfile::TempDir;

const PROCESSES: usize = 4;
const SENDERS: usize = 8;

struct Notifier(Child);

impl Drop for Notifier {
    fn drop(&mut self) {
        let (_, status) = (self.0.kill(), self.0.wait().unwrap());
        assert!(status.signal() == Some(libc::SIGKILL) || thread::panicking(), "{status}");
    }
}

/// How each order ends: those in the file that DUEQ_TEST_ORDERS names, or else a few that are made up.
fn endings() -> Vec<&'static str> {
    let ending = |is_paid| if is_paid { "paid" } else { "expired" };
    let Some(file) = env::var_os("DUEQ_TEST_ORDERS") else {
        return (0..400).map(|order| ending(order % 7 > 0)).collect();
    };
    let paid_after_s = |line: &str| line.split_whitespace().nth(2).unwrap().parse().unwrap();
    fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(|line| ending((0..=1800).contains(&paid_after_s(line))))
        .collect()
}

cases! {
    on dyn Target;

    fn every_event_arrives_and_none_overtakes_its_order(target) {
        let (name, directory, endings) = (unique_name(), TempDir::new().unwrap(), endings());
        let (queue, arrived) = (target.open(&name), directory.path().join("arrived"));
        let start = || Notifier(program("tests/order_events", directory.path()).args([&target.url(), &name]).spawn().unwrap());
        let (mut notifiers, mut kills) = ([(); PROCESSES].map(|()| start()), 0);
        let planned_kills = (endings.len() as u64 / 280).max(4);
        thread::scope(|scope| {
            let senders = (0..SENDERS).map(|sender| {
                let (queue, endings) = (&queue, &endings);
                scope.spawn(move || {
                    for (order, ending) in endings.iter().enumerate().skip(sender).step_by(SENDERS) {
                        for event in ["placed", ending] {
                            let message = Outgoing { body: event.as_bytes(), key: None, due: Due::NOW };
                            assert_eq!(queue.send_with(&[message], &in_group(&order.to_string())), Ok(vec![Ok(())]));
                        }
                    }
                })
            });
            let (senders, mut progress) = (Vec::from_iter(senders), (0, Instant::now()));
            while !senders.iter().all(|sender| sender.is_finished()) || queue.stats() != Ok(Stats::default()) {
                // An event's line has about ten bytes, so the kills are spread over the run.
                let bytes = fs::metadata(&arrived).map_or(0, |file| file.len());
                if kills < planned_kills && bytes > (kills + 1) * 20 * endings.len() as u64 / (planned_kills + 1) {
                    notifiers[kills as usize % PROCESSES] = start();
                    kills += 1;
                }
                progress = if bytes > progress.0 { (bytes, Instant::now()) } else { progress };
                assert!(progress.1.elapsed() < ms(60_000), "stranded: {:?}", queue.stats());
                thread::sleep(ms(if kills < planned_kills { 5 } else { 200 }));
            }
        });
        drop(notifiers);

        let (lines, mut events, mut retried) = (fs::read_to_string(arrived).unwrap(), HashMap::<usize, Vec<_>>::new(), 0);
        for line in lines.lines() {
            let [order, event, attempt] = Vec::from_iter(line.split(' '))[..] else { panic!("{line}") };
            events.entry(order.parse().unwrap()).or_default().push(event);
            retried += usize::from(attempt != "1");
        }
        for (order, ending) in endings.iter().enumerate() {
            // An event comes twice if its process was killed before the ack.
            let mut events = events.remove(&order).unwrap_or_default();
            events.dedup();
            assert_eq!(events, ["placed", ending], "order {order}");
        }
        let count = lines.lines().count();
        println!("{} orders, {count} arrivals, {retried} of them retried, {kills} kills", endings.len());
        assert!(kills == planned_kills && retried > count / 8);
    }
}
