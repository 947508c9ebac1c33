//! Schedules, on the real clock. The times of a rule are checked beside its code.

use super::{counts, is_empty, send_alike, take, take_all};
use crate::support::{EVENTUALLY, HOUR, Target, eventually, in_threads, ms, unique_name, unix_ms};
use dueq::{Due, Error, Outgoing, Queue, RateLimit, SendOptions, Timeout};
use jiff::Timestamp;
use std::thread;

const EACH_SECOND: &str = "* * * * * *";

fn next_ms(queue: &Queue) -> i64 {
    queue.schedules().unwrap()[0].next_unix_ms
}

fn wait_until_due(queue: &Queue) -> i64 {
    let time = next_ms(queue);
    eventually("the time of the run", || unix_ms() > time);
    time
}

cases! {
    on dyn Target;

    fn each_time_gives_one_message_however_many_declare_and_receive(target) {
        let (name, end) = (unique_name(), unix_ms() + 3500);
        let mut times = in_threads(3, |_| {
            let (queue, mut times) = (target.open(&name), Vec::new());
            while unix_ms() < end || times.is_empty() && unix_ms() < end + 500 {
                queue.schedule(b"tick", EACH_SECOND, Some("UTC"), b"body").unwrap();
                let Ok(run) = queue.receive(Timeout::from_millis(300)) else { continue };
                let key = format!("dueq:tick@{}", Timestamp::from_millisecond(run.due_unix_ms()).unwrap());
                assert_eq!((run.body(), run.key().unwrap().to_str(), run.ack()), (&b"body"[..], Ok(&*key), Ok(())));
                assert!(run.due_unix_ms() % 1000 == 0 && run.due_unix_ms() <= unix_ms());
                times.push(run.due_unix_ms());
            }
            times
        }).concat();
        times.sort_unstable();
        assert!(!times.is_empty() && times.is_sorted_by(|a, b| a < b), "{times:?}");
    }

    fn a_run_that_fails_dies_or_is_purged_stops_no_later_one(target) {
        let queue = target.queue();
        queue.schedule(b"tick", EACH_SECOND, Some("UTC"), &[7; 20_000]).unwrap();
        let mut runs = Vec::new();
        for turn in 0..4 {
            let run = queue.receive(EVENTUALLY).unwrap();
            match turn {
                0 => run.bury(b"").unwrap(),
                1 => run.retry(HOUR).unwrap(),
                _ => assert_eq!(queue.begin_purge(&dueq::State::ALL).unwrap().run(drop), Ok(if turn == 2 { 3 } else { 1 })),
            }
            assert_eq!(run.body(), [7; 20_000]);
            runs.push(run.due_unix_ms());
        }
        assert!(runs.is_sorted_by(|a, b| a < b));
    }

    fn times_that_are_missed_or_paused_give_one_run(target) {
        let queue = target.queue();
        queue.schedule(b"tick", EACH_SECOND, Some("UTC"), b"").unwrap();
        queue.pause(None).unwrap();
        let first = wait_until_due(&queue);
        assert_eq!(queue.receive(Timeout::from_millis(1100)).err(), Some(Error::Empty));
        thread::sleep(ms(1000));
        queue.schedule(b"tick", EACH_SECOND, Some("UTC"), b"new").unwrap();
        assert_eq!((next_ms(&queue), counts(&queue), queue.resume()), (first, [0; 4], Ok(())));
        let run = take(&queue);
        assert_eq!((run.due_unix_ms(), run.body(), counts(&queue)), (first, &b"new"[..], [0, 0, 1, 0]));
        assert!(next_ms(&queue) > first + 2000);
    }

    fn runs_are_sent_while_the_limit_is_used_up(target) {
        let queue = target.queue();
        queue.limit(Some(RateLimit { count: 1, per: HOUR })).unwrap();
        send_alike(&queue, 1, Due::NOW);
        take(&queue).ack().unwrap();
        queue.schedule(b"tick", EACH_SECOND, Some("UTC"), b"").unwrap();
        thread::scope(|scope| {
            let receiver = scope.spawn(|| queue.receive(EVENTUALLY).err());
            eventually("two runs", || counts(&queue)[0] >= 2);
            queue.close();
            assert_eq!(receiver.join().unwrap(), Some(Error::Closed));
        });
    }

    fn changing_the_rule_keeps_a_run_that_is_due(target) {
        let queue = target.queue();
        queue.schedule(b"tick", EACH_SECOND, Some("UTC"), b"old").unwrap();
        let time = wait_until_due(&queue);
        queue.schedule(b"tick", "0 0 29 2 *", Some("UTC"), b"new").unwrap();
        let run = take(&queue);
        let next = Timestamp::from_millisecond(next_ms(&queue)).unwrap().strftime("%m-%d").to_string();
        assert_eq!((run.due_unix_ms(), run.body(), &*next), (time, &b"new"[..], "02-29"));
    }

    fn unscheduling_withdraws_the_runs_that_wait_and_nothing_else(target) {
        let queue = target.queue();
        queue.schedule(b"a", EACH_SECOND, Some("UTC"), b"run").unwrap();
        let delivered = queue.receive(EVENTUALLY).unwrap();
        // Behind a backlog, each time still gives its run.
        send_alike(&queue, 2, Due::At(5));
        for _ in 0..2 {
            wait_until_due(&queue);
            take(&queue).ack().unwrap();
        }
        assert_eq!(counts(&queue), [2, 0, 1, 0]);
        let keys = Vec::from_iter((0..300).map(|index| format!("dueq:a@{}", Timestamp::from_second(index).unwrap())));
        for keys in keys.chunks(200) {
            let older = keys.iter().map(|key| Outgoing { body: b"run", key: Some(key.as_bytes()), due: Due::NOW });
            queue.send_with(&Vec::from_iter(older), &SendOptions::default()).unwrap();
        }
        let others = ["dueq:a@1@1970-01-01T00:00:00Z", "dueq:a@1", "dueq:b@1970-01-01T00:00:00Z"];
        others.into_iter().for_each(|key| queue.send(key.as_bytes(), Some(key.as_bytes()), Due::NOW).unwrap());

        assert_eq!([(); 2].map(|()| queue.unschedule(b"a")), [Ok(()), Err(Error::NotFound)]);
        assert_eq!((take_all(&queue).0, delivered.ack(), queue.schedules()), (others.map(String::from).into(), Ok(()), Ok(vec![])));
        assert_eq!(queue.receive(Timeout::from_millis(1200)).err(), Some(Error::Empty));
    }

    fn a_schedule_is_listed_changed_and_kept_apart_by_name(target) {
        let name = unique_name();
        let queue = target.open(&name);
        for name in ["b", "B", "b ", "'; -- 订单"] {
            queue.schedule(name.as_bytes(), " 0 0  29 feb *\n", Some("asia/shanghai"), name.as_bytes()).unwrap();
        }
        let listed = queue.schedules().unwrap();
        assert_eq!(Vec::from_iter(listed.iter().map(|one| (&one.name[..], one.body_len))), ["'; -- 订单", "B", "b", "b "].map(|name| (name.as_bytes(), name.len())));
        let next = Timestamp::from_millisecond(listed[0].next_unix_ms).unwrap().strftime("%m-%d %T").to_string();
        assert_eq!([&listed[0].cron, &listed[0].time_zone, &next], ["0 0 29 FEB *", "Asia/Shanghai", "02-28 16:00:00"]);
        assert!(is_empty(&queue) && target.store().queues().unwrap().contains(&name.into()) && target.queue().schedules() == Ok(vec![]));

        for (cron, zone, words) in [("0 0 30 2 *", "UTC", "no time to come"), ("* * *", "UTC", "five fields"), ("* * * * *", "CST", "tzdata"), ("* * * * *", "Etc/Unknown", "tzdata")] {
            assert_fails!(queue.schedule(b"b", cron, Some(zone), b""), Invalid, words);
        }
        assert_eq!(queue.schedules().unwrap(), listed);
        queue.schedule(b"b", EACH_SECOND, Some("UTC"), b"changed").unwrap();
        assert_eq!(queue.receive(EVENTUALLY).unwrap().body(), b"changed");
    }
}
