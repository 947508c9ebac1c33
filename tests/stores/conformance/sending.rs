//! Bodies, keys, due times and batches.

use super::{counts, is_empty, take};
use crate::conformance::ONLY_LATER;
use crate::support::{EVENTUALLY, HOUR, Target, ms, unique_name, unix_ms};
use dueq::{Due, Error, MAX_BATCH, MAX_BODY, Message, Outgoing, Queue, QueueOptions, Timeout};
use std::time::Instant;

cases! {
    on dyn Target;

    fn bodies_come_back_whole(target) {
        let (queue, mut random) = (target.queue(), fastrand::Rng::with_seed(1));
        for size in [0, 1, 255, 7999, 8000, 8001, 65_535, 65_536, MAX_BODY] {
            let mut body = vec![0; size];
            random.fill(&mut body[..size / 2]);
            queue.send(&body, None, Due::NOW).unwrap();
            let message = take(&queue);
            assert!(message.body() == body, "{size} bytes");
            assert_eq!((message.key(), message.attempt()), (None, 1));
            message.ack().unwrap();
        }
    }

    fn keys_compare_byte_for_byte(target) {
        let queue = target.queue();
        let keys: [&[u8]; 11] = [
            b"a", b"A", b"a ", b" a", "á".as_bytes(), b"\xff\xfe", b"1", b"01", b"'); DROP TABLE x; --\\",
            b"\"]}{%s\n", &[b'k'; 255],
        ];
        for key in keys {
            queue.send(key, Some(key), Due::NOW).unwrap();
        }
        for key in keys {
            assert_eq!(queue.send(b"again", Some(key), Due::NOW), Err(Error::Duplicate));
            let message = take(&queue);
            assert_eq!((message.key().unwrap().to_bytes(), message.body()), (key, key));
        }
    }

    fn names_compare_byte_for_byte(target) {
        let (store, stem) = (target.store(), unique_name());
        let endings: [&[u8]; 10] =
            [b"a", b"A", b"a ", b"{a}", b"}", b"{}", b"%7D", b"\xff'\"", b"a}:keys", &[b'n'; 107]];
        let names = endings.map(|ending| [stem.as_bytes(), ending].concat());
        let open = |name| Queue::open(&store, name, &QueueOptions::default()).unwrap();
        names.iter().for_each(|name| open(name).send(name, Some(b"same"), Due::NOW).unwrap());
        for name in &names {
            let message = take(&open(name));
            assert_eq!(message.body(), name);
            message.ack().unwrap();
        }
        let listed = store.queues().unwrap();
        assert!(names.iter().all(|name| listed.contains(name)));
    }

    fn input_past_a_limit_is_refused(target) {
        let (queue, huge) = (target.queue(), vec![0; MAX_BODY + 1]);
        assert_fails!(queue.send(&huge, None, Due::NOW), TooLarge, "body_len");
        assert_fails!(queue.send(b"", Some(&[b'k'; 256]), Due::NOW), TooLarge, "key");
        assert_fails!(queue.send(b"", Some(b""), Due::NOW), Invalid, "key");
        assert_fails!(queue.send(b"", None, Due::At(253_402_300_800_000)), Invalid, "9999");
        let half = Outgoing { body: &huge[MAX_BODY / 2..], key: None, due: Due::NOW };
        assert_fails!(queue.send_many(&[half; 2]), TooLarge, "body_len");
        assert_fails!(queue.send_many(&[half; MAX_BATCH + 1]), TooLarge, "count");
        assert_eq!(counts(&queue), [0; 4]);
    }

    fn order_is_by_due_time_and_then_by_id(target) {
        let (queue, now) = (target.queue(), unix_ms());
        for (body, ago) in [(b"a", 30), (b"d", 10), (b"b", 20), (b"c", 20)] {
            queue.send(body, None, Due::At(now - ago * 60_000)).unwrap();
        }
        queue.send(b"e", None, Due::NOW).unwrap();
        assert_eq!(take(&queue).due_unix_ms(), now - 30 * 60_000);
        let rest = queue.receive_many(10, Timeout::ZERO).unwrap();
        assert_eq!(rest.iter().flat_map(Message::body).copied().collect::<Vec<_>>(), b"bcde");
    }

    fn nothing_comes_early(target) {
        let queue = target.queue();
        for delay in [1, 1, 1, 2, 3, 5, 8, 13, 120].map(ms) {
            let sent = Instant::now();
            queue.send(b"", None, Due::In(delay)).unwrap();
            queue.receive(EVENTUALLY).unwrap().ack().unwrap();
            assert!(sent.elapsed() >= delay);
        }
    }

    fn distant_due_times_are_exact(target) {
        let queue = target.queue();
        for time in [unix_ms() + (1 << 31), unix_ms() + (1 << 32) + 1, 3_000_000_000_000, 253_402_300_799_999] {
            queue.send(b"", Some(b"at"), Due::At(time)).unwrap();
            assert_eq!(queue.find_key(b"at").unwrap().due_unix_ms(), time);
            assert!(is_empty(&queue));
            queue.cancel(b"at").unwrap();
        }
        queue.send(b"", Some(b"in"), Due::In(ms(1 << 32))).unwrap();
        let from_now = queue.find_key(b"in").unwrap().due_unix_ms() - unix_ms();
        assert!(from_now.abs_diff(1 << 32) < 60_000);
    }

    fn ids_are_never_reused(target) {
        let (name, mut ids) = (unique_name(), Vec::new());
        for _ in 0..3 {
            let queue = target.open(&name);
            queue.send(b"", Some(b"key"), Due::NOW).unwrap();
            let message = take(&queue);
            ids.push(message.id());
            message.ack().unwrap();
        }
        assert!(ids.is_sorted_by(|a, b| a < b));
    }

    fn cancel_says_what_became_of_the_message(target) {
        let queue = target.queue();
        assert_eq!(queue.cancel(b"key"), Err(Error::NotFound));
        queue.send(b"", Some(b"key"), Due::In(HOUR)).unwrap();
        assert_eq!(target.queue().cancel(b"key"), Err(Error::NotFound));
        assert_eq!([queue.cancel(b"key"), queue.cancel(b"key")], [Ok(()), Err(Error::NotFound)]);
        queue.send(b"", Some(b"key"), Due::NOW).unwrap();
        take(&queue).release().unwrap();
        assert_eq!(queue.cancel(b"key"), Err(Error::TooLate));
        assert_eq!(queue.reschedule(b"key", Due::In(HOUR)), Err(Error::TooLate));
        take(&queue).ack().unwrap();
        assert_eq!(queue.cancel(b"key"), Err(Error::NotFound));
    }

    fn postponing_never_moves_a_message_earlier(target) {
        let (queue, later) = (target.queue(), unix_ms() + 3_600_000);
        queue.send(b"", Some(b"key"), Due::NOW).unwrap();
        queue.reschedule_with(b"key", Due::At(later), ONLY_LATER).unwrap();
        queue.reschedule_with(b"key", Due::NOW, ONLY_LATER).unwrap();
        queue.reschedule(b"key", Due::At(later)).unwrap();
        assert_eq!(queue.find_key(b"key").unwrap().due_unix_ms(), later);
        assert!(is_empty(&queue));
        queue.reschedule(b"key", Due::NOW).unwrap();
        assert!(take(&queue).due_unix_ms() < later);
    }

    fn a_batch_keeps_its_order_and_answers_each_message(target) {
        let queue = target.queue();
        queue.send(b"", Some(b"7"), Due::In(HOUR)).unwrap();
        let texts: Vec<_> = (0..MAX_BATCH).map(|index| (index % 250).to_string()).collect();
        let batch = texts.iter().map(String::as_bytes).map(|text| Outgoing { body: text, key: Some(text), due: Due::NOW });
        let is_new = |index: &usize| *index != 7 && *index < 250;
        let expected: Vec<_> = (0..MAX_BATCH).map(|index| is_new(&index).then_some(()).ok_or(Error::Duplicate)).collect();
        assert_eq!(queue.send_many(&batch.collect::<Vec<_>>()), Ok(expected));

        let messages = queue.receive_many(MAX_BATCH, Timeout::ZERO).unwrap();
        assert!(messages.iter().map(Message::body).eq((0..250).filter(is_new).map(|index| texts[index].as_bytes())));
        messages[1].ack().unwrap();
        let acks = Message::ack_many(&messages.iter().chain(&messages[..1]).collect::<Vec<_>>()).unwrap();
        assert_eq!((0..acks.len()).filter(|&index| acks[index].is_err()).collect::<Vec<_>>(), [1, 249]);
        assert_eq!(counts(&queue), [0, 1, 0, 0]);
    }

    fn a_batch_of_large_bodies_stops_early(target) {
        let (queue, body) = (target.queue(), vec![1; MAX_BODY / 2]);
        (0..3).for_each(|_| queue.send(&body, None, Due::NOW).unwrap());
        assert_eq!(queue.receive_many(10, Timeout::ZERO).unwrap().len(), 2);
        assert_eq!(counts(&queue), [1, 0, 2, 0]);
        dueq::State::ALL.into_iter().for_each(|state| drop(queue.purge_all(state, drop)));
    }
}
