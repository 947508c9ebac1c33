//! Retry schedules, reasons, deferring, and what workers and feeds make of them.

use super::{EVEN_RETRYING, counts, in_group, send_alike, send_with, take, take_all};
use crate::support::{EVENTUALLY, HOUR, Target, eventually, ms, unique_name};
use dueq::{
    Due, Error, Feed, Log, Outcome, Queue, QueueOptions, RescheduleOptions, State, Workers,
    WorkersOptions,
};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

fn open(
    target: &dyn Target,
    lease: Duration,
    max_attempts: u32,
    retry_waits: &[Duration],
) -> Queue {
    let options = QueueOptions { lease, max_attempts, retry_waits: retry_waits.into() };
    Queue::open(&target.store(), unique_name(), &options).unwrap()
}

/// The whole hours until the message "k" is visible, to the nearest.
fn hours_left(target: &dyn Target, queue: &Queue) -> i64 {
    let left_ms =
        queue.find_key(b"k").unwrap().visible_unix_ms() - target.store().unix_ms().unwrap();
    (left_ms + 1_800_000) / 3_600_000
}

fn listening() -> (Log, mpsc::Receiver<dueq::Result<()>>) {
    let (tell, heard) = mpsc::channel();
    (Arc::new(move |event| _ = tell.send(event)), heard)
}

cases! {
    on dyn Target;

    fn failures_wait_by_the_schedule_and_keep_their_reason(target) {
        let queue = open(target, HOUR, 5, &[HOUR, 3 * HOUR, 2 * HOUR]);
        queue.send(b"", Some(b"k"), Due::At(5)).unwrap();
        let mut reason = None;
        for (attempt, hours) in [(1, 1), (2, 3), (3, 2), (4, 2), (5, 0)] {
            let message = take(&queue);
            assert_eq!((message.attempt(), message.reason(), message.due_unix_ms()), (attempt, reason.as_deref(), 5));
            reason = Some(std::ffi::CString::new(format!("HTTP 50{attempt}")).unwrap());
            message.fail(reason.as_ref().unwrap().as_bytes()).unwrap();
            assert_eq!((hours_left(target, &queue), queue.find_key(b"k").unwrap().reason()), (hours, reason.as_deref()));
            assert_eq!(queue.reschedule(b"k", Due::NOW), Err(Error::TooLate));
            assert_eq!(queue.reschedule_with(b"k", Due::NOW, EVEN_RETRYING).is_ok(), attempt < 5);
        }
        assert_eq!((counts(&queue), queue.list(State::Dead, None, 1).unwrap()[0].reason()), ([0, 0, 0, 1], Some(c"HTTP 505")));
    }

    fn without_a_schedule_a_failure_backs_off(target) {
        let queue = target.queue();
        queue.send(b"", None, Due::NOW).unwrap();
        let (message, before) = (take(&queue), target.store().unix_ms().unwrap());
        assert_fails!(message.fail(&[b'x'; 4097]), TooLarge, "reason");
        message.fail(b"").unwrap();
        let entry = queue.find_id(message.id()).unwrap();
        assert!(entry.visible_unix_ms() >= before + 1000 && entry.reason().is_none());
        assert_eq!((queue.retry_now(&entry), queue.retry_now(&entry)), (Ok(()), Err(Error::NotFound)));
        assert_eq!(take(&queue).attempt(), 2);
    }

    fn deferring_uses_no_attempt_and_keeps_the_last_failure(target) {
        let queue = open(target, HOUR, 2, &[Duration::ZERO]);
        queue.send(b"", Some(b"k"), Due::NOW).unwrap();
        take(&queue).fail(b"refused").unwrap();
        for _ in 0..3 {
            let message = take(&queue);
            assert_eq!((message.attempt(), message.reason(), message.defer(2 * HOUR)), (2, Some(c"refused"), Ok(())));
            assert_eq!((message.defer(HOUR), hours_left(target, &queue)), (Err(Error::LeaseLost), 2));
            let only_later = RescheduleOptions { only_later: true, even_retrying: true };
            assert_eq!((queue.reschedule_with(b"k", Due::In(HOUR), only_later), hours_left(target, &queue)), (Ok(()), 2));
            queue.reschedule_with(b"k", Due::NOW, EVEN_RETRYING).unwrap();
        }
        let _held = take(&queue);
        assert_eq!(queue.reschedule_with(b"k", Due::NOW, EVEN_RETRYING), Err(Error::TooLate));
    }

    fn a_lapse_is_the_last_failure_too(target) {
        let queue = open(target, HOUR, 9, &[Duration::ZERO]);
        queue.send(b"", Some(b"k"), Due::NOW).unwrap();
        take(&queue).fail(b"refused").unwrap();
        take(&queue).extend(Duration::ZERO).unwrap();
        let (entry, message) = (queue.find_key(b"k").unwrap(), take(&queue));
        assert!(entry.reason() == message.reason() && message.reason().unwrap().to_str().unwrap().contains("lapsed"));
    }

    fn stats_give_the_age_of_the_oldest_lease_however_it_is_extended(target) {
        let queue = target.queue();
        (0..2).for_each(|_| queue.send(b"", None, Due::NOW).unwrap());
        assert_eq!(queue.stats().unwrap().oldest_lease_age_ms, 0);
        let (old, taken) = (take(&queue), Instant::now());
        thread::sleep(ms(300));
        let new = take(&queue);
        send_alike(&queue, 1024, Due::NOW);
        let others = [(); 4].map(|()| take_all(&queue).1);
        old.extend(2 * HOUR).unwrap();
        let least_ms = taken.elapsed().as_millis() as i64 - 1;
        assert!((least_ms..600_000).contains(&queue.stats().unwrap().oldest_lease_age_ms));
        others.iter().for_each(|batch| drop(dueq::Message::ack_many(&Vec::from_iter(batch)).unwrap()));
        assert_eq!((old.retry(HOUR), new.extend(Duration::ZERO), queue.stats().unwrap().oldest_lease_age_ms), (Ok(()), Ok(()), 0));
    }

    fn workers_use_the_schedule_and_the_log_hears_of_each_death(target) {
        let (queue, (log, heard), reasons) = (open(target, HOUR, 3, &[Duration::ZERO]), listening(), Arc::new(Mutex::new(Vec::new())));
        send_with(&queue, "fails", Due::NOW, in_group("order\n1")).unwrap();
        ["buried", "buries itself", "done"].into_iter().for_each(|key| queue.send(key.as_bytes(), Some(key.as_bytes()), Due::NOW).unwrap());
        let seen = Arc::clone(&reasons);
        let workers = Workers::on_queue(&queue, 2, log, move |message| match message.body() {
            b"fails" => {
                seen.lock().unwrap().push(message.reason().map(ToOwned::to_owned));
                Outcome::Retry(format!("try {}", message.attempt()).into())
            }
            b"buried" => Outcome::Bury(b"bad \x1b".into()),
            b"buries itself" => message.bury(b"").map(|()| Outcome::Done).unwrap(),
            _ => Outcome::Done,
        });
        eventually("three deaths", || counts(&queue) == [0, 0, 0, 3]);
        workers.unwrap().stop(EVENTUALLY).unwrap();
        assert_eq!(*reasons.lock().unwrap(), [None, Some(c"try 1".into()), Some(c"try 2".into())]);
        let deaths = Vec::from_iter(heard.try_iter().map(|event| if let Err(Error::Died(text)) = event { text } else { panic!("{event:?}") }));
        assert_eq!(deaths.len(), 3);
        for words in [r#"attempt 3, and holds the group "order\n1": "try 3""#, r#"attempt 1: "bad \u{1b}""#, r#"(key "buries itself")"#] {
            assert!(deaths.iter().any(|text| text.contains(words)), "{deaths:?}");
        }
    }

    fn a_callback_past_its_cap_loses_its_lease_and_the_log_hears_once(target) {
        let (queue, (log, heard)) = (open(target, ms(1500), 9, &[]), listening());
        queue.send(b"", Some(b"k"), Due::NOW).unwrap();
        let (release, stuck) = mpsc::channel::<()>();
        let (options, stuck) = (WorkersOptions { threads: 1, max_run: Some(ms(200)) }, Mutex::new(stuck));
        let workers = Workers::on_queue(&queue, options, log, move |_| {
            let _ = stuck.lock().unwrap().recv();
            Outcome::Done
        }).unwrap();
        assert_fails!(heard.recv_timeout(ms(30_000)).unwrap(), Overran, "(key \"k\")");
        let again = queue.receive(EVENTUALLY).unwrap();
        assert_eq!((again.attempt(), again.ack()), (2, Ok(())));
        drop(release);
        assert_eq!((workers.stop(EVENTUALLY), Vec::from_iter(heard.try_iter())), (Ok(()), vec![Err(Error::LeaseLost)]));
    }

    fn a_callback_that_always_hangs_stops_neither_the_others_nor_its_own_death(target) {
        for (threads, max_attempts, hangs) in [(1, 1, 1), (2, 3, 1), (4, 4, 2)] {
            let (queue, (log, heard)) = (open(target, ms(900), max_attempts, &[Duration::ZERO]), listening());
            let (gate, hung) = (Arc::new(RwLock::new(())), Arc::new(AtomicUsize::new(0)));
            let (closed, waited_for, count) = (gate.write().unwrap(), Arc::clone(&gate), Arc::clone(&hung));
            queue.send(b"hangs", None, Due::NOW).unwrap();
            let workers = Workers::on_queue(&queue, WorkersOptions { threads, max_run: Some(ms(100)) }, log, move |message| {
                if message.body() == b"hangs" {
                    count.fetch_add(1, Relaxed);
                    drop(waited_for.read());
                }
                Outcome::Bury(Vec::new())
            });
            let died = (0..9).map_while(|_| heard.recv_timeout(ms(30_000)).ok()).find(|event| matches!(event, Err(Error::Died(_))));
            drop(closed);
            workers.unwrap().stop(EVENTUALLY).unwrap();
            assert_fails!(died.unwrap(), Died, if threads == 1 { "lapsed" } else { "still running" });
            assert_eq!((hung.load(Relaxed), counts(&queue), heard.try_iter().filter(|event| matches!(event, Err(Error::Died(_)))).count()), (hangs, [0, 0, 0, 1], 0));
        }
    }

    fn a_callback_that_ends_its_delivery_and_then_hangs_takes_two_threads(target) {
        for repeats in [false, true] {
            let (queue, (log, heard)) = (open(target, HOUR, 4, &[Duration::ZERO]), listening());
            let (gate, hung) = (Arc::new(RwLock::new(())), Arc::new(AtomicUsize::new(0)));
            let (closed, waited_for, count) = (gate.write().unwrap(), Arc::clone(&gate), Arc::clone(&hung));
            queue.send(b"", repeats.then_some(b"k"), Due::NOW).unwrap();
            let workers = Workers::on_queue(&queue, WorkersOptions { threads: 4, max_run: Some(ms(1000)) }, log, move |message| {
                count.fetch_add(1, Relaxed);
                if repeats { message.repeat(Due::NOW) } else { message.fail(b"") }.unwrap();
                drop(waited_for.read());
                Outcome::Done
            });
            let events = Vec::from_iter((0..3).map_while(|_| heard.recv_timeout(ms(30_000)).ok()));
            let threads = hung.load(Relaxed);
            workers.as_ref().unwrap().close();
            drop(closed);
            workers.unwrap().stop(EVENTUALLY).unwrap();
            assert!(matches!(events[..], [Err(Error::Overran(_)), Err(Error::Overran(_)), Err(Error::Died(_))]), "{events:?}");
            assert_eq!(threads, 2);
        }
    }

    fn a_renewal_does_not_shorten_a_lease_that_the_callback_extended(target) {
        let (queue, (log, _heard)) = (open(target, ms(900), 9, &[]), listening());
        queue.send(b"", Some(b"k"), Due::NOW).unwrap();
        let (looking, (report, visible)) = (queue.clone(), mpsc::channel());
        let _workers = Workers::on_queue(&queue, 1, log, move |message| {
            let extend = || message.extend(HOUR).map(|()| thread::sleep(ms(700))).unwrap();
            // A renewal may have been on its way during the first.
            (0..2).for_each(|_| extend());
            report.send(looking.find_key(b"k").unwrap().visible_unix_ms()).unwrap();
            Outcome::Done
        }).unwrap();
        assert!(visible.recv_timeout(ms(30_000)).unwrap() > crate::support::unix_ms() + 600_000);
    }

    fn a_callback_past_its_cap_that_extends_its_own_lease_is_not_called_dead(target) {
        let (queue, (log, heard)) = (open(target, ms(2000), 1, &[]), listening());
        queue.send(b"", None, Due::NOW).unwrap();
        let (release, stuck) = mpsc::channel::<()>();
        let (options, stuck) = (WorkersOptions { threads: 1, max_run: Some(ms(100)) }, Mutex::new(stuck));
        let workers = Workers::on_queue(&queue, options, log, move |message| {
            let _ = stuck.lock().unwrap().recv();
            message.extend(HOUR).unwrap();
            thread::sleep(ms(2600));
            Outcome::Done
        }).unwrap();
        assert_fails!(heard.recv_timeout(ms(30_000)).unwrap(), Overran, "");
        drop(release);
        assert_eq!((workers.stop(EVENTUALLY), Vec::from_iter(heard.try_iter()), counts(&queue)), (Ok(()), vec![], [0; 4]));
    }

    fn a_feed_fails_by_the_schedule_and_defers(target) {
        let queue = open(target, HOUR, 9, &[3 * HOUR]);
        queue.send(b"", Some(b"k"), Due::NOW).unwrap();
        let feed = Feed::new(&queue, 1).unwrap();
        for (outcome, hours, attempts) in [(Outcome::Retry(b"refused".into()), 3, 1), (Outcome::Defer(5 * HOUR), 5, 1)] {
            let mut next = Err(Error::Empty);
            eventually("a delivery", || { next = feed.next(); next.is_ok() });
            assert_fails!(feed.end(next.as_ref().unwrap(), Outcome::Defer(Duration::MAX)), Invalid, "delay_ms");
            feed.end(&next.unwrap(), outcome).unwrap();
            eventually("its ending", || counts(&queue) == [0, 1, 0, 0]);
            let entry = queue.find_key(b"k").unwrap();
            assert_eq!((hours_left(target, &queue), entry.attempts(), entry.reason()), (hours, attempts, Some(c"refused")));
            queue.retry_now(&entry).unwrap();
        }
    }
}
