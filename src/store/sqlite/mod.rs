//! The embedded store: one SQLite file in WAL mode, shared by the processes of one host.

/// The text of `sql/NAME.sql`.
macro_rules! sql {
    ($name:literal) => {
        include_str!(concat!("sql/", $name, ".sql"))
    };
}

mod change;
mod connection;
mod error;
mod inherited;
mod look;
mod schema;
mod writers;

use super::StoreOptions;
use super::backend::{Backend, Connection, Profile, Sharing};
use super::bells::Bells;
use crate::sys::fork::{self, ForkAware};
use crate::sys::shared_page::{Shareable, SharedPage};
use crate::time::Deadline;
use crate::{Error, Result};
use connection::SqliteConnection;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use writers::Writers;

/// Only a sender that died between its commit and its bell leaves anything for a poll to find.
const POLL: Duration = Duration::from_millis(250);

pub struct Sqlite(Arc<Database>);

struct Database {
    /// Absolute, and through no symbolic link.
    path: PathBuf,
    relaxed: bool,
    hints: SharedPage<Hints>,
}

/// The file `PATH-wake`. It holds no data: losing it costs only promptness.
#[repr(C)]
struct Hints {
    bells: Bells,
    writers: Writers,
}

// SAFETY: both fields consist of atomics.
unsafe impl Shareable for Hints {}

impl Sqlite {
    pub fn open(path: &OsStr, options: &StoreOptions, deadline: Deadline) -> Result<Self> {
        let _pass = fork::enter_by(fork::Scope::Local, deadline)?;
        let path = absolute(path)?;
        let failed = |path: &Path, error| error::from_io(&error, path);
        schema::connect(&path, options.create, deadline)?;
        let path = path.canonicalize().map_err(|error| failed(&path, error))?;
        let wake = beside(&path, "-wake");
        let hints = SharedPage::open(&wake, &path).map_err(|error| failed(&wake, error))?;
        let database = Arc::new(Database { path, relaxed: options.relaxed, hints });
        fork::register(Arc::downgrade(&database) as _);
        Ok(Self(database))
    }
}

impl ForkAware for Database {
    fn before_fork(&self, _: Deadline) {
        inherited::note(&self.path);
    }
}

impl Backend for Sqlite {
    fn profile(&self) -> Profile {
        Profile { remote: false, sharing: Sharing::Everything, poll: POLL..=POLL }
    }

    fn connect(&self, deadline: Deadline) -> Result<Box<dyn Connection>> {
        Ok(Box::new(SqliteConnection::open(Arc::clone(&self.0), deadline)?))
    }

    fn bells(&self) -> &Bells {
        &self.0.hints.bells
    }
}

fn absolute(path: &OsStr) -> Result<PathBuf> {
    let why = match path.as_encoded_bytes() {
        b"" => "url has no path after sqlite:",
        b":memory:" => "url must name a file: for a queue in memory, use a ring or a delay queue",
        [b'/', b'/', next, ..] if *next != b'/' => {
            "url is ambiguous: write sqlite:shop.db or sqlite:/var/lib/shop.db, without the //"
        }
        _ => return path::absolute(path).map_err(|error| error::from_io(&error, Path::new(path))),
    };
    Err(Error::Invalid(why.into()))
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
