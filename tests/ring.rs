//! The ring, against a model and across threads.

use dueq::{Error, Ring, Timeout};
use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

fn ring(capacity: usize, item_size: usize, spsc: bool) -> Ring {
    if spsc {
        // SAFETY: the tests that ask for it use one producer and one consumer.
        return unsafe { Ring::new_spsc(capacity, item_size) }.unwrap();
    }
    Ring::new(capacity, item_size).unwrap()
}

#[test]
fn it_behaves_as_a_bounded_deque() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (capacity, size) = (random.usize(1..20), random.usize(1..20));
        let ring = ring(capacity, size, random.bool());
        let (mut model, mut closed) = (VecDeque::<u8>::new(), false);
        for _ in 0..300 {
            let count = if random.bool() { 1 } else { random.usize(2..2 * capacity + 2) };
            let mut items = vec![0; count * size];
            if random.bool() {
                random.fill(&mut items);
                let got = match count {
                    1 => ring.push(&items, Timeout::ZERO).map(|()| 1),
                    _ => ring.push_many(&items, Timeout::ZERO),
                };
                let expected = match count.min(capacity - model.len() / size) {
                    _ if closed => Err(Error::Closed),
                    0 => Err(Error::Full),
                    pushed => Ok(pushed),
                };
                assert_eq!(got, expected, "seed {seed}");
                model.extend(&items[..got.unwrap_or(0) * size]);
            } else {
                let got = match count {
                    1 => ring.pop(&mut items, Timeout::ZERO).map(|()| 1),
                    _ => ring.pop_many(&mut items, Timeout::ZERO),
                };
                let expected = match count.min(model.len() / size) {
                    0 => Err(if closed { Error::Closed } else { Error::Empty }),
                    popped => Ok(popped),
                };
                assert_eq!(got, expected, "seed {seed}");
                let mut front: Vec<_> = model.drain(..got.unwrap_or(0) * size).collect();
                front.resize(items.len(), 0);
                assert_eq!(items, front, "seed {seed}");
            }
            if random.usize(..400) == 0 {
                ring.close();
                closed = true;
            }
            assert_eq!(ring.len(), model.len() / size, "seed {seed}");
        }
    }
}

#[test]
fn every_item_arrives_once_and_in_its_producers_order() {
    const EACH: u64 = 20_000;
    for (threads, capacity, spsc) in [(1, 1, true), (1, 100, true), (2, 3, false), (8, 64, false)] {
        let ring = &ring(capacity, 8, spsc);
        let consume = || {
            let (mut got, mut item) = (Vec::new(), [0; 8]);
            while ring.pop(&mut item, Timeout::FOREVER).is_ok() {
                got.push(u64::from_ne_bytes(item));
            }
            for producer in 0..threads {
                assert!(got.iter().filter(|&item| item / EACH == producer).is_sorted());
            }
            got
        };
        let mut all: Vec<_> = thread::scope(|scope| {
            let consumers: Vec<_> = (0..threads).map(|_| scope.spawn(consume)).collect();
            thread::scope(|scope| {
                for first in (0..threads).map(|producer| producer * EACH) {
                    let push =
                        |item: u64| ring.push(&item.to_ne_bytes(), Timeout::FOREVER).unwrap();
                    scope.spawn(move || (first..first + EACH).for_each(push));
                }
            });
            ring.close();
            consumers.into_iter().flat_map(|consumer| consumer.join().unwrap()).collect()
        });
        all.sort_unstable();
        assert!(all.into_iter().eq(0..threads * EACH));
    }
}

#[test]
fn a_timed_wait_lasts_its_time() {
    let (ring, wait) = (ring(1, 1, false), Duration::from_millis(40));
    let start = Instant::now();
    assert_eq!(ring.pop(&mut [0], wait.into()), Err(Error::Empty));
    assert!(start.elapsed() >= wait);
    ring.push(&[1], Timeout::ZERO).unwrap();
    assert_eq!(ring.push(&[2], wait.into()), Err(Error::Full));
    assert!(start.elapsed() >= 2 * wait);
}

#[test]
fn close_wakes_every_waiter_on_both_sides() {
    let (empty, full, huge) =
        (ring(1, 1, false), ring(1, 1, false), Timeout::from_millis(i64::MAX));
    full.push(&[1], Timeout::ZERO).unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(empty.pop(&mut [0], huge), Err(Error::Closed)));
            scope.spawn(|| assert_eq!(full.push(&[2], huge), Err(Error::Closed)));
        }
        thread::sleep(Duration::from_millis(50));
        empty.close();
        full.close();
    });
    assert_eq!(full.pop(&mut [0], huge), Ok(()));
}
