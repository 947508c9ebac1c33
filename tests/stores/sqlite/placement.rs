//! Mounts on which a store would not last, or could not be shared.

use super::as_root::{mount, with_own_mounts};
use super::{dueq, open, queue, ready_for_others, send};
use crate::support::Sqlite;
use std::fs;
use std::path::{Path, PathBuf};

fn directory(sqlite: &Sqlite) -> PathBuf {
    let path = sqlite.other_file();
    fs::create_dir(&path).unwrap();
    path
}

cases! {
    on Sqlite;

    fn a_file_mounted_alone_is_refused_and_a_directory_works(sqlite) {
        let (host, container) = (directory(sqlite), directory(sqlite));
        let (outside, inside) = (host.join("shop.db"), container.join("shop.db"));
        drop(open(&outside).unwrap());
        fs::write(&inside, "").unwrap();
        with_own_mounts(|| {
            mount("--bind", &outside, &inside);
            assert_fails!(open(&inside), Unsupported, "Mount the directory");
            let (status, said) = dueq(&inside, "doctor");
            assert!(status == 3 && said.contains("FAIL  file") && !said.contains("driver"), "{said}");
        });
        with_own_mounts(|| {
            mount("--bind", &host, &container);
            let (first, second) = (queue(&open(&inside).unwrap()), queue(&open(&outside).unwrap()));
            [&first, &second].iter().for_each(|queue| send(queue).unwrap());
            assert_eq!(ready_for_others(&outside), 2);
        });
    }

    fn the_doctor_warns_of_tmpfs(sqlite) {
        let memory = directory(sqlite);
        with_own_mounts(|| {
            mount("-t tmpfs", Path::new("none"), &memory);
            drop(open(&memory.join("shop.db")).unwrap());
            let (status, said) = dueq(&memory.join("shop.db"), "doctor");
            assert!(status == 1 && said.contains("WARN  disk") && said.contains("tmpfs"), "{said}");
        });
    }
}

pub mod on_fuse {
    use super::*;
    use crate::support::output_of;
    use std::process::Command;

    cases! {
        on Sqlite;

        fn a_file_system_that_others_reach_without_this_kernels_locks_is_refused(sqlite) {
            let (server, client) = (directory(sqlite), directory(sqlite));
            with_own_mounts(|| {
                output_of(Command::new("bindfs").args([&server, &client]));
                let opened = open(&client.join("shop.db")).map(drop);
                output_of(Command::new("umount").arg("--lazy").arg(&client));
                assert_fails!(opened, Unsupported, "network or user-space file system");
            });
            assert_eq!(server.read_dir().unwrap().count(), 0);
        }
    }
}
