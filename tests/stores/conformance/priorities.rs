//! Priorities.

use super::{counts, send_with, take, take_all};
use crate::support::{EVENTUALLY, HOUR, Target, ms, unix_ms};
use dueq::{Due, Queue, SendOptions, State};
use std::time::Duration;

fn send(queue: &Queue, key: &str, priority: i32, due: Due) {
    send_with(queue, key, due, SendOptions { priority, ..SendOptions::default() }).unwrap();
}

cases! {
    on dyn Target;

    fn the_higher_priority_goes_first_and_time_orders_each(target) {
        for one_by_one in [true, false] {
            let queue = target.queue();
            for (key, priority, time) in [("g", -3, 1), ("d", 0, 7), ("c", 0, 6), ("b", 3, 9), ("a", 3, 8), ("f", -1, 2), ("e", 0, 7)] {
                send(&queue, key, priority, Due::At(time));
            }
            (-3..=3).for_each(|priority| send(&queue, &format!("later{priority}"), priority, Due::In(HOUR)));
            let messages = if one_by_one { (0..7).map(|_| take(&queue)).collect() } else { take_all(&queue).1 };
            let got = Vec::from_iter(messages.iter().map(|message| (message.body()[0] as char, message.priority())));
            assert_eq!(got, [('a', 3), ('b', 3), ('c', 0), ('d', 0), ('e', 0), ('f', -1), ('g', -3)]);
            assert_eq!((take_all(&queue).0.len(), counts(&queue)), (0, [0, 7, 7, 0]));
        }
    }

    fn a_priority_lasts_through_every_way_of_coming_back(target) {
        let queue = target.queue();
        send(&queue, "plain", 0, Due::At(1));
        send(&queue, "urgent", 2, Due::NOW);
        let ways: [fn(&dueq::Message) -> dueq::Result<()>; 5] = [
            |message| message.retry(Duration::ZERO),
            |message| message.release(),
            |message| message.extend(Duration::ZERO),
            |message| message.repeat(Due::NOW),
            |message| message.bury(b""),
        ];
        for come_back in ways {
            let message = take(&queue);
            assert_eq!((message.body(), message.priority()), (&b"urgent"[..], 2));
            come_back(&message).unwrap();
        }
        assert_eq!((queue.find_key(b"urgent").unwrap().priority(), queue.redrive_all(drop)), (2, Ok(1)));
        assert_eq!(take_all(&queue).0, ["urgent", "plain"]);
    }

    fn a_waiting_receiver_wakes_for_the_earliest_of_any_priority(target) {
        let queue = target.queue();
        [3, 0].into_iter().for_each(|priority| send(&queue, &format!("later{priority}"), priority, Due::In(HOUR)));
        send(&queue, "low", -2, Due::In(ms(300)));
        let message = queue.receive(EVENTUALLY).unwrap();
        assert!(message.body() == b"low" && message.due_unix_ms() <= unix_ms());
    }

    fn lists_and_purges_go_by_time_across_priorities(target) {
        let queue = target.queue();
        (0..21).for_each(|index| send(&queue, &index.to_string(), index * 3 % 7 - 3, Due::At(i64::from(index / 2) + 1)));
        let (mut after, mut listed) = (None, Vec::new());
        while let page @ [.., last] = &queue.list(State::Ready, after, 4).unwrap()[..] {
            after = Some((last.visible_unix_ms(), last.id()));
            listed.extend(page.iter().map(|entry| (entry.key().unwrap().to_str().unwrap().parse().unwrap(), entry.priority())));
        }
        assert_eq!(listed, Vec::from_iter((0..21).map(|index| (index, index * 3 % 7 - 3))));
        assert!(queue.stats().unwrap().oldest_ready_age_ms > unix_ms() - 60_000);
        assert_eq!((queue.purge_all(State::Ready, drop), counts(&queue)), (Ok(21), [0; 4]));
    }

    fn bad_options_are_refused(target) {
        let (queue, plain) = (target.queue(), SendOptions::default());
        for priority in [4, -4, i32::MIN] {
            assert_fails!(send_with(&queue, "k", Due::NOW, SendOptions { priority, ..plain }), Invalid, "priority");
        }
        assert_fails!(send_with(&queue, "k", Due::NOW, SendOptions { group: Some(b""), ..plain }), Invalid, "group");
        assert_fails!(send_with(&queue, "k", Due::NOW, SendOptions { group: Some(&[b'g'; 256]), ..plain }), TooLarge, "group");
        assert_eq!(counts(&queue), [0; 4]);
    }
}
