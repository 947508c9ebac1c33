//! Whoever may write the database and its directory can open it.

use super::as_root::as_user;
use super::{copy_as_killed, open, open_impatient, queue, ready_for_others, send};
use crate::support::Sqlite;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::Path;
use std::process::Command;

const SERVICE: u32 = 61_001;
const OPERATOR: u32 = 61_002;
const GROUP: u32 = 61_003;

fn give(path: &Path, user: u32, mode: u32) {
    chown(path, Some(user), Some(GROUP)).unwrap();
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn send_as(user: u32, path: &Path) -> dueq::Result<()> {
    as_user(user, GROUP, || send(&queue(&open_impatient(path)?)))
}

cases! {
    on Sqlite;

    fn a_store_that_root_made_opens_once_its_file_is_handed_over(_) {
        let sqlite = Sqlite::new();
        let (closed, killed) = (sqlite.path(), sqlite.other_file());
        let roots = queue(&open(&closed).unwrap());
        send(&roots).unwrap();
        copy_as_killed(&closed, &killed);
        drop(roots);
        give(closed.parent().unwrap(), SERVICE, 0o755);
        for path in [closed, killed] {
            give(&path, SERVICE, 0o644);
            send_as(SERVICE, &path).unwrap();
            assert_eq!(ready_for_others(&path), 2);
        }
    }

    fn users_of_one_group_share_a_store(_) {
        let sqlite = Sqlite::new();
        drop(open(&sqlite.path()).unwrap());
        give(sqlite.path().parent().unwrap(), SERVICE, 0o770);
        give(&sqlite.path(), SERVICE, 0o660);
        let first = as_user(OPERATOR, GROUP, || queue(&open(&sqlite.path()).unwrap()));
        send_as(SERVICE, &sqlite.path()).unwrap();
        assert_eq!(first.stats().unwrap().ready, 1);
    }

    fn anyone_else_is_denied_with_the_cause(_) {
        let sqlite = Sqlite::new();
        let (path, directory) = (sqlite.path(), sqlite.path().parent().unwrap().to_owned());
        drop(open(&path).unwrap());
        give(&directory, 0, 0o755);
        give(&path, SERVICE, 0o644);
        assert_fails!(send_as(SERVICE, &path), Denied, "which this user cannot write");
        assert_fails!(send_as(SERVICE, &sqlite.other_file()), Denied, "which this user cannot write");

        let command = directory.join("dueq");
        crate::support::output_of(Command::new("cp").arg(env!("CARGO_BIN_EXE_dueq")).arg(&command));
        let (_, said) = as_user(SERVICE, GROUP, || super::run(&command, &path, "doctor"));
        assert!(said.contains("cannot write") && !said.contains("password"), "{said}");

        give(&directory, SERVICE, 0o755);
        give(&path, 0, 0o644);
        assert_fails!(send_as(SERVICE, &path), Denied, "Permission denied");

        // Root's connection is live, so its log cannot be taken over.
        let _roots = open(&path).unwrap();
        give(&path, SERVICE, 0o644);
        assert_fails!(send_as(SERVICE, &path), Denied, "Give it the owner and mode of");
    }
}
