//! The embedded store: one SQLite file in WAL mode, shared by the processes of one host.

/// The text of `sql/NAME.sql`.
macro_rules! sql {
    ($name:literal) => {
        include_str!(concat!("sql/", $name, ".sql"))
    };
}

mod bodies;
mod change;
mod claim;
mod connection;
mod contents;
mod counter;
mod diagnostics;
mod error;
mod files;
mod joined;
mod layout;
mod location;
mod look;
mod migration;
mod next_visible;
mod repair;
mod schedule;
mod schema;
mod session;
mod setting;
mod spelling;
mod wake;
mod writers;

pub use joined::JoinedSqlite;

use crate::Result;
use crate::StoreOptions;
use crate::store::contract::notifier::Notifier;
use crate::store::contract::{Backend, Connection, Migrator, Profile, Sharing};
use crate::sys::fork::{self, Scope};
use crate::time::Deadline;
use connection::SqliteConnection;
use location::Location;
use migration::Migration;
use schema::Allowed;
use std::ffi::OsStr;
use std::sync::Arc;
use std::time::Duration;
use wake::WakeFile;

/// Only a sender that died between its commit and its notice leaves anything for a poll to find.
const POLL: Duration = Duration::from_millis(250);

pub struct Sqlite {
    database: Arc<Database>,
    options: StoreOptions,
    /// The file needed no migration when it was opened.
    was_current: bool,
}

struct Database {
    location: Arc<Location>,
    relaxed: bool,
    wake: WakeFile,
}

impl Sqlite {
    pub fn open(path: &OsStr, options: &StoreOptions, deadline: Deadline) -> Result<Self> {
        let _pass = fork::enter_by(Scope::Local, deadline)?;
        let location = Arc::new(Location::new(spelling::parse(path)?)?);
        let (_, was_current) = schema::connect(&location, Allowed::by(options), deadline)?;
        let wake = WakeFile::new(&location);
        let database = Arc::new(Database { location, relaxed: options.relaxed, wake });
        Ok(Self { database, options: options.clone(), was_current })
    }
}

impl Backend for Sqlite {
    fn profile(&self) -> Profile {
        Profile { remote: false, sharing: Sharing::Everything, poll: POLL..=POLL }
    }

    fn connect(&self, deadline: Deadline) -> Result<Box<dyn Connection>> {
        let database = Arc::clone(&self.database);
        Ok(Box::new(SqliteConnection::open(database, Allowed::default(), deadline)?))
    }

    fn migrator(&self, deadline: Deadline) -> Result<Option<Box<dyn Migrator>>> {
        if self.was_current && !self.options.migrate {
            return Ok(None);
        }
        let (database, allowed) = (Arc::clone(&self.database), Allowed::by(&self.options));
        let connection = SqliteConnection::open(database, allowed, deadline)?;
        Ok(Some(Box::new(Migration::new(connection, &self.options)?)))
    }

    fn notifier(&self) -> &dyn Notifier {
        &self.database.wake
    }
}
