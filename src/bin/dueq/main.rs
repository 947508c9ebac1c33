//! The operator's command.

mod arguments;
mod change;
mod controls;
mod count;
mod cursor;
mod doctor;
mod look;
mod migrate;
mod open;
mod orders;
mod rate;
mod schedule;
mod sequence;
mod stdio;
mod sweep;
mod text;
mod threshold;
mod when;
#[path = "../../sys/unix/zone_setting.rs"]
mod zone_setting;

use anyhow::Result;
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use dueq::Dialect;
use orders::OrdersCommand;
use sequence::SequenceCommand;
use std::io::{self, LineWriter, Write};
use std::process::ExitCode;

/// As monitoring plugins have them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done,
    NotDoneOrWarning,
    Critical,
    Failure,
}

fn main() -> ExitCode {
    let exit = match Arguments::try_parse() {
        Ok(arguments) => {
            let may_go_unread = may_go_unread(&arguments.command);
            let out = stdio::Output::open().map_err(Into::into);
            match out.and_then(|out| run(arguments, &mut LineWriter::new(out))) {
                Ok(exit) => exit,
                Err(error) if may_go_unread && is_broken_pipe(&error) => Exit::Done,
                Err(error) => report(&error),
            }
        }
        Err(error) => {
            let _ = error.print();
            if error.use_stderr() { Exit::Failure } else { Exit::Done }
        }
    };
    ExitCode::from(exit as u8)
}

/// Whether the command has succeeded even if its reader stops early, as `head` does.
fn may_go_unread(command: &Command) -> bool {
    !matches!(
        command,
        Command::Receive { .. }
            | Command::Orders(OrdersCommand::Next { .. })
            | Command::Sequence(SequenceCommand::Next { .. })
            | Command::Doctor
    )
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn report(error: &anyhow::Error) -> Exit {
    text::tell(&format!("dueq: {}", describe(error)));
    match error.downcast_ref::<dueq::Error>() {
        Some(error) if !error.is_failure() => Exit::NotDoneOrWarning,
        _ => Exit::Failure,
    }
}

/// The library's words, with this command's options in place of its flags.
fn describe(error: &anyhow::Error) -> String {
    let hint = match error.downcast_ref() {
        Some(dueq::Error::TooLate) => " (`dueq delete` removes it anyway)",
        _ => "",
    };
    format!("{error}{hint}")
        .replace("DUEQ_STORE_RELAXED", "--relaxed")
        .replace("give time_zone", "give --time-zone")
        .replace("in key_pattern", "in --key-pattern")
}

fn run(Arguments { store, command }: Arguments, out: &mut dyn Write) -> Result<Exit> {
    match command {
        Command::Queues(counting) => return count::run(&store, None, &counting, out),
        Command::Stats { queue, counting } => {
            return count::run(&store, Some(&queue), &counting, out);
        }
        Command::Doctor => return doctor::run(&store, out),
        Command::List { queue, state, limit, after, json } => {
            let page = look::Page {
                states: state.into_iter().map(Into::into).collect(),
                limit: limit as usize,
                after,
            };
            look::list(&store.look(&queue)?, &page, json, out)?;
        }
        Command::Show { message, json, body } => {
            let opened = store.look(&message.queue)?;
            let entry = opened.find(&message.which)?;
            if body {
                text::write_body(entry.body().unwrap_or_default(), out)?
            } else {
                look::show(&opened, &entry, json, out)?
            }
        }
        Command::Send { queue, key, due, options } => {
            change::send(&store, &queue, key.as_deref(), due.get(), &options)?
        }
        Command::Receive { queue, wait, release } => {
            change::receive(&store.change(&queue)?, wait, release, out)?
        }
        Command::Cancel(message) => {
            change::by_key(&store, &message, |queue, key| queue.cancel(key))?
        }
        Command::Reschedule { message, due, only_later } => {
            let options = dueq::RescheduleOptions { only_later, even_retrying: false };
            change::by_key(&store, &message, |queue, key| {
                queue.reschedule_with(key, due.get(), options)
            })?;
            change::tell_if_past(due.get());
        }
        Command::RetryNow(message) => {
            change::retry_now(&store.change(&message.queue)?, &message.which)?
        }
        Command::Delete(message) => change::delete(&store.change(&message.queue)?, &message.which)?,
        Command::Redrive { queue, which } => sweep::redrive(&store.change(&queue)?, &which, out)?,
        Command::Purge { queue, which, state, all, yes } => {
            let states = if all {
                dueq::State::ALL.into()
            } else {
                state.into_iter().map(Into::into).collect()
            };
            return sweep::purge(&store.change(&queue)?, &which, states, yes, out);
        }
        Command::Pause { queue, duration } => store.control(&queue)?.pause(duration)?,
        Command::Resume { queue } => store.control(&queue)?.resume()?,
        Command::Limit { queue, rate } => store.control(&queue)?.limit(rate.0)?,
        Command::Schedule(command) => schedule::run(&store, command, out)?,
        Command::Orders(command) => return orders::run(&store, command, out),
        Command::Sequence(command) => return sequence::run(&store, command, out),
        Command::Migrate(arguments::Replacing { replace_procedures }) => {
            migrate::run(&store, replace_procedures, out)?
        }
        Command::Schema { server, replacing } => {
            out.write_all(
                Dialect::from(server).schema_script(replacing.replace_procedures).as_bytes(),
            )?;
        }
        Command::Completions { shell } => {
            // It would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "dueq", &mut script);
            out.write_all(&script)?;
        }
        Command::Man { directory } => {
            std::fs::create_dir_all(&directory)?;
            clap_mangen::generate_to(Arguments::command(), directory)?;
        }
    }
    out.flush()?;
    Ok(Exit::Done)
}
