//! Asynchronous calls and workers on several queues, behind a network that fails.

use crate::conformance::asynchronous::{next, open, send};
use crate::conformance::{counts, many_queues};
use crate::support::{EVENTUALLY, Proxy, Target, eventually, ms, unique_name};
use dueq::{
    Answer, Async, Due, Error, MAX_BODY, MAX_PENDING_BYTES, Outgoing, QueueOptions, SendOptions,
    Store, StoreOptions, Timeout,
};
use std::sync::{Arc, mpsc};

fn through(proxy: &Proxy, timeout_ms: u64) -> Store {
    Store::open(&proxy.url, &StoreOptions { timeout: ms(timeout_ms), ..StoreOptions::default() })
        .unwrap()
}

cases! {
    on dyn Target;

    fn submitting_needs_no_answer_and_holds_a_bounded_size(target) {
        let proxy = Proxy::to(target);
        let store = through(&proxy, 120_000);
        let (calls, queue, body) = (Async::new(&store, 1000).unwrap(), open(&store), vec![0; MAX_BODY]);
        // They all have one key, so that only the first takes room in the store.
        let send_large = || calls.send(&queue, &Outgoing { body: &body, key: Some(b"key"), due: Due::NOW }, &SendOptions::default(), 0);
        proxy.hold_while(|| {
            (0..MAX_PENDING_BYTES / MAX_BODY).for_each(|_| send_large().unwrap());
            assert_eq!(send_large(), Err(Error::Full));
            calls.cancel(&queue, b"key", 1).unwrap();
            assert_eq!((calls.stop(ms(50).into()), calls.next(Timeout::ZERO)), (Err(Error::Busy), Err(Error::Empty)));
        });
        assert_eq!(calls.finish(), Err(Error::Duplicate));
        assert_eq!(counts(&queue), [0; 4]);
    }

    /// If each batch had a timeout of its own, these would take 160 s.
    fn a_silent_network_ends_a_whole_backlog_and_only_one_batch_in_doubt(target) {
        let proxy = Proxy::to(target);
        let store = through(&proxy, 4000);
        let (calls, queue) = (Async::new(&store, 20_000).unwrap(), open(&store));
        send(&calls, &queue, "first", 0).unwrap();
        assert_eq!(next(&calls), (0, Ok(Answer::Done)));
        proxy.set_silent(true);
        (0..10_000).for_each(|tag| send(&calls, &queue, &tag.to_string(), tag).unwrap());
        calls.stop(EVENTUALLY).unwrap();
        for expected in 0..9_000 {
            let (tag, result) = next(&calls);
            assert!(matches!((tag, &result), (_, Err(Error::Unavailable(_))) | (0..256, Err(Error::InDoubt(_)))) && tag == expected, "{tag}: {result:?}");
        }
        assert_fails!(calls.finish(), Unavailable, "1000 of the calls");
        proxy.set_silent(false);
        eventually("the handle to recover", || queue.stats().is_ok_and(|stats| stats.ready == 1));
    }

    fn workers_on_many_queues_log_an_outage_once_and_its_end(target) {
        let (proxy, names, (log, heard)) = (Proxy::to(target), [(); 5].map(|()| unique_name()), mpsc::channel());
        let queues = many_queues::open_all(&through(&proxy, 4000), &names, &QueueOptions::default());
        proxy.set_silent(true);
        let (workers, served) = many_queues::serve(&queues, 2, Arc::new(move |event| log.send(event).unwrap()));
        assert_fails!(heard.recv_timeout(ms(60_000)).unwrap(), Unavailable, "");
        proxy.set_silent(false);
        assert_eq!(heard.recv_timeout(ms(60_000)), Ok(Ok(())));
        target.open(&names[3]).send(b"", None, Due::NOW).unwrap();
        assert_eq!(many_queues::next(&served), names[3]);
        workers.stop(EVENTUALLY).unwrap();
        assert_eq!(Vec::from_iter(heard.try_iter()), []);
    }
}
