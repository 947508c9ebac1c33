//! Purges and redrives of many messages, under live traffic.

use super::{counts, send_alike, take};
use crate::conformance::ONLY_LATER;
use crate::support::{HOUR, Target, eventually, ms, unix_ms};
use dueq::{Due, MAX_BATCH, State, Timeout};

cases! {
    on dyn Target;

    fn a_purge_takes_what_came_just_before_it_and_nothing_that_came_just_after(target) {
        let queue = target.queue();
        for (state, due) in [(State::Delayed, Due::In(HOUR)), (State::Ready, Due::At(1000))].repeat(25) {
            queue.send(b"before", None, due).unwrap();
            let sweep = queue.begin_purge(&[state]).unwrap();
            queue.send(b"after", Some(b"after"), due).unwrap();
            assert_eq!(sweep.run(drop), Ok(1));
            assert_eq!(queue.cancel(b"after"), Ok(()));
        }
    }

    fn a_purge_leaves_what_is_sent_or_postponed_while_it_runs(target) {
        let queue = target.queue();
        send_alike(&queue, 300, Due::In(HOUR));
        queue.send(b"", Some(b"postponed"), Due::In(2 * HOUR)).unwrap();
        let mut batches = 0;
        let purged = queue.purge_all(State::Delayed, |_| {
            batches += 1;
            queue.reschedule_with(b"postponed", Due::In(3 * HOUR), ONLY_LATER).unwrap();
            queue.send(b"", None, Due::In(HOUR)).unwrap();
        });
        assert_eq!((purged, counts(&queue)), (Ok(300), [0, batches + 1, 0, 0]));
    }

    fn a_purge_leaves_a_message_that_entered_or_left_the_state_after_it_began(target) {
        let queue = target.queue();
        send_alike(&queue, 3, Due::NOW);
        let (retried, kept) = (take(&queue), take(&queue));
        let sweep = queue.begin_purge(&[State::Leased, State::Delayed]).unwrap();
        retried.retry(HOUR).unwrap();
        kept.extend(HOUR).unwrap();
        let late = take(&queue);
        assert_eq!((sweep.run(drop), counts(&queue)), (Ok(1), [0, 1, 1, 0]));
        assert_eq!(late.ack(), Ok(()));
    }

    fn a_message_that_falls_due_meanwhile_goes_only_if_both_states_are_purged(target) {
        let queue = target.queue();
        queue.send(b"", None, Due::NOW).unwrap();
        queue.send(b"", None, Due::In(ms(1500))).unwrap();
        let [ready, delayed, both] = [&[State::Ready][..], &[State::Delayed], &State::ALL].map(|states| queue.begin_purge(states).unwrap());
        let began_in_time = counts(&queue) == [1, 1, 0, 0];
        eventually("it to fall due", || counts(&queue) == [2, 0, 0, 0]);
        let purged = [ready, delayed, both].map(|sweep| sweep.run(drop).unwrap());
        assert!(purged == [1, 0, 1] || !began_in_time, "{purged:?}");
        assert_eq!(counts(&queue), [0; 4]);
    }

    fn a_purge_finds_old_messages_among_and_behind_many_new_ones(target) {
        let (queue, due_ms) = (target.queue(), unix_ms() + 3_600_000);
        let times = [due_ms, due_ms + 1, due_ms + 3, due_ms + 1000];
        times.iter().for_each(|&time| send_alike(&queue, 2, Due::At(time)));
        let sweep = queue.begin_purge(&[State::Delayed]).unwrap();
        times[..2].iter().for_each(|&time| send_alike(&queue, 5 * MAX_BATCH, Due::At(time)));
        assert_eq!((sweep.run(drop), counts(&queue)), (Ok(8), [0, 10 * MAX_BATCH as u64, 0, 0]));
    }

    fn a_redrive_leaves_what_dies_after_it_began(target) {
        let queue = target.queue_with(HOUR, 1);
        send_alike(&queue, 3, Due::NOW);
        let messages = queue.receive_many(3, Timeout::ZERO).unwrap();
        messages[0].bury(b"before").unwrap();
        let sweep = queue.begin_redrive().unwrap();
        messages[1].bury(b"after").unwrap();
        messages[2].extend(ms(0)).unwrap();
        assert_eq!((sweep.run(drop), counts(&queue)), (Ok(1), [1, 0, 0, 2]));
    }
}
