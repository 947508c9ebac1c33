//! `queues` and `stats`.

use crate::arguments::{Counting, StoreArguments};
use crate::open::Opened;
use crate::{Exit, text, when};
use anyhow::Result;
use dueq::{Stats, Store};
use serde_json::{Value, json};
use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

type Counts = Vec<(Vec<u8>, Stats)>;

pub fn run(
    arguments: &StoreArguments,
    only: Option<&OsStr>,
    counting: &Counting,
    out: &mut dyn Write,
) -> Result<Exit> {
    let store = arguments.open(&arguments.for_looking())?;
    let mut counts = count(&store, only)?;
    let Some(interval) = counting.watch else {
        // A monitor's verdict stands even if nobody reads the figures.
        let exit = judge(&counts, counting);
        return write(&counts, only.is_some(), counting, out).map(|()| exit).or_else(|error| {
            match exit {
                Exit::Done => Err(error.into()),
                _ => Ok(exit),
            }
        });
    };
    loop {
        if io::stdout().is_terminal() && !counting.json {
            write!(out, "\x1b[H\x1b[2J")?;
        }
        write(&counts, only.is_some(), counting, out)?;
        counts = loop {
            std::thread::sleep(interval.max(Duration::from_millis(50)));
            match count(&store, only) {
                Ok(counts) => break counts,
                Err(error) => text::tell(&format!("dueq: {error:#}")),
            }
        };
    }
}

fn count(store: &Store, only: Option<&OsStr>) -> Result<Counts> {
    let names = match only {
        Some(name) => vec![name.as_encoded_bytes().to_vec()],
        None => store.queues()?,
    };
    let count = |name: Vec<u8>| {
        let opened = Opened::new(store, &name)?;
        let stats = opened.queue.stats()?;
        if only.is_some() && stats == Stats::default() {
            opened.check_exists()?;
        }
        Ok((name, stats))
    };
    names.into_iter().map(count).collect()
}

fn judge(counts: &Counts, counting: &Counting) -> Exit {
    let mut exit = Exit::Done;
    let levels = [
        ("warning", &counting.warn, Exit::NotDoneOrWarning),
        ("critical", &counting.critical, Exit::Critical),
    ];
    for (level, thresholds, level_exit) in levels {
        for (name, stats) in counts {
            for threshold in thresholds.iter().filter(|threshold| threshold.is_reached(stats)) {
                text::tell(&format!(
                    "{level}: {} has reached {}",
                    text::escape(name),
                    threshold.text
                ));
                exit = level_exit;
            }
        }
    }
    exit
}

fn write(
    counts: &Counts,
    is_one: bool,
    counting: &Counting,
    out: &mut dyn Write,
) -> io::Result<()> {
    if counting.json {
        let mut objects: Vec<_> = counts.iter().map(as_json).collect();
        text::write_json(&if is_one { objects.remove(0) } else { objects.into() }, out)?;
    } else if counting.prometheus {
        write_prometheus(counts, out)?;
    } else {
        let row = |(name, Stats { ready, delayed, leased, dead, oldest_ready_age_ms }): &(
            Vec<u8>,
            Stats,
        )| {
            let age =
                if *ready == 0 { "-".into() } else { when::show_duration(*oldest_ready_age_ms) };
            format!("{}\t{ready}\t{delayed}\t{leased}\t{dead}\t{age}", text::escape(name))
        };
        let heading = "QUEUE\tREADY\tDELAYED\tLEASED\tDEAD\tOLDEST READY".to_owned();
        text::write_table([heading].into_iter().chain(counts.iter().map(row)), out)?;
    }
    out.flush()
}

fn as_json((name, stats): &(Vec<u8>, Stats)) -> Value {
    let Stats { ready, delayed, leased, dead, oldest_ready_age_ms } = stats;
    let mut object = json!({
        "ready": ready, "delayed": delayed, "leased": leased, "dead": dead, "oldest_ready_age_ms": oldest_ready_age_ms
    });
    text::set_bytes(&mut object, "queue", Some(name));
    object
}

fn write_prometheus(counts: &Counts, out: &mut dyn Write) -> io::Result<()> {
    let label = |name| text::escape(name).replace('\\', "\\\\").replace('"', "\\\"");
    writeln!(out, "# HELP dueq_messages Messages in each state.\n# TYPE dueq_messages gauge")?;
    for (name, stats) in counts {
        for state in dueq::State::ALL {
            writeln!(
                out,
                "dueq_messages{{queue=\"{}\",state=\"{state}\"}} {}",
                label(name),
                stats.count(state)
            )?;
        }
    }
    let age = "dueq_oldest_ready_age_seconds";
    writeln!(
        out,
        "# HELP {age} How long the oldest ready message has been ready.\n# TYPE {age} gauge"
    )?;
    for (name, stats) in counts {
        writeln!(
            out,
            "{age}{{queue=\"{}\"}} {}",
            label(name),
            stats.oldest_ready_age_ms as f64 / 1000.0
        )?;
    }
    Ok(())
}
