//! The command with closed descriptors, broken pipes and missing time zones.

use super::{Dueq, Ran, fresh};
use crate::support::Sqlite;
use serde_json::json;
use std::io::{self, BufRead, BufReader};
use std::process::Command;

/// Runs it through a shell, so that `words` may have redirections.
fn in_shell(dueq: &Dueq, words: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec \"$0\" {words}"), env!("CARGO_BIN_EXE_dueq")]);
    shell.env("DUEQ_URL", &dueq.0).output().unwrap().into()
}

cases! {
    on Sqlite;

    fn nothing_is_taken_for_an_output_that_is_closed(sqlite) {
        let dueq = fresh(sqlite);
        dueq.run("send q --key empty").ok();
        dueq.feed(["send", "q"], b"body").ok();
        for closed in [">&-", "<&- >&-", "1</dev/null"] {
            for words in ["receive q", "orders next 1 110100 0001", "show q --id 2 --body", "stats q"] {
                in_shell(&dueq, &format!("{words} {closed}")).fails(3, "cannot write to standard output");
            }
        }
        assert_eq!(dueq.run("orders show --json").json()["next"], json!(1));
        // A message that had been leased could not be cancelled.
        in_shell(&dueq, "cancel q --key empty >&- 2>&-").ok();
        in_shell(&dueq, "receive q >/dev/full").fails(3, "No space");
        assert_eq!(in_shell(&dueq, "receive q <&-").ok(), "body");
    }

    fn nothing_is_sent_from_an_input_that_is_closed(sqlite) {
        let dueq = fresh(sqlite);
        for words in ["send q <&-", "send q <&- >&-", "send q 0>/dev/null"] {
            in_shell(&dueq, words).fails(3, "cannot read standard input");
        }
        in_shell(&dueq, "send q </dev/null >&-").ok();
        assert_eq!(dueq.run("stats q --json").json()["ready"], json!(1));
    }

    fn a_broken_pipe_is_a_failure_only_where_the_output_is_the_result(sqlite) {
        let dueq = fresh(sqlite);
        dueq.feed(["send", "q"], &vec![b'\n'; 1 << 20]).ok();
        let read_one_line = |words: &str| {
            let mut child = dueq.command(words.split(' ')).spawn().unwrap();
            BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            Ran::from(child.wait_with_output().unwrap())
        };
        let watched = read_one_line("stats q --watch=50ms");
        assert_eq!((watched.status, &*watched.errors), (0, ""));
        read_one_line("receive q").fails(3, "Broken pipe");
        assert_eq!(dueq.run("stats q --json").json()["ready"], json!(1));

        for words in ["orders next 1 110100 0001", "doctor"] {
            let (reader, unread) = io::pipe().unwrap();
            drop(reader);
            Ran::from(dueq.command(words.split(' ')).stdout(unread).output().unwrap()).fails(3, "Broken pipe");
        }
    }

    fn a_local_time_is_in_the_right_zone_or_refused(sqlite) {
        let dueq = fresh(sqlite);
        dueq.run("send q --key k").ok();
        let run_in = |zone: &str, words: &str| Ran::from(dueq.command(words.split(' ')).env("TZ", zone).output().unwrap());
        let hours_ahead = |zone, time| {
            run_in(zone, &format!("reschedule q --key k --at {time}")).ok();
            let due_ms = dueq.run("show q --key k --json").json()["due_unix_ms"].as_i64().unwrap();
            (4_102_444_800_000 - due_ms) / 3_600_000
        };
        for (zone, hours) in [("", 0), ("UTC", 0), ("/missing/zoneinfo/Etc/UTC", 0), ("CST-8", 8), (":Asia/Tokyo", 9), ("CET-1CEST,M3.5.0,M10.5.0/3", 1)] {
            assert_eq!(hours_ahead(zone, "2100-01-01T00:00"), hours, "{zone}");
        }
        // The last has summer time, but does not say when.
        for zone in ["Asia/Shanghia", ":/no/such/file", "CET-1CEST"] {
            run_in(zone, "reschedule q --key k --at 2100-01-01T00:00").fails(3, "add an offset");
            assert_eq!(hours_ahead(zone, "2100-01-01T00:00+08:00"), 8);
        }
        run_in("Asia/Shanghia", "orders next 1 110100 0001").fails(3, "correct TZ");
        run_in("Asia/Shanghia", "orders next 1 110100 0001 --time-zone Asia/Shanghai").ok();
    }
}
