//! The operator's command.

mod delivery;
mod details;
mod environment;
mod on_call;
mod sequence;

pub use delivery::CASES as OF_DELIVERY;
pub use details::CASES as ON_SQLITE;
pub use environment::CASES as IN_ODD_ENVIRONMENTS;
pub use on_call::CASES;
pub use sequence::CASES as WITH_COUNTERS;

use crate::support::Sqlite;
use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Output, Stdio};

struct Dueq(String);

struct Ran {
    status: i32,
    out: Vec<u8>,
    errors: String,
}

fn fresh(sqlite: &Sqlite) -> Dueq {
    Dueq(format!("sqlite:{}", sqlite.other_file().display()))
}

impl Dueq {
    fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dueq"));
        command.env("DUEQ_URL", &self.0).env("TZ", "Asia/Shanghai").args(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>, input: &[u8]) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap().into()
    }

    fn run(&self, words: &str) -> Ran {
        self.feed(words.split(' '), b"")
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().unwrap(),
            out: output.stdout,
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.errors);
        String::from_utf8(self.out).unwrap()
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    fn fails(self, status: i32, words: &str) {
        let said = format!("{}{}", String::from_utf8_lossy(&self.out), self.errors);
        assert!(self.status == status && said.contains(words), "{}: {said}", self.status);
    }
}
