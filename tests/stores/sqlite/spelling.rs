//! URLs as other tools write them, and as people paste them.

use crate::support::Sqlite;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// What the command said if it refused.
fn migrate(directory: &Path, path: impl AsRef<[u8]>) -> Result<(), String> {
    let url = [b"sqlite:", path.as_ref()].concat();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dueq"));
    let output = command
        .current_dir(directory)
        .env("DUEQ_URL", OsStr::from_bytes(&url))
        .arg("migrate")
        .output()
        .unwrap();
    output.status.success().then_some(()).ok_or(String::from_utf8(output.stderr).unwrap())
}

cases! {
    on Sqlite;

    fn no_other_tools_spelling_makes_a_second_store(_) {
        let directory = TempDir::new().unwrap();
        let files = || directory.path().read_dir().unwrap().count();
        migrate(directory.path(), "shop.db").unwrap();
        let before = files();
        let right_form_is_known = [
            "shop.db?mode=rwc", "file:shop.db", "FILE:shop.db?cache=shared", "sqlite:shop.db", "shop.db#main", "shop.db # live",
            "Data Source=shop.db;Password=secret", "shop.db;Version=3", "\"shop.db\"", "'shop.db'", "“shop.db”", " shop.db",
            "shop.db\u{a0}", "\u{feff}shop.db", "shop.db,", "shop.db?_auth_pass=secret", "///shop.db",
        ];
        let others = [
            "//shop.db", "//user:secret@host/shop.db", "Password=secret;Data Source=shop.db", "$HOME/shop.db", "${DB}", "%DB%",
            "my%20shop.db", "~/shop.db", r"C:\data\shop.db", r".\shop.db", "file://host/shop.db", "shop.db/", "shop.db\nother",
        ];
        for path in right_form_is_known.iter().chain(&others) {
            let said = migrate(directory.path(), path).expect_err(path);
            assert!(said.contains("sqlite:shop.db") && !said.contains("secret"), "{path}: {said}");
            assert_eq!(said.contains("/var/lib"), others.contains(path), "{path}: {said}");
        }
        for path in ["file::memory:?cache=shared", "shop.db-wal", "shop.db-wake"] {
            migrate(directory.path(), path).expect_err(path);
        }
        assert_eq!(files(), before);
    }

    fn ordinary_names_and_existing_files_open(_) {
        let directory = TempDir::new().unwrap();
        fs::create_dir(directory.path().join("a=b:c")).unwrap();
        fs::write(directory.path().join("old.db?mode=rwc"), "").unwrap();
        let absolute = format!("//{}/three.db", directory.path().display());
        // The last is GBK, and ends in the byte of a backslash.
        let names = ["bob's R&D (2).db".as_bytes(), "订单.db".as_bytes(), b"a=b:c/shop.db", b"old.db?mode=rwc", absolute.as_bytes(), b"\xd5\x5c"];
        for name in names {
            migrate(directory.path(), name).unwrap();
            assert!(directory.path().join(OsStr::from_bytes(name)).metadata().unwrap().len() > 0);
        }
    }
}
