//! Pauses and limits.

use super::{counts, is_empty, send_alike, take, take_all};
use crate::support::{EVENTUALLY, HOUR, Target, in_threads, ms, unique_name, unix_ms};
use dueq::{Due, Pause, RateLimit};
use std::thread;
use std::time::Duration;

cases! {
    on dyn Target;

    fn a_pause_binds_every_receiver_until_it_is_resumed(target) {
        let (name, beside) = (unique_name(), target.queue());
        let (queue, other) = (target.open(&name), target.open(&name));
        send_alike(&queue, 2, Due::NOW);
        let (held, lapsing) = (take(&queue), take(&queue));
        queue.pause(None).unwrap();
        [&queue, &beside].into_iter().for_each(|queue| send_alike(queue, 1, Due::NOW));
        assert_eq!((held.ack(), lapsing.extend(Duration::ZERO)), (Ok(()), Ok(())));
        assert_eq!((is_empty(&other), is_empty(&beside), counts(&other)), (true, false, [2, 0, 0, 0]));
        assert_eq!(other.stats().unwrap().pause, Some(Pause::UntilResumed));

        let waiting = thread::spawn(move || other.receive_many(9, EVENTUALLY).unwrap().len());
        thread::sleep(ms(300));
        assert_eq!((waiting.is_finished(), queue.resume()), (false, Ok(())));
        assert_eq!((waiting.join().unwrap(), queue.stats().unwrap().pause, queue.resume()), (2, None, Ok(())));
    }

    fn a_pause_may_come_before_the_first_send_and_ends_by_itself(target) {
        let name = unique_name();
        let queue = target.open(&name);
        queue.pause(Some(HOUR)).unwrap();
        assert!(target.store().queues().unwrap().contains(&name.into()));
        assert!(matches!(queue.stats().unwrap().pause, Some(Pause::Until(end)) if (end - unix_ms() - 3_600_000).abs() < 600_000));
        send_alike(&queue, 1, Due::NOW);
        let before = unix_ms();
        queue.pause(Some(ms(400))).unwrap();
        queue.receive(EVENTUALLY).unwrap();
        assert!(unix_ms() >= before + 400 && queue.stats().unwrap().pause.is_none());
        assert_fails!(queue.pause(Some(Duration::MAX)), Invalid, "duration_ms");
    }

    fn a_limit_is_shared_by_all_receivers_and_declaring_it_again_gives_no_more(target) {
        let (name, limit) = (unique_name(), |count| Some(RateLimit { count, per: HOUR }));
        let queue = target.open(&name);
        queue.limit(limit(7)).unwrap();
        assert!(is_empty(&queue));
        send_alike(&queue, 30, Due::NOW);
        // Handing a message back does not hand its delivery back.
        take(&queue).release().unwrap();
        let taken = in_threads(4, |_| {
            let queue = target.open(&name);
            queue.limit(limit(7)).unwrap();
            (0..3).map(|_| queue.receive_many(2, dueq::Timeout::ZERO).map_or(0, |messages| messages.len())).sum::<usize>()
        });
        assert_eq!((taken.iter().sum::<usize>(), queue.stats().unwrap().limit), (6, limit(7)));
        for (count, more) in [(5, 0), (10, 3), (10, 0)] {
            queue.limit(limit(count)).unwrap();
            assert_eq!((queue.pause(None), queue.resume(), take_all(&queue).0.len()), (Ok(()), Ok(()), more));
        }
        queue.limit(None).unwrap();
        assert_eq!((take_all(&queue).0.len(), queue.stats().unwrap().limit), (21, None));
        assert_fails!(queue.limit(Some(RateLimit { count: 1, per: Duration::ZERO })), Invalid, "per_ms");
    }

    fn waiting_receivers_get_each_window_and_no_more(target) {
        let name = unique_name();
        let queue = target.open(&name);
        queue.limit(Some(RateLimit { count: 3, per: ms(300) })).unwrap();
        send_alike(&queue, 12, Due::NOW);
        let start = unix_ms();
        let receive = |queue: &dueq::Queue| queue.receive(EVENTUALLY).map(|_| unix_ms()).unwrap();
        let mut times = in_threads(3, |_| { let queue = target.open(&name); [(); 4].map(|()| receive(&queue)) }).concat();
        times.sort_unstable();
        assert!((0..12).all(|index| times[index] >= start + 300 * (index as i64 / 3)), "{start}: {times:?}");
    }
}
