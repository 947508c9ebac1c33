//! Ordered groups.

use super::{in_group, is_empty, send_with, take, take_all};
use crate::support::{EVENTUALLY, HOUR, Target, in_threads, ms, unique_name};
use dueq::{Due, Error, MAX_BATCH, Message, Outgoing, Queue, SendOptions, State, Stats};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

/// Each key goes to the group that its first letter names.
pub fn send_all(queue: &Queue, keys: &[&str]) {
    keys.iter().for_each(|key| send_with(queue, key, Due::NOW, in_group(&key[..1])).unwrap());
}

cases! {
    on dyn Target;

    fn a_group_goes_one_at_a_time_in_the_order_of_its_sends(target) {
        let queue = target.queue();
        // Neither an earlier time nor a higher priority lets one overtake.
        for (key, time, priority) in [("a1", 9, -1), ("a2", 5, 0), ("a3", 1, 3)] {
            send_with(&queue, key, Due::At(time), SendOptions { priority, ..in_group("a") }).unwrap();
        }
        send_all(&queue, &["b1", "b2"]);
        let mut rounds = Vec::new();
        while let (keys, messages) = take_all(&queue) && !keys.is_empty() {
            assert!(messages.iter().all(|message| message.group().unwrap().to_bytes() == &message.body()[..1]));
            assert!(is_empty(&queue));
            assert!(Message::ack_many(&Vec::from_iter(&messages)).unwrap().iter().all(Result::is_ok));
            rounds.push(keys.join(" "));
        }
        assert_eq!(rounds, ["b1 a1", "a2 b2", "a3"]);
        send_all(&queue, &["a4"]);
        assert_eq!(take_all(&queue).0, ["a4"]);
    }

    fn a_delayed_retrying_or_dead_message_holds_its_group_and_no_other(target) {
        let queue = target.queue();
        send_with(&queue, "a1", Due::In(HOUR), in_group("a")).unwrap();
        send_all(&queue, &["a2", "b1", "b2", "c1", "c2", "c3"]);
        take(&queue).retry(HOUR).unwrap();
        take(&queue).bury(b"").unwrap();
        send_all(&queue, &["d1"]);
        assert_eq!(take_all(&queue).0, ["d1"]);
        assert_eq!(State::ALL.map(|state| queue.stats().unwrap().count(state)), [0, 2, 1, 1, 4]);

        let id = |key: &str| queue.find_key(key.as_bytes()).unwrap().id();
        let behind = queue.list(State::Behind, None, 9).unwrap();
        let heads = Vec::from_iter(behind.iter().map(|entry| (entry.state(), entry.id(), entry.behind_id(), entry.group())));
        let expected = [("a2", "a1", c"a"), ("b2", "b1", c"b"), ("c2", "c1", c"c"), ("c3", "c1", c"c")];
        assert_eq!(heads, expected.map(|(key, head, group)| (State::Behind, id(key), Some(id(head)), Some(group))));
        assert_eq!([b"c1", b"c3"].map(|key| queue.find_key(key).unwrap().behind_id()), [None, Some(id("c1"))]);
        assert_eq!((queue.redrive_all(drop), take_all(&queue).0), (Ok(1), vec!["c1".into()]));
    }

    fn every_way_of_removing_the_first_lets_the_next_go(target) {
        let ways: [fn(&Queue) -> dueq::Result<()>; 6] = [
            |queue| take(queue).ack(),
            |queue| queue.cancel(b"a1"),
            |queue| take(queue).bury(b"").and(queue.delete(b"a1")),
            |queue| queue.purge(&queue.find_key(b"a1")?),
            |queue| queue.purge_all(State::Ready, drop).map(|count| assert_eq!(count, 1)),
            |queue| take(queue).repeat(Due::NOW),
        ];
        for (way, remove) in ways.into_iter().enumerate() {
            for size in [2, 20_000] {
                let queue = target.queue();
                let first = Outgoing { body: &vec![7; size], key: Some(b"a1"), due: Due::NOW };
                queue.send_with(&[first], &in_group("a")).unwrap();
                send_all(&queue, &["a2", "a3"]);
                remove(&queue).unwrap();
                for key in [c"a2", c"a3", c"a1"].into_iter().take(if way == 5 { 3 } else { 2 }) {
                    let (_, messages) = take_all(&queue);
                    assert_eq!((messages.len(), messages[0].key(), messages[0].ack()), (1, Some(key), Ok(())), "way {way}");
                }
                assert_eq!(queue.stats(), Ok(Stats::default()));
            }
        }
    }

    fn a_message_that_is_behind_can_be_cancelled_or_moved_and_keeps_its_place(target) {
        let queue = target.queue();
        send_all(&queue, &["a1", "a2", "a3", "a4", "a5"]);
        assert_eq!([queue.cancel(b"a2"), queue.delete(b"a5"), queue.reschedule(b"a3", Due::In(HOUR))], [Ok(()), Ok(()), Ok(())]);
        assert_eq!(send_with(&queue, "a4", Due::NOW, in_group("b")), Err(Error::Duplicate));
        send_all(&queue, &["a6", "b1"]);
        let (keys, messages) = take_all(&queue);
        assert_eq!((keys.join(" "), messages[0].ack()), ("a1 b1".into(), Ok(())));
        assert_eq!((is_empty(&queue), queue.find_key(b"a3").unwrap().state()), (true, State::Delayed));
        queue.cancel(b"a3").unwrap();
        take(&queue).ack().unwrap();
        assert_eq!(take_all(&queue).0, ["a6"]);
    }

    fn a_batch_joins_its_group_in_order_and_a_purge_of_all_leaves_none(target) {
        let queue = target.queue();
        let bodies = Vec::from_iter((0..MAX_BATCH).map(|index| [index as u8]));
        let messages = Vec::from_iter(bodies.iter().map(|body| Outgoing { body, key: None, due: Due::In(HOUR * u32::from(body[0] > 99)) }));
        (0..2).for_each(|_| drop(queue.send_with(&messages, &in_group("a")).unwrap()));
        for index in 0..5 {
            let message = take(&queue);
            assert_eq!((message.body(), message.ack()), (&[index][..], Ok(())));
        }
        assert_eq!(queue.begin_purge(&State::ALL).unwrap().run(drop), Ok(507));
        send_all(&queue, &["a1"]);
        assert_eq!((take_all(&queue).0, queue.stats().unwrap().behind), (vec!["a1".into()], 0));
    }

    fn groups_differ_by_every_byte_and_by_queue(target) {
        let (queue, other, long) = (target.queue(), target.queue(), "g".repeat(254));
        let groups = ["g", "G", "g ", "g\u{1}", "gg", "'; --", "订单", &(long.clone() + "a"), &(long + "b")];
        for (index, group) in groups.into_iter().enumerate() {
            (0..2).for_each(|turn| send_with(&queue, &format!("{index}-{turn}"), Due::NOW, in_group(group)).unwrap());
        }
        send_all(&other, &["g1"]);
        let delivered = take_all(&queue).1;
        assert_eq!(Vec::from_iter(delivered.iter().map(|message| message.group().unwrap().to_str().unwrap())), groups);
        assert_eq!(take_all(&other).0, ["g1"]);
    }

    fn a_waiting_receiver_gets_the_next_when_another_process_acknowledges(target) {
        let name = unique_name();
        let (first, second) = (target.open(&name), target.open(&name));
        send_all(&first, &["a1", "a2"]);
        let held = take(&first);
        let waiting = thread::spawn(move || second.receive(EVENTUALLY).unwrap());
        thread::sleep(ms(200));
        assert_eq!((waiting.is_finished(), held.ack()), (false, Ok(())));
        assert_eq!(waiting.join().unwrap().body(), b"a2");
    }

    /// The groups stay short, so that sends keep meeting the acks that empty them.
    fn sends_that_race_with_acks_strand_nothing(target) {
        const EACH: u8 = 40;
        let (name, seen) = (unique_name(), Mutex::new(Vec::new()));
        in_threads(6, |index| {
            let queue = target.open(&name);
            for turn in (0..EACH).filter(|_| index < 4) {
                let message = Outgoing { body: &[index as u8, turn], key: None, due: Due::NOW };
                queue.send_with(&[message], &in_group(["a", "b"][index % 2])).unwrap();
                thread::sleep(Duration::from_micros(fastrand::u64(..6000)));
            }
            for _ in (0..2 * EACH).filter(|_| index >= 4) {
                let message = queue.receive(EVENTUALLY).unwrap();
                seen.lock().unwrap().push(message.body().to_vec());
                message.ack().unwrap();
            }
        });
        let seen = seen.into_inner().unwrap();
        for sender in 0..4 {
            let turns = seen.iter().filter(|body| body[0] == sender).map(|body| body[1]);
            assert_eq!(Vec::from_iter(turns), Vec::from_iter(0..EACH));
        }
    }
}
