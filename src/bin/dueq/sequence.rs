//! `sequence`.

use crate::arguments::{StoreArguments, Zone};
use crate::{Exit, stdio, text};
use anyhow::Result;
use clap::{Args, Subcommand};
use dueq::{Counter, Numbered, Sequence, SequenceOptions, StoreOptions};
use serde_json::json;
use std::io::{self, Write};

/// A raise cannot be undone, so one this large may be a slip worth asking about.
const LARGE_SKIP: i64 = 1_000_000;
const HEADING: &str = "KEY\tNEXT";

#[derive(Subcommand)]
pub enum SequenceCommand {
    /// Issue the next number
    Next {
        #[command(flatten)]
        key: SequenceKey,
        /// The last number of each key
        #[arg(long, value_name = "NUMBER", default_value_t = dueq::DEFAULT_LAST)]
        last: u64,
        /// Print JSON, with the key that the number belongs to
        #[arg(long)]
        json: bool,
    },
    /// Show the next number, without issuing it
    Show {
        #[command(flatten)]
        key: SequenceKey,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Move a counter up, as after restoring a backup. It never moves down
    Raise {
        #[command(flatten)]
        key: SequenceKey,
        /// The next number to issue
        #[arg(value_parser = clap::value_parser!(u64).range(1..=dueq::MAX_LAST + 1))]
        next: u64,
        /// Do not ask before skipping more than a million numbers
        #[arg(long, short)]
        yes: bool,
    },
    /// List every counter, those of order numbers too
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct SequenceKey {
    /// A key, or a pattern such as REFUND_%Y%m%d for today's key
    pub pattern: String,
    #[command(flatten)]
    pub zone: Zone,
}

pub fn run(store: &StoreArguments, command: SequenceCommand, out: &mut dyn Write) -> Result<Exit> {
    let open = |options: StoreOptions, SequenceKey { pattern, zone }, last| -> Result<Sequence> {
        let sequence = SequenceOptions { time_zone: zone.time_zone, last, max_block: 1 };
        Ok(Sequence::open(&store.open(&options)?, pattern.trim(), &sequence)?)
    };
    match command {
        SequenceCommand::Next { key, last, json } => {
            stdio::check_output()?;
            let Numbered { key, number } = open(store.for_changing(), key, last)?.next()?;
            match json {
                true => text::write_json(&json!({ "key": key, "number": number }), out)?,
                false => writeln!(out, "{number}")?,
            }
        }
        // With the smallest last number, a narrow column is no reason to refuse.
        SequenceCommand::Show { key, json } => {
            show(&open(store.for_looking(), key, 1)?.counter()?, json, out)?
        }
        SequenceCommand::Raise { key, next, yes } => {
            let sequence = open(store.for_changing(), key, (next - 1).max(1))?;
            let Numbered { key, number } = sequence.counter()?;
            if !may_skip(next as i64 - number as i64, &format!("numbers of {key}"), yes)? {
                return Ok(Exit::NotDoneOrWarning);
            }
            show(&sequence.raise(next)?, false, out)?;
        }
        SequenceCommand::List { json } => {
            list(&store.open(&store.for_looking())?.counters()?, json, out)?
        }
    }
    Ok(Exit::Done)
}

/// Asks before a raise that skips many of `what`, and tells of one that will do nothing.
pub fn may_skip(skipped: i64, what: &str, yes: bool) -> Result<bool> {
    if skipped < 0 {
        text::tell("the counter is higher already, and never moves down");
    }
    Ok(skipped <= LARGE_SKIP || yes || text::confirm(&format!("Skip {skipped} {what} for good"))?)
}

fn show(Numbered { key, number }: &Numbered, json: bool, out: &mut dyn Write) -> io::Result<()> {
    match json {
        true => text::write_json(&json!({ "key": key, "next": number }), out),
        false => text::write_table([HEADING.into(), format!("{key}\t{number}")], out),
    }
}

fn list(counters: &[Counter], json: bool, out: &mut dyn Write) -> io::Result<()> {
    if json {
        let fields = |counter: &Counter| json!({ "key": String::from_utf8_lossy(&counter.key), "next": counter.next });
        return text::write_json(&counters.iter().map(fields).collect(), out);
    }
    let row = |counter: &Counter| {
        format!(
            "{}\t{}",
            text::escape(&counter.key),
            counter.next.map_or("-".into(), |next| next.to_string())
        )
    };
    text::write_table([HEADING.into()].into_iter().chain(counters.iter().map(row)), out)
}
