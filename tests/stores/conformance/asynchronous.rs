//! Asynchronous calls.

use super::{counts, in_group, send_with, take_all};
use crate::support::{EVENTUALLY, HOUR, Target, unique_name};
use dueq::{
    Answer, Async, Due, Error, Orders, OrdersOptions, Outgoing, Queue, QueueOptions,
    RescheduleOptions, SendOptions, Sequence, SequenceOptions, Store, Timeout,
};
use std::collections::BTreeMap;

pub fn open(store: &Store) -> Queue {
    Queue::open(store, unique_name(), &QueueOptions::default()).unwrap()
}

/// Its body is its key.
pub fn send(calls: &Async, queue: &Queue, key: &str, tag: usize) -> dueq::Result<()> {
    let message = Outgoing { body: key.as_bytes(), key: Some(key.as_bytes()), due: Due::NOW };
    calls.send(queue, &message, &SendOptions::default(), tag)
}

pub fn next(calls: &Async) -> (usize, dueq::Result<Answer>) {
    calls.next(EVENTUALLY).map(|done| (done.tag, done.result)).unwrap()
}

cases! {
    on dyn Target;

    /// The model makes each call at its submission. Few keys make most answers depend on the order.
    fn calls_on_a_queue_take_effect_and_complete_in_order(target) {
        let (store, mut random) = (target.store(), fastrand::Rng::with_seed(15));
        let (calls, queues) = (Async::new(&store, 1000).unwrap(), [open(&store), open(&store)]);
        let (mut stored, mut expected) = (BTreeMap::new(), [Vec::new(), Vec::new()]);
        for tag in 0..600 {
            let (place, key, body) = (tag % 2, random.u8(..8).to_string(), tag.to_string());
            let (queue, at, is_due) = (&queues[place], (place, key.clone()), random.bool());
            let due = if is_due { Due::NOW } else { Due::In(HOUR) };
            let outcome = match random.u8(..5) {
                kind @ 0..3 => {
                    let options = SendOptions { replace: kind == 0, ..SendOptions::default() };
                    calls.send(queue, &Outgoing { body: body.as_bytes(), key: Some(key.as_bytes()), due }, &options, tag).unwrap();
                    let is_stored = options.replace || !stored.contains_key(&at);
                    is_stored.then(|| drop(stored.insert(at, (body, is_due)))).ok_or(Error::Duplicate)
                }
                3 => {
                    calls.cancel(queue, key.as_bytes(), tag).unwrap();
                    stored.remove(&at).map(drop).ok_or(Error::NotFound)
                }
                _ => {
                    calls.reschedule(queue, key.as_bytes(), due, RescheduleOptions::default(), tag).unwrap();
                    stored.get_mut(&at).map(|message| message.1 = is_due).ok_or(Error::NotFound)
                }
            };
            expected[place].push((tag, outcome.map(|()| Answer::Done)));
        }
        let (even, odd): (Vec<_>, Vec<_>) = (0..600).map(|_| next(&calls)).partition(|(tag, _)| tag % 2 == 0);
        assert_eq!([even, odd], expected);
        assert_eq!(calls.next(Timeout::ZERO), Err(Error::Empty));
        for (place, queue) in queues.iter().enumerate() {
            let due = stored.iter().filter(|((own, _), (_, is_due))| *own == place && *is_due);
            let (mut due, mut taken) = (Vec::from_iter(due.map(|(_, (body, _))| body.clone())), take_all(queue).0);
            due.sort();
            taken.sort();
            assert_eq!(taken, due);
        }
    }

    fn calls_among_others_keep_to_groups_and_deliveries(target) {
        let store = target.store();
        let (calls, queue) = (Async::new(&store, 1000).unwrap(), open(&store));
        send_with(&queue, "held", Due::NOW, SendOptions::default()).unwrap();
        let _held = take_all(&queue);
        for round in 0..20 {
            let keys = [format!("{round}a"), format!("{round}b")];
            for key in &keys {
                calls.send(&queue, &Outgoing { body: key.as_bytes(), key: Some(key.as_bytes()), due: Due::NOW }, &in_group("g"), 0).unwrap();
            }
            calls.cancel(&queue, keys[0].as_bytes(), 0).unwrap();
            calls.cancel(&queue, b"held", 1).unwrap();
            calls.reschedule(&queue, b"held", Due::NOW, RescheduleOptions::default(), 1).unwrap();
        }
        for (tag, result) in (0..100).map(|_| next(&calls)) {
            assert_eq!(result, if tag == 0 { Ok(Answer::Done) } else { Err(Error::TooLate) });
        }
        for round in 0..20 {
            let (bodies, messages) = take_all(&queue);
            assert_eq!(bodies, [format!("{round}b")]);
            messages[0].ack().unwrap();
        }
    }

    fn a_call_is_pending_until_its_completion_is_taken(target) {
        let store = target.store();
        let (calls, queue) = (Async::new(&store, 2).unwrap(), open(&store));
        ["a", "b"].into_iter().for_each(|key| send(&calls, &queue, key, 0).unwrap());
        crate::support::eventually("the sends", || counts(&queue)[0] == 2);
        assert_eq!(send(&calls, &queue, "c", 0), Err(Error::Full));
        assert_eq!(next(&calls), (0, Ok(Answer::Done)));
        send(&calls, &queue, "c", 0).unwrap();
        assert_eq!(calls.finish(), Ok(()));
        assert_eq!(take_all(&queue).0, ["a", "b", "c"]);
    }

    fn stopping_and_closing_drop_no_call_that_was_accepted(target) {
        let store = target.store();
        let (calls, queue) = (Async::new(&store, 1000).unwrap(), open(&store));
        (0..300).for_each(|tag| send(&calls, &queue, &tag.to_string(), tag).unwrap());
        queue.close();
        assert_eq!(send(&calls, &queue, "late", 0), Err(Error::Closed));
        calls.cancel(&queue, b"missing", 300).unwrap();
        calls.stop(EVENTUALLY).unwrap();
        assert_eq!(calls.cancel(&queue, b"0", 0), Err(Error::Closed));
        assert_eq!(counts(&queue), [300, 0, 0, 0]);
        (0..10).for_each(|tag| assert_eq!(next(&calls), (tag, Ok(Answer::Done))));
        assert_eq!(calls.finish(), Err(Error::NotFound));
    }
}

pub mod of_numbers {
    use super::*;

    cases! {
        on dyn Target;

        fn asynchronous_numbers_rise_with_no_gap_up_to_the_last(target) {
            let (_owned, store) = (target.own_counters(), target.store());
            let (calls, key) = (Async::new(&store, 1000).unwrap(), unique_name());
            let sequence = Sequence::open(&store, &key, &SequenceOptions { last: 290, ..SequenceOptions::default() }).unwrap();
            let orders = Orders::open(&store, &OrdersOptions { max_block: 7, ..OrdersOptions::default() }).unwrap();
            target.set_counter(orders.year(), Some(1000));
            for tag in 0..300 {
                calls.sequence(&sequence, tag).unwrap();
                calls.order(&orders, [b"1", format!("{tag:06}").as_bytes(), b"0001"], 1000 + tag).unwrap();
            }
            drop((sequence, orders));
            for (tag, result) in (0..600).map(|_| next(&calls)) {
                match result {
                    Ok(Answer::Number(taken)) => assert_eq!((taken.key, taken.number), (key.clone(), tag as u64 + 1)),
                    Ok(Answer::Order(id)) => assert_eq!((id.city().parse(), id.sequence()), (Ok(tag - 1000), tag as u32)),
                    other => assert!(matches!((tag, &other), (290..300, Err(Error::Exhausted(_)))), "{tag}: {other:?}"),
                }
            }
        }
    }
}
