//! What a client's program does to a SQLite file behind dueq's back, when the harness asks.

use crate::support::HiddenSqlite;
use std::ffi::CString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::RwLock;
use std::{env, fs};

/// Each is sent as a byte, which comes back once it is done.
#[derive(Clone, Copy)]
pub enum Habit {
    Nothing,
    /// As a checksum would, and through a second copy of SQLite.
    ReadFiles,
    CloseDescriptors,
    /// From then on dueq's new connections pause around their checkpoints too.
    CheckpointWithPauses,
}

/// Serves requests until standard input ends. `calls` is shared by the threads that are in dueq.
pub fn serve(url: &str, calls: &RwLock<()>) {
    use Habit::*;
    let (database, mut request) = (url.trim_start_matches("sqlite:"), [0]);
    while io::stdin().read_exact(&mut request).is_ok() {
        match [Nothing, ReadFiles, CloseDescriptors, CheckpointWithPauses][usize::from(request[0])]
        {
            Nothing => {}
            ReadFiles => {
                HiddenSqlite::open(database.as_ref()).execute(c"SELECT * FROM order_sequence");
                for suffix in ["", "-wal", "-shm"] {
                    drop(fs::File::open(format!("{database}{suffix}")));
                }
            }
            CloseDescriptors => {
                let _between_calls = calls.write().unwrap();
                close_descriptors_of(database);
            }
            CheckpointWithPauses => checkpoint_with_pauses(database.as_ref()),
        }
        io::stdout().write_all(&request).and_then(|()| io::stdout().flush()).unwrap();
    }
}

fn close_descriptors_of(database: &str) {
    for entry in fs::read_dir("/proc/self/fd").unwrap().flatten() {
        if entry.path().read_link().is_ok_and(|file| file.to_string_lossy().starts_with(database)) {
            // SAFETY: the descriptor is dueq's, which must notice.
            unsafe { libc::close(entry.file_name().to_str().unwrap().parse().unwrap()) };
        }
    }
}

fn checkpoint_with_pauses(database: &Path) {
    let library = CString::new(env::var("SHIM_PAUSES").unwrap()).unwrap();
    // SAFETY: the name is a C string.
    assert!(!unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_NOW) }.is_null());
    let own = rusqlite::Connection::open(database).unwrap();
    (0..3).for_each(|_| drop(own.execute_batch("PRAGMA wal_checkpoint")));
}
