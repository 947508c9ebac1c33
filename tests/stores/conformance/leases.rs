//! Deliveries: how they last, lapse and end.

use super::{counts, is_empty, take};
use crate::support::{EVENTUALLY, HOUR, Target, ms, unix_ms};
use dueq::{Due, Error, Message, QueueOptions, Timeout};
use std::thread;
use std::time::{Duration, Instant};

fn assert_stale(message: &Message) {
    let calls = [
        message.ack(),
        message.retry(Duration::ZERO),
        message.release(),
        message.repeat(Due::NOW),
        message.bury(b"stale"),
        message.extend(Duration::ZERO),
    ];
    assert_eq!(calls, [const { Err(Error::LeaseLost) }; 6]);
}

cases! {
    on dyn Target;

    fn a_lapsed_lease_is_delivered_again_and_the_old_delivery_changes_nothing(target) {
        let queue = target.queue_with(ms(100), 20);
        queue.send(b"", Some(b"key"), Due::NOW).unwrap();
        let start = Instant::now();
        let first = take(&queue);
        let second = queue.receive(EVENTUALLY).unwrap();
        assert!(start.elapsed() >= ms(100));
        assert_eq!((second.id(), second.attempt(), second.due_unix_ms()), (first.id(), 2, first.due_unix_ms()));
        second.extend(HOUR).unwrap();
        assert_stale(&first);
        assert_eq!(counts(&queue), [0, 0, 1, 0]);
        second.ack().unwrap();
    }

    fn a_delivery_outlives_its_lease_until_another_receive(target) {
        for max_attempts in [1, 20] {
            let queue = target.queue_with(ms(1), max_attempts);
            queue.send(b"", None, Due::NOW).unwrap();
            let message = take(&queue);
            thread::sleep(ms(20));
            assert_eq!(counts(&queue), if max_attempts == 1 { [0, 0, 0, 1] } else { [1, 0, 0, 0] });
            message.ack().unwrap();
            assert_eq!(counts(&queue), [0; 4]);
        }
    }

    fn every_way_of_ending_makes_the_delivery_stale(target) {
        let endings: [fn(&Message) -> dueq::Result<()>; 5] = [
            Message::ack,
            Message::release,
            |message| message.retry(HOUR),
            |message| message.repeat(Due::NOW),
            |message| message.bury(b""),
        ];
        for end in endings {
            let queue = target.queue();
            queue.send(b"", None, Due::NOW).unwrap();
            let message = take(&queue);
            end(&message).unwrap();
            assert_stale(&message);
        }
    }

    fn retry_waits_and_release_is_not_counted(target) {
        let queue = target.queue_with(HOUR, 2);
        queue.send(b"", None, Due::NOW).unwrap();
        let start = Instant::now();
        take(&queue).retry(ms(80)).unwrap();
        let last = queue.receive(EVENTUALLY).unwrap();
        assert!(start.elapsed() >= ms(80));
        last.release().unwrap();
        assert_eq!((last.attempt(), take(&queue).attempt()), (2, 2));
    }

    fn the_last_failure_makes_it_dead_with_its_key(target) {
        let queue = target.queue_with(HOUR, 3);
        queue.send(b"", Some(b"key"), Due::NOW).unwrap();
        (0..2).for_each(|_| take(&queue).retry(Duration::ZERO).unwrap());
        take(&queue).retry(HOUR).unwrap();
        assert!(is_empty(&queue));
        assert_eq!(counts(&queue), [0, 0, 0, 1]);
        assert_eq!(queue.send(b"", Some(b"key"), Due::NOW), Err(Error::Duplicate));
        assert_eq!(queue.cancel(b"key"), Err(Error::TooLate));
        assert_eq!([queue.delete(b"key"), queue.delete(b"key")], [Ok(()), Err(Error::NotFound)]);
    }

    fn unlimited_attempts_never_run_out(target) {
        let queue = target.queue_with(HOUR, QueueOptions::UNLIMITED);
        queue.send(b"", None, Due::NOW).unwrap();
        (0..25).for_each(|_| take(&queue).retry(Duration::ZERO).unwrap());
        assert_eq!(take(&queue).attempt(), 26);
    }

    fn repeating_makes_a_message_new(target) {
        let (queue, due) = (target.queue_with(HOUR, 1), unix_ms() - 60_000);
        queue.send(b"body", Some(b"key"), Due::NOW).unwrap();
        let first = take(&queue);
        first.repeat(Due::At(due)).unwrap();
        let second = take(&queue);
        assert!(second.id() > first.id());
        assert_eq!((second.body(), second.key()), (first.body(), first.key()));
        assert_eq!((second.attempt(), second.due_unix_ms()), (1, due));
        second.repeat(Due::In(HOUR)).unwrap();
        assert_eq!(queue.cancel(b"key"), Ok(()));
    }

    fn a_delivery_outlives_close_and_its_handles(target) {
        let queue = target.queue();
        queue.send(b"", None, Due::NOW).unwrap();
        let message = take(&queue);
        queue.close();
        assert_eq!(queue.receive(Timeout::ZERO).err(), Some(Error::Closed));
        assert_eq!(queue.send(b"", None, Due::NOW), Err(Error::Closed));
        drop(queue);
        message.ack().unwrap();
    }
}
