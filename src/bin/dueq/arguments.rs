//! The command line. Doc comments here, and on the subcommands in their own files, are the help and the man page.

use crate::cursor::Cursor;
use crate::orders::OrdersCommand;
use crate::rate::Rate;
use crate::schedule::ScheduleCommand;
use crate::sequence::SequenceCommand;
use crate::threshold::Threshold;
use crate::when;
use clap::{Args, Parser, Subcommand, ValueEnum};
use dueq::{Dialect, Due, State};
use std::ffi::OsString;
use std::time::Duration;

const EXIT_STATUS: &str = "Exit status: 0 done; 1 not done (no such message, duplicate, too late, empty, \
    declined) or a --warn threshold; 2 a --critical threshold; 3 a failure.";

/// Looks after dueq's queues and order numbers
#[derive(Parser)]
#[command(name = "dueq", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(flatten)]
    pub store: StoreArguments,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Store")]
pub struct StoreArguments {
    /// sqlite:PATH, odbc:CONNECTION STRING or redis://... The variable keeps a password out of the process list
    #[arg(long, env = "DUEQ_URL", hide_env_values = true, global = true)]
    pub url: Option<OsString>,
    /// Allow writes to a store that does not sync them
    #[arg(long, global = true)]
    pub relaxed: bool,
    /// How long each round trip may take
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = when::duration, global = true)]
    pub timeout: Duration,
}

#[derive(Subcommand)]
pub enum Command {
    /// Count the messages of every queue
    Queues(Counting),
    /// Count the messages of one queue
    Stats {
        /// The name of the queue
        queue: OsString,
        #[command(flatten)]
        counting: Counting,
    },
    /// List messages, a page at a time
    List {
        /// The name of the queue
        queue: OsString,
        /// Only those in these states, separated by commas
        #[arg(long, value_delimiter = ',')]
        state: Vec<StateName>,
        /// The size of a page
        #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=100_000))]
        limit: u32,
        /// Go on from where the page before ended
        #[arg(long, value_name = "CURSOR")]
        after: Option<Cursor>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show one message, without leasing it
    Show {
        #[command(flatten)]
        message: OneMessage,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Print only the body: exactly, unless to a terminal
        #[arg(long, conflicts_with = "json")]
        body: bool,
    },
    /// Send standard input as a message
    Send {
        /// The name of the queue
        queue: OsString,
        /// Unique among the queue's messages, and needed to cancel it
        #[arg(long)]
        key: Option<OsString>,
        #[command(flatten)]
        due: DueArguments,
        #[command(flatten)]
        options: Sending,
    },
    /// Take the next message, print its body and acknowledge it
    Receive {
        /// The name of the queue
        queue: OsString,
        /// How long to wait for one
        #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = when::duration)]
        wait: Duration,
        /// Hand it back instead. It counts as delivered, so it can no longer be cancelled: to look, use show
        #[arg(long)]
        release: bool,
    },
    /// Withdraw a message that has never been delivered
    Cancel(OneMessage),
    /// Move the due time of a message that has never been delivered
    #[command(mut_group("due", |group| group.required(true)))]
    Reschedule {
        #[command(flatten)]
        message: OneMessage,
        #[command(flatten)]
        due: DueArguments,
        /// Leave it if it is already due later
        #[arg(long)]
        only_later: bool,
    },
    /// Make a message ready that is delayed, or waiting to come again after a failure
    RetryNow(OneMessage),
    /// Remove one message, whatever its state
    Delete(OneMessage),
    /// Make dead messages ready again: all of them, or the one named
    Redrive {
        /// The name of the queue
        queue: OsString,
        #[command(flatten)]
        which: Which,
    },
    /// Remove all the messages in some states, or the one named. It asks first
    #[command(mut_group("which", |group| group.args(["state", "all"]).required(true)))]
    Purge {
        /// The name of the queue
        queue: OsString,
        #[command(flatten)]
        which: Which,
        /// The states to empty, separated by commas
        #[arg(long, value_delimiter = ',')]
        state: Vec<StateName>,
        /// Every state
        #[arg(long)]
        all: bool,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
    /// Stop a queue's deliveries on every host. Sends go on
    Pause {
        /// The name of the queue
        queue: OsString,
        /// Resume by itself after this long [default: only by `dueq resume`]
        #[arg(long = "for", value_name = "DURATION", value_parser = when::duration)]
        duration: Option<Duration>,
    },
    /// End a pause
    Resume {
        /// The name of the queue
        queue: OsString,
    },
    /// Limit the rate of a queue's deliveries, over all hosts
    Limit {
        /// The name of the queue
        queue: OsString,
        /// A count and a duration, such as 100/s or 500/10m, or "none"
        rate: Rate,
    },
    /// Messages that are sent by a cron expression
    #[command(subcommand)]
    Schedule(ScheduleCommand),
    /// Order numbers and their counters
    #[command(subcommand)]
    Orders(OrdersCommand),
    /// Sequences of any pattern, and their counters
    #[command(subcommand)]
    Sequence(SequenceCommand),
    /// Create, upgrade or repair the schema
    Migrate(Replacing),
    /// Print the script that creates or upgrades the schema on a SQL server
    Schema {
        server: Server,
        #[command(flatten)]
        replacing: Replacing,
    },
    /// Check the driver, login, schema, durability, permissions and clock
    Doctor,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a directory
    Man { directory: std::path::PathBuf },
}

#[derive(Args)]
pub struct Sending {
    /// Deliver it after the earlier messages of this group, and before the later ones
    #[arg(long)]
    pub group: Option<OsString>,
    /// From -3 to 3. The higher is delivered first
    #[arg(long, default_value_t = 0, allow_negative_numbers = true, value_parser = clap::value_parser!(i32).range(-3..=3))]
    pub priority: i32,
    /// Give the stored message with this key the new body and due time, if it was never delivered
    #[arg(long, requires = "key")]
    pub replace: bool,
}

#[derive(Args)]
pub struct Counting {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print Prometheus's text format
    #[arg(long, conflicts_with = "json")]
    pub prometheus: bool,
    /// Keep counting, every 2 s or as in --watch=10s
    #[arg(long, value_name = "DURATION", num_args = 0..=1, require_equals = true, default_missing_value = "2s", value_parser = when::duration)]
    pub watch: Option<Duration>,
    /// Exit with 1 when a figure reaches its limit, as in ready=1000,age=5m. The figures are ready, delayed, leased, dead, behind, age and lease-age
    #[arg(long, value_name = "LIMITS", value_delimiter = ',', conflicts_with = "watch")]
    pub warn: Vec<Threshold>,
    /// Exit with 2 when a figure reaches its limit
    #[arg(long, value_name = "LIMITS", value_delimiter = ',', conflicts_with = "watch")]
    pub critical: Vec<Threshold>,
}

#[derive(Args)]
#[command(mut_group("which", |group| group.required(true)))]
pub struct OneMessage {
    /// The name of the queue
    pub queue: OsString,
    #[command(flatten)]
    pub which: Which,
}

#[derive(Args)]
#[group(id = "which", multiple = false)]
pub struct Which {
    /// The message with this key
    #[arg(long)]
    pub key: Option<OsString>,
    /// The message with this id
    #[arg(long)]
    pub id: Option<u64>,
}

#[derive(Args)]
#[group(id = "due", multiple = false)]
pub struct DueArguments {
    /// Due after this long, such as 30m or "2 days 6 hours"
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    delay: Option<Duration>,
    /// Due at this time, such as "2027-01-31 09:00" here or 2027-01-31T09:00+08:00
    #[arg(long, value_name = "TIME", value_parser = when::unix_ms)]
    at: Option<i64>,
}

#[derive(Args)]
pub struct Replacing {
    /// Replace procedures named enqueue and dequeue that dueq did not install
    #[arg(long)]
    pub replace_procedures: bool,
}

#[derive(Args)]
pub struct Zone {
    /// The IANA zone whose calendar gives the date [default: the system's]
    #[arg(long, value_name = "ZONE")]
    pub time_zone: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum StateName {
    Ready,
    Delayed,
    Leased,
    Dead,
    Behind,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Server {
    Sqlserver,
    #[value(alias = "mariadb")]
    Mysql,
}

impl DueArguments {
    pub fn get(&self) -> Due {
        self.at.map_or(Due::In(self.delay.unwrap_or_default()), Due::At)
    }
}

impl From<StateName> for State {
    fn from(name: StateName) -> Self {
        State::ALL[name as usize]
    }
}

impl From<Server> for Dialect {
    fn from(server: Server) -> Self {
        match server {
            Server::Sqlserver => Self::SqlServer,
            Server::Mysql => Self::MySql,
        }
    }
}
