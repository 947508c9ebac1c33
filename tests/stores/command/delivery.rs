//! Groups, priorities, pauses, limits and schedules, on each store.

use super::{Dueq, Ran};
use crate::support::{HOUR, Target, eventually, unique_name};
use dueq::{Due, Timeout};
use serde_json::json;

cases! {
    on dyn Target;

    fn a_group_that_a_dead_message_holds_is_found_and_freed(target) {
        let (name, dueq) = (unique_name(), Dueq(target.url()));
        let (service, run) = (target.open(&name), |words: &str| dueq.run(&words.replace("QUEUE", &name)));
        run("send QUEUE --key paid --group order-7 --priority -2").ok();
        run("send QUEUE --key refunded --group order-7").ok();
        dueq.feed(["send", &name, "--key", "refunded", "--replace"], b"in full").ok();
        run("send QUEUE --replace").fails(3, "--key");
        run("send QUEUE --priority 4").fails(3, "-3..=3");

        let paid = service.receive(Timeout::ZERO).unwrap();
        run("retry-now QUEUE --key paid").fails(1, "a receiver has it");
        run("stats QUEUE --warn behind=1 --critical lease-age=1h").fails(1, "behind=1");
        paid.retry(HOUR).unwrap();
        run("retry-now QUEUE --key refunded").fails(1, &format!("behind message {}", paid.id()));
        run("retry-now QUEUE --key paid").ok();
        service.receive(Timeout::ZERO).unwrap().bury(b"HTTP 410").unwrap();
        run("retry-now QUEUE --key paid").fails(1, "dueq redrive");

        let words = |text: String| Vec::from_iter(text.split_whitespace()).join(" ");
        assert!(words(run("list QUEUE --state dead").ok()).ends_with("-2 order-7 - HTTP 410"));
        assert!(words(run("list QUEUE --state behind").ok()).ends_with(&format!("0 order-7 {} (dead) -", paid.id())));
        let shown = run("show QUEUE --key refunded --json").json();
        let fields = ["state", "group", "behind_id", "behind_state", "body"].map(|field| shown[field].clone());
        assert_eq!(fields, [json!("behind"), json!("order-7"), json!(paid.id()), json!("dead"), json!("in full")]);
        run("delete QUEUE --key paid").ok();
        assert_eq!(run("receive QUEUE").ok(), "in full");

        service.send(b"no key", None, Due::NOW).unwrap();
        let keyless = service.receive(Timeout::ZERO).unwrap();
        keyless.retry(HOUR).unwrap();
        run(&format!("retry-now QUEUE --id {}", keyless.id())).ok();
        assert_eq!(run("receive QUEUE").ok(), "no key");
        service.send(b"delayed", None, Due::In(HOUR)).unwrap();
        run(&format!("retry-now QUEUE --id {}", run("list QUEUE --json").json()["messages"][0]["id"])).ok();
        assert_eq!(run("receive QUEUE").ok(), "delayed");
    }

    fn a_queue_is_paused_limited_and_resumed_but_never_under_a_mistyped_name(target) {
        let (name, dueq) = (unique_name(), Dueq(target.url()));
        let run = |words: &str| dueq.run(&words.replace("QUEUE", &name));
        (0..2).for_each(|_| drop(run("send QUEUE").ok()));
        ["pause QUEUE-x", "resume QUEUE-x", "limit QUEUE-x 1/s"].into_iter().for_each(|words| run(words).fails(3, "no queue is named"));
        ["0/s", "5", "5/0", "five/s"].into_iter().for_each(|rate| run(&format!("limit QUEUE {rate}")).fails(3, "invalid value"));

        ["pause QUEUE --for 2h", "limit QUEUE 1/hour"].into_iter().for_each(|words| drop(run(words).ok()));
        run("receive QUEUE").fails(1, "is paused");
        let stats = run("stats QUEUE --json").json();
        assert_eq!((&stats["paused"], stats["paused_until_unix_ms"].is_i64(), &stats["limit"]), (&json!(true), true, &json!({ "count": 1, "per_ms": 3_600_000 })));
        run("pause QUEUE").ok();
        for look in ["list QUEUE".into(), format!("show QUEUE --id {}", run("list QUEUE --json").json()["messages"][0]["id"])] {
            ["is paused until resumed", "is limited to 1/1h"].into_iter().for_each(|words| run(&look).fails(0, words));
            let looked = run(&format!("{look} --json")).json();
            assert_eq!((&looked["paused"], &looked["limit"]), (&json!(true), &stats["limit"]));
        }
        assert!(run("stats QUEUE").ok().ends_with("until resumed  1/1h\n"));
        assert!(run("stats QUEUE --prometheus").ok().contains(&format!("dueq_paused{{queue=\"{name}\"}} 1")));
        run("resume QUEUE").ok();
        assert_eq!([(); 2].map(|()| run("receive QUEUE").status), [0, 1]);
        ["limit QUEUE none", "receive QUEUE"].into_iter().for_each(|words| drop(run(words).ok()));
    }

    fn a_host_that_lacks_a_zone_says_so_and_still_runs_what_it_can(target) {
        let (name, dueq, zones) = (unique_name(), Dueq(target.url()), tempfile::TempDir::new().unwrap());
        std::fs::copy("/usr/share/zoneinfo/Asia/Tokyo", zones.path().join("Japan")).unwrap();
        let run = |words: &[&str]| Ran::from(dueq.command(words).env("TZDIR", zones.path()).env("TZ", "UTC").output().unwrap());
        target.open(&name).schedule(b"east", "* * * * * *", Some("Asia/Shanghai"), b"east").unwrap();
        run(&["receive", &name, "--wait", "30s"]).fails(3, r#"the schedule "east" cannot run"#);
        run(&["schedule", "add", &name, "utc", "* * * * * *", "--body", "utc"]).ok();
        let queue = target.open(&name);
        eventually("a run", || { run(&["receive", &name, "--release"]); queue.stats().unwrap().ready > 0 });
        assert!(queue.list(dueq::State::Ready, None, 9).unwrap().iter().all(|entry| entry.body_len() == 3));
    }

    fn a_schedule_is_added_listed_run_and_removed(target) {
        let (name, dueq) = (unique_name(), Dueq(target.url()));
        let run = |words: &str| dueq.run(&words.replace("QUEUE", &name));
        let added = dueq.feed(["schedule", "add", &name, "leap", "30 2 29 2 *"], b"from input").ok();
        assert!(added.contains("Asia/Shanghai") && added.contains("-02-29 02:30:00+08:00  10"), "{added}");
        dueq.feed(["schedule", "add", &name, "tick", "* * * * * *", "--time-zone", "UTC", "--body", "tock"], b"").ok();
        dueq.feed(["schedule", "add", &name, "bad", "* * *"], b"").fails(3, "five fields");
        let listed = run("schedule list QUEUE --json").json();
        assert_eq!([&listed[0]["name"], &listed[1]["cron"], &listed[2]], [&json!("leap"), &json!("* * * * * *"), &json!(null)]);
        assert_eq!(run("receive QUEUE --wait 30s").ok(), "tock");
        run("schedule remove QUEUE tick").ok();
        run("schedule remove QUEUE tick").fails(1, "no such schedule");
        run("schedule list QUEUE-x").fails(3, "no queue is named");
    }
}
