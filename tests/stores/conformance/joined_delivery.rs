//! Groups, priorities and replacing in a caller's own transaction, on every store that has them.

use super::groups::send_all;
use super::joined::Caller;
use super::replacing::replace;
use super::{EVEN_RETRYING, in_group, is_empty, send_with, take, take_all};
use crate::support::{EVENTUALLY, HOUR, Target, in_threads, ms};
use dueq::{
    Due, Error, Outcome, Outgoing, Queue, QueueOptions, SendOptions, Stats, Workers, WorkersOptions,
};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

cases! {
    on dyn Target;

    fn a_callback_that_hangs_after_its_commit_is_not_called_dead(target) {
        let caller = Mutex::new(Caller::new(target));
        let name = caller.lock().unwrap().name.clone();
        let queue = Queue::open(&target.store(), name, &QueueOptions { lease: ms(2000), max_attempts: 1, ..QueueOptions::default() }).unwrap();
        queue.send(b"", None, Due::NOW).unwrap();
        let (tell, heard) = mpsc::channel();
        let options = WorkersOptions { threads: 1, max_run: Some(ms(100)) };
        let workers = Workers::on_queue(&queue, options, Arc::new(move |event| drop(tell.send(event))), move |message| {
            message.ack_in(&caller.lock().unwrap().store).unwrap();
            thread::sleep(ms(2600));
            Outcome::Done
        }).unwrap();
        assert_fails!(heard.recv_timeout(ms(30_000)).unwrap(), Overran, "");
        assert_eq!((workers.stop(EVENTUALLY), Vec::from_iter(heard.try_iter()), queue.stats()), (Ok(()), vec![], Ok(Stats::default())));
    }

    fn a_group_changes_with_the_commit_and_not_with_a_rollback(target) {
        let caller = Caller::new(target);
        send_all(&caller.outside, &["a1", "a2", "a3", "b1"]);
        let first = take(&caller.outside);
        take(&caller.outside).retry(HOUR).unwrap();
        for commit in [false, true] {
            caller.own.begin(true);
            send_all(&caller.queue, &["a4", "c1", "c2"]);
            send_with(&caller.queue, "urgent", Due::NOW, SendOptions { priority: 1, ..SendOptions::default() }).unwrap();
            assert_eq!(send_with(&caller.queue, "a3", Due::NOW, in_group("d")), Err(Error::Duplicate));
            assert_eq!([first.ack_in(&caller.store), caller.queue.cancel(b"a2"), replace(&caller.queue, "a3", b"new", Due::At(5))], [Ok(()), Ok(()), Ok(())]);
            assert_eq!([replace(&caller.queue, "b1", b"", Due::NOW), caller.queue.reschedule_with(b"b1", Due::At(6), EVEN_RETRYING)], [Err(Error::TooLate), Ok(())]);
            caller.own.end(true, commit);
            let expected: &[&str] = if commit { &["urgent", "new", "b1", "c1"] } else { &[] };
            assert_eq!((take_all(&caller.outside).0, caller.outside.stats().unwrap().behind), (Vec::from_iter(expected.iter().map(|body| body.to_string())), 2));
        }
        for refused in [caller.queue.pause(None), caller.queue.limit(None), caller.queue.schedule(b"name", "@daily", Some("UTC"), b""), caller.queue.unschedule(b"name")] {
            assert_fails!(refused, Unsupported, "pause, limit or schedule");
        }
    }

    fn without_a_transaction_each_call_on_a_group_is_whole(target) {
        let caller = Caller::new(target);
        let large = Outgoing { body: &[7; 20_000], key: Some(b"a0"), due: Due::NOW };
        assert_eq!(caller.queue.send_with(&[large, large], &in_group("a")), Ok(vec![Ok(()), Err(Error::Duplicate)]));
        send_all(&caller.queue, &["a1", "a2", "a3"]);
        for body in [&[1; 30_000][..], b"small", &[2; 9_000]] {
            replace(&caller.queue, "a2", body, Due::NOW).unwrap();
        }
        assert_eq!([caller.queue.cancel(b"a1"), caller.queue.cancel(b"a0")], [Ok(()), Ok(())]);
        for body in [&[2; 9_000][..], b"a3"] {
            let message = take(&caller.outside);
            assert_eq!((message.body(), is_empty(&caller.outside), message.ack_in(&caller.store)), (body, true, Ok(())));
        }
        assert_eq!(caller.outside.stats(), Ok(Stats::default()));
    }

    fn a_group_goes_in_the_order_of_the_commits(target) {
        let first = Caller::new(target);
        let second = Caller::on(target.connect().unwrap(), target, first.name.clone());
        first.own.begin(true);
        send_all(&first.queue, &["a1"]);
        let waiting = thread::spawn(move || send_all(&second.queue, &["a3"]));
        thread::sleep(ms(300));
        send_all(&first.queue, &["a2"]);
        assert!(!waiting.is_finished());
        first.own.end(true, true);
        waiting.join().unwrap();
        for key in [c"a1", c"a2", c"a3"] {
            let message = take(&first.outside);
            assert_eq!((message.key(), message.ack()), (Some(key), Ok(())));
        }
    }

    /// Half of each kind work in a transaction, and half outside one.
    fn callers_who_send_and_acknowledge_in_one_group_strand_nothing(target) {
        const EACH: u8 = 20;
        let (name, seen) = (Caller::new(target).name, Mutex::new(Vec::new()));
        in_threads(6, |index| {
            let caller = Caller::on(target.connect().unwrap(), target, name.clone());
            let run = |call: &dyn Fn() -> dueq::Result<()>| {
                (index % 2 == 0).then(|| caller.own.begin(true));
                call().unwrap();
                (index % 2 == 0).then(|| caller.own.end(true, true));
            };
            for turn in (0..EACH).filter(|_| index < 4) {
                run(&|| caller.queue.send_with(&[Outgoing { body: &[index as u8, turn], key: None, due: Due::NOW }], &in_group("a")).map(drop));
                thread::sleep(ms(fastrand::u64(..20)));
            }
            for _ in (0..2 * EACH).filter(|_| index >= 4) {
                let message = caller.outside.receive(EVENTUALLY).unwrap();
                seen.lock().unwrap().push(message.body().to_vec());
                run(&|| message.ack_in(&caller.store));
            }
        });
        let seen = seen.into_inner().unwrap();
        for sender in 0..4 {
            assert_eq!(Vec::from_iter(seen.iter().filter(|body| body[0] == sender).map(|body| body[1])), Vec::from_iter(0..EACH));
        }
    }

    fn declaring_a_schedule_again_mends_what_a_wrong_clock_did_to_it(target) {
        let caller = Caller::new(target);
        let declare = || caller.outside.schedule(b"nightly", "0 2 * * *", Some("UTC"), b"").and_then(|()| caller.outside.schedules()).unwrap()[0].next_unix_ms;
        for (days_ahead, days_kept) in [(1, 1), (364, 0)] {
            let right = declare() - i64::from(days_ahead > 1) * 86_400_000;
            caller.own.run(&format!("UPDATE dueq_schedule SET next_ms = {} WHERE cron = {}", right + days_ahead * 86_400_000, caller.own.pick("'0 2 * * *'", "CAST('0 2 * * *' AS VARBINARY(255))", "'0 2 * * *'")));
            assert_eq!(declare(), right + days_kept * 86_400_000);
        }
    }

    fn a_group_goes_on_after_its_messages_are_deleted_by_hand(target) {
        let caller = Caller::new(target);
        for sender in [&caller.outside, &caller.queue] {
            let delete = |keys: &[&str]| for key in keys {
                caller.own.run(&format!("DELETE FROM dueq_message WHERE id = {}", caller.outside.find_key(key.as_bytes()).unwrap().id()));
            };
            send_all(&caller.outside, &["a1", "a2", "a3", "b1", "b2"]);
            delete(&["a1", "a2", "b1", "b2"]);
            send_all(sender, &["a4", "b3"]);
            let (keys, messages) = take_all(&caller.outside);
            assert_eq!((keys.join(" "), messages[0].ack(), messages[1].ack()), ("a3 b3".into(), Ok(()), Ok(())));
            assert_eq!((take(&caller.outside).ack(), caller.outside.stats()), (Ok(()), Ok(Stats::default())));
        }
    }
}
