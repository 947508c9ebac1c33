//! The operator's command.

use clap::{Parser, Subcommand, ValueEnum};
use dueq::{Dialect, Store, StoreOptions};
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// The store. The variable keeps a password out of the process list.
    #[arg(long, env = "DUEQ_URL", hide_env_values = true, global = true)]
    url: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Create or upgrade the schema
    Migrate {
        /// Replace procedures named enqueue and dequeue that dueq did not install
        #[arg(long)]
        replace_procedures: bool,
    },
    /// Print the script that creates the schema
    Schema {
        server: Server,
        /// Replace procedures named enqueue and dequeue that dueq did not install
        #[arg(long)]
        replace_procedures: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Server {
    Sqlserver,
    Mysql,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match arguments.command {
        Command::Schema { server, replace_procedures } => {
            let dialect = match server {
                Server::Sqlserver => Dialect::SqlServer,
                Server::Mysql => Dialect::MySql,
            };
            print!("{}", dialect.schema_script(replace_procedures));
        }
        Command::Migrate { replace_procedures } => {
            let options = StoreOptions {
                migrate: true,
                relaxed: true,
                replace_procedures,
                ..StoreOptions::default()
            };
            if let Err(error) = Store::open(arguments.url.unwrap_or_default(), &options) {
                eprintln!("dueq: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
