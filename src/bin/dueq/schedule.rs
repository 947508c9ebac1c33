//! `schedule`.

use crate::arguments::StoreArguments;
use crate::{change, text, when};
use anyhow::Result;
use clap::Subcommand;
use dueq::Schedule;
use serde_json::{Value, json};
use std::ffi::OsString;
use std::io::{self, Write};

#[derive(Subcommand)]
pub enum ScheduleCommand {
    /// Send a message at each time of a cron expression, or change a schedule that has this name
    Add {
        /// The name of the queue
        queue: OsString,
        /// The name of the schedule
        name: OsString,
        /// Five fields, or six with seconds first, in quotes: "30 2 * * *"
        cron: String,
        /// The IANA zone in which the expression is read [default: the system's]
        #[arg(long, value_name = "ZONE")]
        time_zone: Option<String>,
        /// The body of each message [default: standard input]
        #[arg(long, value_name = "TEXT")]
        body: Option<OsString>,
    },
    /// List a queue's schedules, and the time of each one's next run
    List {
        /// The name of the queue
        queue: OsString,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove a schedule, and its runs that have not been delivered
    Remove {
        /// The name of the queue
        queue: OsString,
        /// The name of the schedule
        name: OsString,
    },
}

pub fn run(store: &StoreArguments, command: ScheduleCommand, out: &mut dyn Write) -> Result<()> {
    match command {
        ScheduleCommand::Add { queue, name, cron, time_zone, body } => {
            let (opened, name) = (store.create(&queue)?, name.as_encoded_bytes());
            let body = body.map_or_else(change::read_body, |body| Ok(body.into_encoded_bytes()))?;
            opened
                .telling_if_new(|queue| queue.schedule(name, &cron, time_zone.as_deref(), &body))?;
            let mut schedules = opened.queue.schedules()?;
            schedules.retain(|schedule| schedule.name == name);
            Ok(list(&schedules, false, out)?)
        }
        ScheduleCommand::List { queue, json } => {
            let opened = store.look(&queue)?;
            let schedules = opened.queue.schedules()?;
            if schedules.is_empty() {
                opened.check_exists()?;
            }
            Ok(list(&schedules, json, out)?)
        }
        ScheduleCommand::Remove { queue, name } => {
            let opened = store.change(&queue)?;
            opened.checked(opened.queue.unschedule(name.as_encoded_bytes())).map_err(|error| {
                match error.downcast_ref() {
                    Some(dueq::Error::NotFound) => {
                        error.context("no such schedule: `dueq schedule list` lists them")
                    }
                    _ => error,
                }
            })
        }
    }
}

fn list(schedules: &[Schedule], json: bool, out: &mut dyn Write) -> io::Result<()> {
    if json {
        return text::write_json(&schedules.iter().map(as_json).collect(), out);
    }
    let row = |Schedule { name, cron, time_zone, next_unix_ms, body_len }: &Schedule| {
        let [name, cron, time_zone] =
            [name, cron.as_bytes(), time_zone.as_bytes()].map(text::escape);
        format!("{name}\t{cron}\t{time_zone}\t{}\t{body_len}", when::show_time(*next_unix_ms))
    };
    let heading = "NAME\tCRON\tTIME ZONE\tNEXT RUN\tBYTES".to_owned();
    text::write_table([heading].into_iter().chain(schedules.iter().map(row)), out)
}

fn as_json(Schedule { name, cron, time_zone, next_unix_ms, body_len }: &Schedule) -> Value {
    let mut object = json!({ "cron": cron, "time_zone": time_zone, "next_unix_ms": next_unix_ms, "body_len": body_len });
    text::set_bytes(&mut object, "name", Some(name));
    object
}
