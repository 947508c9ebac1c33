use crate::model;
use crate::time::Deadline;
use crate::wait::{Event, Turn};
use loom::cell::UnsafeCell;
use loom::sync::Mutex;
use loom::sync::atomic::{AtomicBool, Ordering::Relaxed};
use loom::thread;
use std::sync::Arc;

fn wait_until(event: &Event, condition: impl Fn() -> bool) {
    loop {
        let listening = event.listen();
        if condition() {
            return;
        }
        event.wait(listening, Deadline::Never);
    }
}

#[test]
fn an_event_wakes_every_listener() {
    model(3, || {
        let shared = Arc::new((Event::default(), AtomicBool::new(false)));
        let listeners = [(); 2].map(|()| {
            let shared = Arc::clone(&shared);
            thread::spawn(move || wait_until(&shared.0, || shared.1.load(Relaxed)))
        });
        shared.1.store(true, Relaxed);
        shared.0.notify();
        listeners.into_iter().for_each(|listener| listener.join().unwrap());
    });
}

/// The delay queue's protocol.
#[test]
fn a_lock_stands_in_for_the_notifiers_fence() {
    model(3, || {
        let shared = Arc::new((Event::default(), Mutex::new(0)));
        let notifiers = [(); 2].map(|()| {
            let shared = Arc::clone(&shared);
            thread::spawn(move || {
                *shared.1.lock().unwrap() += 1;
                shared.0.notify_unfenced();
            })
        });
        wait_until(&shared.0, || *shared.1.lock().unwrap() == 2);
        notifiers.into_iter().for_each(|notifier| notifier.join().unwrap());
    });
}

#[test]
fn everyone_gets_the_turn_and_has_it_alone() {
    struct Guarded(Turn, UnsafeCell<u32>);
    // SAFETY: that the turn guards the cell is what loom checks here.
    unsafe impl Sync for Guarded {}

    fn count(shared: &Guarded) -> u32 {
        let _turn = shared.0.take(Deadline::Never, || false).unwrap();
        // SAFETY: as above.
        shared.1.with_mut(|count| unsafe { count.replace(*count + 1) })
    }

    model(3, || {
        let shared = Arc::new(Guarded(Turn::default(), UnsafeCell::new(0)));
        let others = [(); 2].map(|()| {
            let shared = Arc::clone(&shared);
            thread::spawn(move || count(&shared))
        });
        let mine = count(&shared);
        assert_eq!(mine + others.map(|other| other.join().unwrap()).iter().sum::<u32>(), 3);
    });
}

/// Closing one queue handle while a thread of another handle watches.
#[test]
fn an_interrupted_sleeper_gives_up() {
    model(4, || {
        let shared = Arc::new((Turn::default(), AtomicBool::new(false)));
        let _turn = shared.0.take(Deadline::Never, || false).unwrap();
        let theirs = Arc::clone(&shared);
        let sleeper = thread::spawn(move || {
            theirs.0.take(Deadline::Never, || theirs.1.load(Relaxed)).is_none()
        });
        shared.1.store(true, Relaxed);
        shared.0.interrupt();
        assert!(sleeper.join().unwrap());
    });
}
