//! What is the same on every store.

use super::{Dueq, fresh};
use crate::support::redis_servers::Redis;
use crate::support::{Sqlite, Target, unix_ms};
use serde_json::json;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

const NASTY: &[u8] = b"\x1b[2J\"\\\n\t\x7f\xc2\x9b\xe2\x80\xae\xff\xe8\xae\xa2";

cases! {
    on Sqlite;

    fn one_message_is_sent_moved_and_removed(sqlite) {
        let dueq = fresh(sqlite);
        let due = || dueq.run("show q --key k --json").json()["due_unix_ms"].as_i64().unwrap();
        dueq.run("send q --key k --delay 30m").ok();
        assert!(due().abs_diff(unix_ms() + 1_800_000) < 60_000);
        dueq.run("send q --key k").fails(1, "already");
        dueq.feed(["reschedule", "q", "--id", "1", "--at", "2100-01-01 08:00"], b"").ok();
        dueq.run("reschedule q --key k --delay 0 --only-later").ok();
        assert_eq!(due(), 4_102_444_800_000);
        assert!(dueq.run("show q --id 1").ok().contains("2100-01-01 08:00:00+08:00"));
        dueq.run("receive q --wait 20ms").fails(1, "nothing is ready");
        dueq.run("redrive q --key k").fails(1, "delayed");

        dueq.run("reschedule q --key k --delay 0s").ok();
        dueq.run("receive q --release").ok();
        dueq.run("cancel q --key k").fails(1, "too late");
        dueq.run("delete q --id 1").ok();
        dueq.run("delete q --key k").fails(1, "no such message");
        dueq.run("send q --delay 30").fails(3, "unit");
        dueq.run("reschedule q --key k").fails(3, "--delay");
        dueq.run("purge q").fails(3, "required");
        dueq.feed(["send", "q"], &vec![0; dueq::MAX_BODY + 1]).fails(3, "limit");
    }

    fn bytes_never_reach_the_screen_raw(sqlite) {
        let dueq = fresh(sqlite);
        let run = |words: &str| dueq.feed(words.split(' ').map(|word| OsStr::from_bytes(if word == "*" { NASTY } else { word.as_bytes() })), NASTY);
        run("send * --key *").ok();
        for words in ["queues", "queues --json", "queues --prometheus", "list *", "list * --json", "show * --key *", "show * --id 1 --json"] {
            let out = run(words).ok();
            assert!(out.contains('订') && !out.contains(|c: char| c == '\u{202e}' || (c.is_control() && c != '\n')), "{out}");
        }
        assert_eq!(run("show * --id 1 --json").json()["body_hex"], json!(hex::encode(NASTY)));
        let line = r#"dueq_messages{queue="\\u{1b}[2J\"\\\\\\n\\t\\u{7f}\\u{9b}\\u{202e}\\xff订",state="ready"} 1"#;
        assert!(run("queues --prometheus").ok().lines().any(|printed| printed == line));
        assert_eq!([run("show * --id 1 --body").out, run("receive *").out], [NASTY; 2]);
    }

    fn looking_creates_nothing(_) {
        let sqlite = Sqlite::new();
        for words in ["queues", "stats q", "list q", "show q --id 1", "orders show", "doctor", "purge q --all"] {
            Dueq(sqlite.url()).run(words).fails(3, "No such file");
        }
        assert_eq!(sqlite.path().parent().unwrap().read_dir().unwrap().count(), 0);
        let dueq = Dueq(sqlite.url());
        dueq.run("migrate").ok();
        ["stats q", "list q", "show q --id 1"].iter().for_each(|words| dueq.run(words).fails(3, "no queue is named"));
        assert_eq!(dueq.run("queues --json").ok(), "[]\n");
    }

    fn a_counter_is_shown_and_only_ever_raised(sqlite) {
        let dueq = fresh(sqlite);
        dueq.run("orders next 1 110100 0001").fails(3, "No such file");
        dueq.run("migrate").ok();
        let number = dueq.run("orders next 1 110100 0001").ok();
        let fields = dueq.run(&format!("orders parse {number} --json")).json();
        assert_eq!((&fields["city"], &fields["sequence"]), (&json!("110100"), &json!(1)));
        dueq.run("orders raise 50000001 --year 2020").fails(1, "Skip 50000000");
        dueq.run("orders raise 5 --year 26").fails(3, "1970");
        assert!(dueq.run("orders raise 11101000001202050000000 --yes").ok().contains("(50.00%)"));
        dueq.run("orders raise 7 --year 2020").fails(0, "never moves down");
        assert_eq!(dueq.run("orders show --year 2020 --json").json()["used"], json!(50_000_000));
        dueq.run("orders parse 123").fails(3, "not an order number");
    }

    fn the_doctor_says_what_is_wrong_and_how_to_mend_it(sqlite) {
        let (redis, foreign) = (Redis::start("appendfsync everysec\nuser shop on >right ~* +@all -evalsha"), sqlite.other_file());
        let doctor = |url: String| Dueq(url).run("doctor");
        doctor(redis.url()).fails(3, "FAIL  durability   Redis: appendfsync is everysec");
        redis.tell("CONFIG SET maxmemory 1");
        Dueq(redis.url()).run("doctor --relaxed").fails(1, "refuses sends");
        redis.tell("CONFIG SET maxmemory 0");
        doctor(redis.url().replace("//", "//shop:wrong@")).fails(3, "FAIL  login");
        doctor(redis.url().replace("//", "//shop:right@")).fails(3, "FAIL  permissions");
        doctor("odbc:Driver=None".into()).fails(3, "install the driver");
        std::fs::write(&foreign, "").unwrap();
        doctor(format!("sqlite:{}", foreign.display())).fails(3, "run `dueq migrate`");
        Dueq(redis.url()).run("send q").fails(3, "--relaxed");
    }
}
