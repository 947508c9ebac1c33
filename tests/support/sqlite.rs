//! A SQLite store in a directory of its own.

use super::{Target, unique_name};
use rusqlite::Connection;
use std::path::PathBuf;
use tempfile::TempDir;

pub struct Sqlite(TempDir);

impl Sqlite {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("dueq.db")
    }

    pub fn other_file(&self) -> PathBuf {
        self.0.path().join(unique_name())
    }
}

impl Target for Sqlite {
    fn url(&self) -> String {
        format!("sqlite:{}", self.path().display())
    }

    fn set_counter(&self, year: i16, next: Option<i64>) {
        let db = Connection::open(self.path()).unwrap();
        match next {
            Some(next) => {
                db.execute("REPLACE INTO order_sequence VALUES (?, ?)", (year.to_string(), next))
            }
            None => {
                db.execute("DELETE FROM order_sequence WHERE sequence_key = ?", [year.to_string()])
            }
        }
        .unwrap();
    }
}
