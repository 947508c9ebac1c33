//! Sends that replace a stored message.

use super::{counts, in_group, send_with, take};
use crate::support::{HOUR, Target, in_threads, unique_name};
use dueq::{Due, Error, Outgoing, Queue, Result, SendOptions, State, Timeout};

pub const REPLACE: SendOptions = SendOptions { group: None, priority: 0, replace: true };

pub fn replace(queue: &Queue, key: &str, body: &[u8], due: Due) -> Result<()> {
    queue.send_with(&[Outgoing { body, key: Some(key.as_bytes()), due }], &REPLACE)?.swap_remove(0)
}

cases! {
    on dyn Target;

    fn a_message_gets_the_new_body_and_time_until_it_is_leased(target) {
        let queue = target.queue();
        replace(&queue, "k", b"first", Due::In(HOUR)).unwrap();
        let id = queue.find_key(b"k").unwrap().id();
        for (time, size) in [(1, 0), (2, 20_000), (3, 30_000), (4, 5), (4, 5), (5, 9_000)] {
            let body = vec![time as u8; size];
            replace(&queue, "k", &body, Due::At(time)).unwrap();
            let entry = queue.find_key(b"k").unwrap();
            assert_eq!((entry.id(), entry.due_unix_ms(), entry.body(), counts(&queue)), (id, time, Some(&body[..]), [1, 0, 0, 0]));
        }
        let message = take(&queue);
        assert_eq!((message.body(), replace(&queue, "k", b"late", Due::NOW)), (&[5; 9_000][..], Err(Error::TooLate)));
        message.release().unwrap();
        assert_eq!((replace(&queue, "k", b"late", Due::NOW), take(&queue).body().len()), (Err(Error::TooLate), 9_000));
        assert_fails!(queue.send_with(&[Outgoing { body: b"", key: None, due: Due::NOW }], &REPLACE), Invalid, "needs a key");
    }

    fn it_keeps_its_group_its_place_and_its_priority(target) {
        let queue = target.queue();
        ["a1", "a2", "a3"].into_iter().for_each(|key| send_with(&queue, key, Due::NOW, SendOptions { priority: 2, ..in_group("a") }).unwrap());
        send_with(&queue, "a2", Due::At(5), SendOptions { replace: true, ..in_group("b") }).unwrap();
        let entry = queue.find_key(b"a2").unwrap();
        assert_eq!((entry.state(), entry.group(), entry.priority(), entry.due_unix_ms()), (State::Behind, Some(c"a"), 2, 5));
        assert_eq!((take(&queue).ack(), take(&queue).key()), (Ok(()), Some(c"a2")));
    }

    fn the_last_of_a_batch_wins_and_each_has_its_status(target) {
        let queue = target.queue();
        queue.send(b"old", Some(b"leased"), Due::NOW).unwrap();
        take(&queue);
        let batch = [("k", "1"), ("leased", "2"), ("k", "3")].map(|(key, body)| Outgoing { body: body.as_bytes(), key: Some(key.as_bytes()), due: Due::NOW });
        assert_eq!(queue.send_with(&batch, &REPLACE), Ok(vec![Ok(()), Err(Error::TooLate), Ok(())]));
        assert_eq!((take(&queue).body(), counts(&queue)), (&b"3"[..], [0, 0, 2, 0]));
        assert_eq!(queue.send_with(&batch.map(|message| Outgoing { key: Some(b"twice"), ..message }), &in_group("a")), Ok(vec![Ok(()), Err(Error::Duplicate), Err(Error::Duplicate)]));
    }

    fn against_a_receive_it_has_one_winner(target) {
        let name = unique_name();
        let queues = [target.open(&name), target.open(&name)];
        for _ in 0..25 {
            queues[0].send(b"old", Some(b"k"), Due::At(5)).unwrap();
            let is_new = in_threads(2, |index| match index {
                0 => replace(&queues[0], "k", b"new", Due::At(5)).is_ok(),
                _ => queues[1].receive(Timeout::from_millis(30_000)).unwrap().body() == b"new",
            });
            assert_eq!((is_new[0], queues[0].delete(b"k")), (is_new[1], Ok(())));
        }
    }
}
