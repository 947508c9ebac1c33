//! `queues` and `stats`.

use crate::arguments::{Counting, StoreArguments};
use crate::open::Opened;
use crate::{Exit, controls, text, when};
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
        let heading = "QUEUE\tREADY\tDELAYED\tLEASED\tDEAD\tOLDEST READY\tBEHIND\tOLDEST LEASE\tPAUSED\tLIMIT";
        text::write_table([heading.into()].into_iter().chain(counts.iter().map(as_row)), out)?;
    }
    out.flush()
}

fn as_row((name, stats): &(Vec<u8>, Stats)) -> String {
    let Stats { ready, delayed, leased, dead, behind, .. } = *stats;
    let age = |count, age_ms| if count == 0 { "-".into() } else { when::show_duration(age_ms) };
    let (ready_age, lease_age) =
        (age(ready, stats.oldest_ready_age_ms), age(leased, stats.oldest_lease_age_ms));
    let [pause, limit] =
        controls::as_text((stats.pause, stats.limit)).map(|text| text.unwrap_or("-".into()));
    format!(
        "{}\t{ready}\t{delayed}\t{leased}\t{dead}\t{ready_age}\t{behind}\t{lease_age}\t{pause}\t{limit}",
        text::escape(name)
    )
}

fn as_json((name, stats): &(Vec<u8>, Stats)) -> Value {
    let mut object = json!({
        "oldest_ready_age_ms": stats.oldest_ready_age_ms,
        "oldest_lease_age_ms": stats.oldest_lease_age_ms,
    });
    for state in dueq::State::ALL {
        object[state.to_string()] = stats.count(state).into();
    }
    text::set_bytes(&mut object, "queue", Some(name));
    controls::add_to_json(object, (stats.pause, stats.limit))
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
    type Gauge = (&'static str, &'static str, fn(&Stats) -> Option<f64>);
    let gauges: [Gauge; 4] = [
        (
            "oldest_ready_age_seconds",
            "How long the oldest ready message has been ready.",
            |stats| Some(stats.oldest_ready_age_ms as f64 / 1000.0),
        ),
        (
            "oldest_lease_age_seconds",
            "How long ago the oldest leased message was received.",
            |stats| Some(stats.oldest_lease_age_ms as f64 / 1000.0),
        ),
        ("paused", "1 if the queue is paused.", |stats| Some(stats.pause.is_some().into())),
        ("limit_per_second", "The deliveries that its limit allows.", |stats| {
            stats.limit.map(|limit| f64::from(limit.count) / limit.per.as_secs_f64())
        }),
    ];
    for (gauge, help, figure) in gauges {
        writeln!(out, "# HELP dueq_{gauge} {help}\n# TYPE dueq_{gauge} gauge")?;
        for (name, value) in counts.iter().filter_map(|(name, stats)| Some((name, figure(stats)?)))
        {
            writeln!(out, "dueq_{gauge}{{queue=\"{}\"}} {value}", label(name))?;
        }
    }
    Ok(())
}
