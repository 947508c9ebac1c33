//! The delay queue, against a model and across threads.

use dueq::{DelayQueue, Drain, Error, Ticket, Timeout};
use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

const HOUR: Duration = Duration::from_secs(3600);

/// Delays are whole hours, so the order is by hours and then by when the delay was set.
#[test]
fn it_behaves_as_a_sorted_map() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let queue = DelayQueue::new(4).unwrap();
        let mut model = BTreeMap::<(u32, u32), (Ticket, [u8; 4])>::new();
        let mut tickets = vec![Ticket(0)];
        for step in 0..600u32 {
            let (hours, ticket, mut item) =
                (random.u32(..6), tickets[random.usize(..tickets.len())], [0; 4]);
            let place = model.iter().find(|(_, entry)| entry.0 == ticket).map(|(place, _)| *place);
            match random.u32(..7) {
                0..3 => {
                    let ticket = queue.add(&step.to_ne_bytes(), HOUR * hours).unwrap();
                    assert!(!tickets.contains(&ticket), "seed {seed}");
                    tickets.push(ticket);
                    model.insert((hours, step), (ticket, step.to_ne_bytes()));
                }
                3 => {
                    let expected =
                        place.map(|place| model.remove(&place).unwrap().1).ok_or(Error::NotFound);
                    assert_eq!(
                        queue.cancel(ticket, Some(&mut item)).map(|()| item),
                        expected,
                        "seed {seed}"
                    );
                }
                4 => {
                    let moved = place.map(|place| model.remove(&place).unwrap());
                    let expected = moved.map(|entry| _ = model.insert((hours, step), entry));
                    assert_eq!(
                        queue.reschedule(ticket, HOUR * hours),
                        expected.ok_or(Error::NotFound),
                        "seed {seed}"
                    );
                }
                5 => {
                    let due = model.first_entry().filter(|first| first.key().0 == 0);
                    let expected = due.map(|first| first.remove().1).ok_or(Error::Empty);
                    assert_eq!(
                        queue.take(&mut item, Timeout::ZERO).map(|()| item),
                        expected,
                        "seed {seed}"
                    );
                }
                _ => {
                    let got = queue
                        .peek(Some(&mut item))
                        .map(|left| (left.div_duration_f64(HOUR).round() as u32, item));
                    let expected = model.first_key_value().map(|(place, entry)| (place.0, entry.1));
                    assert_eq!(got, expected.ok_or(Error::Empty), "seed {seed}");
                }
            }
            assert_eq!(queue.len(), model.len(), "seed {seed}");
        }
        let mut items = vec![0; 4 * model.len()];
        let due = queue.drain(&mut items, Drain::Due, |_, left| assert!(left.is_zero())).unwrap();
        assert_eq!(due, model.keys().filter(|place| place.0 == 0).count(), "seed {seed}");
        queue.drain(&mut items[4 * due..], Drain::All, |_, left| assert!(left > HOUR / 2)).unwrap();
        assert_eq!(
            items,
            model.values().flat_map(|entry| entry.1).collect::<Vec<_>>(),
            "seed {seed}"
        );
    }
}

#[test]
fn many_takers_get_each_item_once_and_never_early() {
    let (queue, start) = (DelayQueue::new(8).unwrap(), Instant::now());
    // The takers fall asleep until this one, and must be woken for the sooner ones.
    queue.add(&[0xFF; 8], HOUR).unwrap();
    let take = || {
        let (mut taken, mut item) = (0, [0; 8]);
        while queue.take(&mut item, Timeout::FOREVER).is_ok() {
            assert!(start.elapsed() >= Duration::from_nanos(u64::from_ne_bytes(item)));
            taken += 1;
        }
        taken
    };
    thread::scope(|scope| {
        let takers = [(); 4].map(|()| scope.spawn(take));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let delay = Duration::from_millis(random.u64(..40));
            queue.add(&((start.elapsed() + delay).as_nanos() as u64).to_ne_bytes(), delay).unwrap();
        }
        while queue.len() > 1 {
            thread::sleep(Duration::from_millis(5));
        }
        queue.close();
        assert_eq!(takers.map(|taker| taker.join().unwrap()).iter().sum::<u32>(), 2000);
    });
}

#[test]
fn close_keeps_items_and_lets_none_out_early() {
    let queue = DelayQueue::new(1).unwrap();
    let later = queue.add(&[2], HOUR).unwrap();
    queue.add(&[1], Duration::ZERO).unwrap();
    queue.close();
    assert_eq!(queue.add(&[3], Duration::ZERO), Err(Error::Closed));
    assert_eq!(queue.take(&mut [0], Timeout::FOREVER), Ok(()));
    assert_eq!(queue.take(&mut [0], Timeout::FOREVER), Err(Error::Closed));
    assert_eq!(queue.cancel(later, None), Ok(()));
}

#[test]
fn a_huge_delay_sorts_last_or_is_refused() {
    let (queue, millennia) = (DelayQueue::new(1).unwrap(), HOUR * 24 * 365 * 1000);
    queue.add(&[7], millennia * 7).unwrap();
    assert!(matches!(queue.add(&[9], millennia * 9), Err(Error::Invalid(_))));
    assert!(matches!(queue.add(&[9], Duration::MAX), Err(Error::Invalid(_))));
    queue.add(&[1], Duration::from_millis(1)).unwrap();
    let mut item = [0];
    assert_eq!(queue.take(&mut item, Timeout::FOREVER).map(|()| item), Ok([1]));
    assert!(queue.peek(None).unwrap() > millennia * 7 - HOUR);
}
