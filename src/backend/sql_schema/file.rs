//! The files under `sql/`, and what their opening comments say about them.

use super::Dialect;
use crate::store::contract::{CONSTANTS, MAX_KEY};

const FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sql_files.rs"));

/// On MySQL, a larger body is kept in `dueq_body`. The number is part of format 2.
const SMALL_BODY: i64 = 8000;

/// On MySQL, the most bytes in a key that `dueq_keys_beside` makes up.
const MAX_MADE_UP_KEY: i64 = MAX_KEY as i64 + 10;

/// On MySQL, the `message_id` of a group's own row in `dueq_group`. It sorts after those of its messages.
const GROUP_ROW: i64 = i64::MAX;

/// On MySQL, the phase of a row that is no message, and that no claim, list or count reads.
const NO_MESSAGE: i64 = -1;

/// The number of MySQL's error for a statement that may not run inside a transaction.
const IN_TRANSACTION: i64 = 1568;
/// The number of the error with which a procedure refuses numbers on a server that does not sync.
pub(crate) const NOT_SYNCED: i32 = 51024;

/// Opens a comment that is code on a MariaDB with `innodb_snapshot_isolation`. Every version from
/// 11.4.2 on has that setting, and so have the later releases of some older lines.
pub(crate) const IF_SNAPSHOT_ISOLATION: &str = "/*M!110402";

/// A part of the schema, which works whether or not the others do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Queues,
    Sequences,
    Classic,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Queues, Self::Sequences, Self::Classic];

    pub fn name(self) -> &'static str {
        ["queues", "sequences", "classic"][self as usize]
    }
}

#[derive(Clone)]
pub(crate) struct SqlFile {
    /// It has no folder and no extension.
    pub name: &'static str,
    /// Each `$(NAME)` in it has been replaced by that constant, and each `$(include NAME)` by that file.
    pub text: String,
}

impl SqlFile {
    /// `None` for a file that every part needs.
    pub fn part(&self) -> Option<Part> {
        Part::ALL.into_iter().find(|part| self.tag("-- Part: ") == part.name())
    }

    /// The tables, indexes and functions that exist once this migration has run.
    pub fn creates(&self) -> impl Iterator<Item = &str> {
        self.tag("-- Creates: ").split_terminator(", ")
    }

    /// Whether only other procedures call this one, so that nobody needs a right to it.
    pub fn is_internal(&self) -> bool {
        self.text.starts_with("-- Internal.")
    }

    /// Whether a user could well have a procedure of their own with this one's name.
    pub fn has_common_name(&self) -> bool {
        !self.name.starts_with("dueq_")
    }

    /// Turns each comment that starts with `opening` into the code that it holds.
    pub fn uncomment(&mut self, opening: &str) {
        let mut pieces = self.text.split(opening);
        let first = pieces.next().unwrap_or_default().to_owned();
        self.text = pieces.fold(first, |text, piece| text + &piece.replacen("*/", "", 1));
    }

    fn tag(&self, prefix: &str) -> &str {
        self.text.lines().find_map(|line| line.strip_prefix(prefix)).unwrap_or_default()
    }
}

impl Dialect {
    /// The text of `NAME.sql`.
    pub(crate) fn file(self, name: &str) -> String {
        self.files(name).find(|file| file.name.is_empty()).expect("each dialect has that file").text
    }

    /// They come in the order in which they must run.
    pub(crate) fn migrations(self) -> impl Iterator<Item = SqlFile> {
        self.files("migrations/")
    }

    /// Those that others call come first, or SQL Server would warn that they are missing.
    pub(crate) fn procedures(self) -> Vec<SqlFile> {
        let mut procedures: Vec<_> = self.files("procedures/").collect();
        procedures.sort_by_key(|file| (!file.is_internal(), !file.has_common_name()));
        procedures
    }

    /// The files whose paths in this dialect's folder start with `prefix`, named by the rest.
    fn files(self, prefix: &str) -> impl Iterator<Item = SqlFile> + use<> {
        let prefix = format!("sql/{}/{prefix}", self.pick("sqlserver", "mysql"));
        FILES.iter().filter_map(move |&(path, text)| {
            let name = path.strip_prefix(&prefix)?.strip_suffix(".sql")?;
            let constants = CONSTANTS.into_iter().chain([
                ("SMALL_BODY", SMALL_BODY),
                ("MAX_MADE_UP_KEY", MAX_MADE_UP_KEY),
                ("GROUP_ROW", GROUP_ROW),
                ("NO_MESSAGE", NO_MESSAGE),
                ("IN_TRANSACTION", IN_TRANSACTION),
                ("NOT_SYNCED", NOT_SYNCED.into()),
            ]);
            let fill = |text: String, (name, value)| {
                text.replace(&format!("$({name})"), &format!("{value}"))
            };
            let text = text.split_inclusive('\n').map(|line| self.expand(line)).collect();
            Some(SqlFile { name, text: constants.fold(text, fill) })
        })
    }

    /// A `SET` lasts only as long as its procedure, so procedures share such lines as text and not by a call.
    fn expand(self, line: &str) -> String {
        let Some((indent, name)) = line.split_once("$(include ") else { return line.into() };
        let included = self.file(&format!("includes/{}", name.trim_end_matches([')', '\n'])));
        included.lines().map(|line| format!("{indent}{line}\n")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A migration runs again at each repair, after the procedures have been found to be current.
    #[test]
    fn no_migration_drops_a_procedure_of_today() {
        for dialect in [Dialect::SqlServer, Dialect::MySql] {
            let migrations = String::from_iter(dialect.migrations().map(|file| file.text));
            let words = Vec::from_iter(migrations.split([' ', '.', ';', '/', '(', '\n']));
            for procedure in dialect.procedures().iter().filter(|file| !file.has_common_name()) {
                let is_dropped = words
                    .windows(3)
                    .any(|three| three[..2].contains(&"EXISTS") && three[2] == procedure.name);
                assert!(!is_dropped, "{}", procedure.name);
            }
        }
    }
}
