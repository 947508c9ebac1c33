//! `doctor`: checks a store step by step, changing nothing, and says how to mend what it finds.

use crate::arguments::StoreArguments;
use crate::open::Opened;
use crate::{Exit, text};
use anyhow::Result;
use dueq::{
    Diagnostic, Error, MAX_SEQUENCE, Orders, OrdersOptions, State, Store, StoreOptions, Timeout,
};
use jiff::Timestamp;
use std::ffi::OsStr;
use std::io::{self, Write};

/// What opening shows, in the order in which it can fail.
const OPENING: [(&str, &str); 5] = [
    ("url", "Correct DUEQ_URL or --url."),
    (
        "driver",
        "Change the setting named, or install the driver: on Debian, tdsodbc or odbc-mariadb.",
    ),
    ("connection", "Check the host, port, database and TLS settings, and that the server runs."),
    ("login", "Check the user and password, and give the user the right that is named."),
    (
        "schema",
        "If this is the right database or file, run `dueq migrate`. For a newer schema, upgrade dueq.",
    ),
];
/// A SQLite store has this in place of a driver, a connection and a login.
const FILE: (&str, &str) =
    ("file", "docs/sqlite.md says where the file may be, who may open it, and how to restore it.");
const DURABILITY: &str = "Change that on the server, or let the user read it. A service opens this store only if \
    it is relaxed, and may then lose its last writes in a crash.";
const PERMISSIONS: &str = "On SQL Server add the user to the role dueq_user, on MySQL grant EXECUTE on the \
    database, and on Redis give it the ACL rules in docs/redis.md.";
const CLOCK: &str = "Run NTP on both hosts. Delays are safe, but due times given as a date, and the year of an order number, are off by this.";
const TOLERATED_CLOCK_MS: i64 = 1000;

struct Report<'a> {
    out: &'a mut dyn Write,
    exit: Exit,
}

pub fn run(arguments: &StoreArguments, out: &mut dyn Write) -> Result<Exit> {
    let (url, mut report) = (arguments.url()?, Report { out, exit: Exit::Done });
    let opened = Store::open(url, &arguments.for_looking());
    let is_file = has_scheme(url, "sqlite");
    let failed_step = opened.as_ref().err().map(|error| match error {
        Error::Invalid(_) | Error::TooLarge(_) => 0,
        Error::Schema(_) => 4,
        _ if is_file => 1,
        Error::Unsupported(_) => 1,
        Error::Denied(_) => 3,
        _ => 2,
    });
    for (name, _) in &OPENING[..failed_step.unwrap_or(OPENING.len())] {
        report.good(name, "")?;
    }
    match opened {
        Ok(store) => examine(&store, arguments, &mut report)?,
        Err(error) => {
            let step = failed_step.unwrap_or_default();
            let (name, mend) = if is_file && step == 1 { FILE } else { OPENING[step] };
            report.bad(Exit::Failure, name, error, mend)?;
        }
    }
    Ok(report.exit)
}

fn examine(store: &Store, arguments: &StoreArguments, report: &mut Report) -> Result<()> {
    let unsynced = if arguments.relaxed { Exit::NotDoneOrWarning } else { Exit::Failure };
    let url = arguments.url()?;
    match Store::open(url, &StoreOptions { relaxed: false, ..arguments.for_looking() }) {
        Ok(_) => report.good("durability", "every write is synced")?,
        Err(error) => {
            report.bad(unsynced, "durability", crate::describe(&error.into()), DURABILITY)?
        }
    }
    match try_calls(
        store,
        &Opened::new(store, format!("dueq-doctor-{}", Timestamp::now()).as_bytes())?,
    ) {
        Ok(()) => report.good("permissions", "")?,
        Err(error @ Error::Schema(_)) => {
            report.bad(Exit::Failure, "schema", error, OPENING[4].1)?
        }
        Err(error) => report.bad(Exit::Failure, "permissions", error, PERMISSIONS)?,
    }
    for Diagnostic { subject, problem, remedy, is_warning } in
        store.diagnostics().unwrap_or_default()
    {
        if is_warning {
            report.bad(Exit::NotDoneOrWarning, subject, problem, remedy)?;
        } else {
            report.line("note", subject, &format!("{problem}. {remedy}"))?;
        }
    }
    let before = Timestamp::now().as_millisecond();
    match store.unix_ms().map(|theirs| theirs - before.midpoint(Timestamp::now().as_millisecond()))
    {
        Ok(ahead) if ahead.abs() <= TOLERATED_CLOCK_MS => {
            report.good("clock", &format!("the store's differs by {ahead:+} ms"))?
        }
        Ok(ahead) => report.bad(
            Exit::NotDoneOrWarning,
            "clock",
            format!("the store's differs by {ahead:+} ms"),
            CLOCK,
        )?,
        Err(error) => report.bad(Exit::Failure, "clock", error, PERMISSIONS)?,
    }
    match Orders::open(store, &OrdersOptions::default())
        .and_then(|orders| orders.counter(orders.year()))
    {
        Ok(next) if next > MAX_SEQUENCE.into() => {
            report.bad(
                Exit::Failure,
                "numbers",
                "all of this year's are used",
                "There are no more until the new year.",
            )?;
        }
        Ok(next) if next > i64::from(MAX_SEQUENCE) / 10 * 9 => {
            report.bad(
                Exit::NotDoneOrWarning,
                "numbers",
                "over 90% of this year's are used",
                "Lower max_block, which wastes some.",
            )?;
        }
        Ok(next) => report.good("numbers", &format!("the next is {next}"))?,
        Err(Error::Unsupported(why)) => report.line("note", "numbers", &why)?,
        // Queues on Redis need no migration, so a store without counters may be all that is wanted.
        Err(Error::Schema(why))
            if !["sqlite", "odbc"].iter().any(|scheme| has_scheme(url, scheme)) =>
        {
            report.line("note", "numbers", &why)?
        }
        Err(error) => report.bad(
            Exit::Failure,
            "numbers",
            error,
            "Mend the table order_sequence, or the rights to it.",
        )?,
    }
    Ok(())
}

fn has_scheme(url: &OsStr, scheme: &str) -> bool {
    let found = url.as_encoded_bytes().trim_ascii().split(|&byte| byte == b':').next();
    found.is_some_and(|found| found.eq_ignore_ascii_case(scheme.as_bytes()))
}

/// Makes each kind of round trip on a queue that does not exist, where none can change anything.
fn try_calls(store: &Store, Opened { queue, .. }: &Opened) -> dueq::Result<()> {
    let calls = [
        store.queues().err(),
        queue.cancel(b"key").err(),
        queue.receive(Timeout::from_millis(50)).err(),
        queue.stats().err(),
        queue.schedules().err(),
        queue.list(State::Dead, None, 1).err(),
        queue.find_id(1).err(),
    ];
    calls.into_iter().flatten().find(Error::is_failure).map_or(Ok(()), Err)
}

impl Report<'_> {
    fn good(&mut self, name: &str, detail: &str) -> io::Result<()> {
        self.line("ok", name, detail)
    }

    fn bad(
        &mut self,
        exit: Exit,
        name: &str,
        problem: impl ToString,
        mend: &str,
    ) -> io::Result<()> {
        self.exit = self.exit.max(exit);
        self.line(if exit == Exit::Failure { "FAIL" } else { "WARN" }, name, &problem.to_string())?;
        self.line("", "", mend)
    }

    fn line(&mut self, verdict: &str, name: &str, detail: &str) -> io::Result<()> {
        writeln!(
            self.out,
            "{}",
            format!("{verdict:6}{name:13}{}", text::printable(detail)).trim_end()
        )
    }
}
