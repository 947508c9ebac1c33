//! `orders`.

use crate::arguments::{StoreArguments, Zone};
use crate::{Exit, sequence, stdio, text};
use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};
use dueq::{MAX_SEQUENCE, OrderId, Orders, OrdersOptions, StoreOptions};
use serde_json::json;
use std::io::Write;

#[derive(Subcommand)]
pub enum OrdersCommand {
    /// Issue the next order number
    Next {
        /// The business type: 1 letter or digit
        business: String,
        /// The city code: 6 letters or digits
        city: String,
        /// The channel: 4 letters or digits
        channel: String,
        #[command(flatten)]
        counter: OrderCounter,
    },
    /// Split an order number into its fields
    Parse {
        number: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show how much of a year's sequence is used
    Show {
        #[command(flatten)]
        year: Year,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Move a year's counter up, as after restoring a backup. It never moves down
    Raise {
        /// The last order number that was issued, or the next sequence number to issue
        to: String,
        #[command(flatten)]
        year: Year,
        /// Do not ask before skipping more than a million numbers
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Year {
    /// [default: this year]
    #[arg(long, value_parser = clap::value_parser!(i16).range(1970..=9999))]
    pub year: Option<i16>,
    #[command(flatten)]
    pub counter: OrderCounter,
}

#[derive(Args)]
pub struct OrderCounter {
    /// The key of each year's counter, such as ORDER_%Y [default: %Y]
    #[arg(long, value_name = "PATTERN")]
    pub key_pattern: Option<String>,
    #[command(flatten)]
    pub zone: Zone,
}

pub fn run(store: &StoreArguments, command: OrdersCommand, out: &mut dyn Write) -> Result<Exit> {
    let open = |options: StoreOptions, OrderCounter { key_pattern, zone }| -> Result<Orders> {
        Ok(Orders::open(
            &store.open(&options)?,
            &OrdersOptions { time_zone: zone.time_zone, max_block: 1, key_pattern },
        )?)
    };
    match command {
        OrdersCommand::Next { business, city, channel, counter } => {
            stdio::check_output()?;
            writeln!(
                out,
                "{}",
                open(store.for_changing(), counter)?.next(business, city, channel)?
            )?;
        }
        OrdersCommand::Parse { number, json } => parse(&number.trim().parse()?, json, out)?,
        OrdersCommand::Show { year: Year { year, counter }, json } => {
            let orders = open(store.for_looking(), counter)?;
            let year = year.unwrap_or(orders.year());
            show(year, orders.counter(year)?, json, out)?;
        }
        OrdersCommand::Raise { to, year: Year { year, counter }, yes } => {
            let orders = open(store.for_changing(), counter)?;
            let (year, next) = match to.trim().parse::<OrderId>() {
                Ok(last) if year.is_none_or(|year| year == last.year()) => {
                    (last.year(), last.sequence() + 1)
                }
                Ok(last) => bail!("that number is of {}, and --year differs", last.year()),
                Err(_) => (
                    year.unwrap_or(orders.year()),
                    to.trim()
                        .parse()
                        .context("give an order number, or a sequence number in digits")?,
                ),
            };
            let skipped = i64::from(next) - orders.counter(year)?;
            if !sequence::may_skip(skipped, &format!("order numbers of {year}"), yes)? {
                return Ok(Exit::NotDoneOrWarning);
            }
            show(year, orders.raise(year, next)?, false, out)?;
        }
    }
    Ok(Exit::Done)
}

fn parse(id: &OrderId, json: bool, out: &mut dyn Write) -> std::io::Result<()> {
    let (business, city, channel, year, sequence) =
        (id.business(), id.city(), id.channel(), id.year(), id.sequence());
    if json {
        let fields = json!({ "business": business, "city": city, "channel": channel, "year": year, "sequence": sequence });
        return text::write_json(&fields, out);
    }
    let row = format!("{business}\t{city}\t{channel}\t{year}\t{sequence}");
    text::write_table(["BUSINESS\tCITY\tCHANNEL\tYEAR\tSEQUENCE".into(), row], out)
}

fn show(year: i16, next: i64, json: bool, out: &mut dyn Write) -> std::io::Result<()> {
    let used = next.saturating_sub(1).clamp(0, MAX_SEQUENCE.into());
    let left = i64::from(MAX_SEQUENCE) - used;
    if json {
        return text::write_json(
            &json!({ "year": year, "next": next, "used": used, "left": left }),
            out,
        );
    }
    let row = format!(
        "{year}\t{next}\t{used} ({:.2}%)\t{left}",
        used as f64 * 100.0 / f64::from(MAX_SEQUENCE)
    );
    text::write_table(["YEAR\tNEXT\tUSED\tLEFT".into(), row], out)
}
