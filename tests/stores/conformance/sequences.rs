//! Sequences of any pattern.

use crate::support::{Target, eventually, in_threads, unique_name};
use dueq::{MAX_LAST, Numbered, Result, Sequence, SequenceOptions, Store, StoreOptions};
use jiff::Timestamp;

fn open(store: &Store, pattern: &str) -> Result<Sequence> {
    Sequence::open(store, pattern, &SequenceOptions::default())
}

fn next(sequence: &Sequence) -> Result<u64> {
    sequence.next().map(|numbered| numbered.number)
}

cases! {
    on dyn Target;

    fn each_key_counts_from_one_by_the_date_in_its_zone(target) {
        let (store, stem) = (target.store(), unique_name());
        // These two zones never have the same date.
        for zone in ["Etc/GMT-14", "Etc/GMT+12"] {
            let options = SequenceOptions { time_zone: Some(zone.into()), ..SequenceOptions::default() };
            let sequence = Sequence::open(&store, format!("{stem}_%Y%m%d"), &options).unwrap();
            let today = || format!("{stem}_{}", Timestamp::now().in_tz(zone).unwrap().strftime("%Y%m%d"));
            let (key, issued) = (today(), [(); 2].map(|()| sequence.next().unwrap()));
            if key == today() {
                assert_eq!(issued, [1, 2].map(|number| Numbered { key: key.clone(), number }));
                assert_eq!(sequence.counter(), Ok(Numbered { key, number: 3 }));
            }
        }
    }

    fn no_number_is_skipped_or_repeated_as_a_crowd_starts_a_key(target) {
        for (optimistic, max_block) in [(false, 1), (true, 1), (false, 50)] {
            let (key, store) = (unique_name(), StoreOptions { optimistic, ..StoreOptions::default() });
            let options = SequenceOptions { max_block, ..SequenceOptions::default() };
            let handles = [(); 3].map(|()| Sequence::open(&target.store_with(&store), &key, &options).unwrap());
            let mut issued = in_threads(6, |index| (0..50).map(|_| next(&handles[index % 3]).unwrap()).collect::<Vec<_>>()).concat();
            issued.sort_unstable();
            issued.dedup();
            assert_eq!((issued.len(), issued[0]), (300, 1));
            assert!(issued[299] == 300 || max_block > 1);
            assert_eq!(handles[0].counter().unwrap().number > 301, max_block > 1);
        }
    }

    fn a_key_ends_after_its_last_number(target) {
        for (last, max_block) in [(3, 1), (3, 100), (MAX_LAST, 1)] {
            let (store, key) = (target.store(), unique_name());
            let sequence = Sequence::open(&store, &key, &SequenceOptions { last, max_block, time_zone: None }).unwrap();
            sequence.raise(last - 2).unwrap();
            assert_eq!([(); 3].map(|()| next(&sequence)), [last - 2, last - 1, last].map(Ok));
            assert_fails!(next(&sequence), Exhausted, &key);
            assert_fails!(sequence.raise(last + 2), Invalid, "next");
            assert_eq!(sequence.counter().unwrap().number, last + 1);
        }
        let open = |last| Sequence::open(&target.store(), "key", &SequenceOptions { last, ..SequenceOptions::default() });
        assert_fails!(open(MAX_LAST + 1), TooLarge, "last");
    }

    fn an_existing_row_is_adopted_and_never_taken_back(target) {
        let (store, key, _owned) = (target.store(), unique_name(), target.own_counters());
        target.set_sequence(&key, Some(41_733));
        let sequence = open(&store, &key).unwrap();
        assert_eq!(next(&sequence), Ok(41_733));
        assert_eq!(sequence.raise(5).unwrap().number, 41_734);
        for stored in [Some(7), None] {
            target.set_sequence(&key, stored);
            assert_fails!(next(&sequence), Store, "dueq sequence raise");
        }
        assert!(!store.counters().unwrap().iter().any(|counter| counter.key == key.as_bytes()));
    }

    fn a_key_in_another_letter_case_is_refused_whatever_the_collation(target) {
        let (store, key) = (target.store(), unique_name());
        let early = open(&store, &key.to_uppercase()).unwrap();
        assert_eq!(next(&open(&store, &key).unwrap()), Ok(1));
        assert_fails!(next(&early), Schema, &key);
        assert_fails!(early.raise(9), Schema, &key);
        assert_fails!(open(&store, &key.to_uppercase()), Schema, "spells the key");
        assert_eq!(next(&open(&store, &key).unwrap()), Ok(2));
        target.set_sequence(&key, None);
        assert_fails!(open(&store, &key.to_uppercase()), Schema, "sequence spells the key");
        assert_fails!(next(&early), Schema, &key);
        assert_eq!(next(&open(&store, &key).unwrap()), Ok(1));
    }

    fn a_key_that_starts_during_a_read_is_no_other_spelling(target) {
        let (reader, taker) = (target.store(), target.store());
        for _ in 0..30 {
            let key = unique_name();
            let (watched, taken) = (open(&reader, &key).unwrap(), open(&taker, &key).unwrap());
            in_threads(4, |thread| match thread {
                0 => assert_eq!(next(&taken), Ok(1)),
                _ => eventually("the key to start", || (0..50).any(|_| watched.counter().unwrap().number == 2)),
            });
        }
    }

    fn keys_that_a_store_might_confuse_stay_apart(target) {
        let store = target.store();
        let keys = ["7", "007", "7.0", "7e0", "7 a", "7a", "a-b", "ab", "a_b", "a%%b", "it's \"q\" \\ {x}; --", "version", "12345678901234567890123456789012"];
        for round in 1..=2 {
            for pattern in keys {
                assert_eq!(open(&store, pattern).unwrap().next(), Ok(Numbered { key: pattern.replace("%%", "%"), number: round }));
            }
        }
        let counters = store.counters().unwrap();
        for key in keys.map(|pattern| pattern.replace("%%", "%")) {
            assert!(counters.iter().any(|counter| counter.key == key.as_bytes() && counter.next == Some(3)), "{key}");
        }
    }
}
