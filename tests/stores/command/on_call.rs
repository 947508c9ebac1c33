//! What someone on call does, on each store.

use super::Dueq;
use crate::support::{HOUR, Target, unique_name};
use dueq::{Due, Outgoing, Queue, QueueOptions, Timeout};
use serde_json::json;

cases! {
    on dyn Target;

    fn a_backlog_with_a_poison_message_is_found_inspected_cleared_and_redriven(target) {
        // The service buried a poison message, ran out of attempts on five more, and fell behind.
        let name = unique_name();
        let service = Queue::open(&target.store(), &name, &QueueOptions { lease: HOUR, max_attempts: 1, ..QueueOptions::default() }).unwrap();
        service.send(b"{broken", Some(b"order-13"), Due::At(1000)).unwrap();
        service.send_many(&[Outgoing { body: b"fine", key: None, due: Due::At(2000) }; 125]).unwrap();
        service.receive(Timeout::ZERO).unwrap().bury(b"bad JSON").unwrap();
        service.receive_many(5, Timeout::ZERO).unwrap().iter().for_each(|message| message.retry(HOUR).unwrap());

        let dueq = Dueq(target.url());
        let run = |words: &str| dueq.run(&words.replace("QUEUE", &name));
        let counts = || ["ready", "leased", "dead"].map(|state| run("stats QUEUE --json").json()[state].as_u64().unwrap());
        run("queues --critical dead=1").fails(2, &format!("critical: {name} has reached dead=1"));
        run("stats QUEUE --warn age=5m --critical dead=7").fails(1, "age=5m");
        run("stats QUEUE-mistyped").fails(3, "no queue is named");

        let dead = run("list QUEUE --state dead").ok();
        assert!(dead.lines().count() == 7 && dead.lines().any(|line| line.contains("order-13") && line.ends_with("bad JSON")));
        let poison = run("show QUEUE --key order-13 --json").json();
        assert_eq!([&poison["body"], &poison["attempts"], &poison["due_unix_ms"]], [&json!("{broken"), &json!(1), &json!(1000)]);
        let first = run("list QUEUE --limit 100 --json").json();
        let second = run(&format!("list QUEUE --limit 100 --json --after {}", first["next"].as_str().unwrap())).json();
        assert_eq!((second["messages"].as_array().unwrap().len(), &second["next"]), (26, &json!(null)));
        run("purge QUEUE --state dead").fails(1, "Remove 6 dead");
        assert_eq!(counts(), [120, 0, 6]);

        let purge = format!("purge {name} --id {}", poison["id"]);
        assert_eq!(dueq.feed(purge.split(' '), b"y\n").ok(), "purged 1\n");
        assert_eq!(run("redrive QUEUE").ok(), "redrove 5\n");
        assert_eq!(run("receive QUEUE").ok(), "fine");
        assert_eq!(run("purge QUEUE --state ready,dead --yes").ok(), "purged 124\n");
        assert_eq!(counts(), [0, 0, 0]);
    }

    fn the_doctor_passes_a_healthy_store_and_leaves_no_trace(target) {
        let store = target.store();
        let report = Dueq(target.url()).run("doctor").ok();
        for check in ["driver", "login", "schema", "durability", "permissions", "clock"] {
            assert!(report.contains(&format!("ok    {check}")), "{report}");
        }
        assert!(!store.queues().unwrap().iter().any(|name| name.starts_with(b"dueq-doctor")));
    }
}
