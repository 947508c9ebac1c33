//! Builds and steers `shim.c`, and builds the library that pauses checkpoints.

use crate::support::output_of;
use std::env;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// In the order of the shim's own list.
#[derive(Clone, Copy)]
pub enum Disk {
    Healthy,
    Full,
    ReadOnly,
    SyncFails,
}

pub struct Shim {
    control: File,
    _directory: TempDir,
}

impl Shim {
    /// Every process started from now on gets it.
    ///
    /// # Safety
    /// No other thread may be running, since this sets environment variables.
    pub unsafe fn install() -> Self {
        let directory = TempDir::new().unwrap();
        let build = |source: &str, libraries: &[&str]| {
            let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
            let library = directory.path().join(source.file_name().unwrap()).with_extension("so");
            let flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o"];
            output_of(Command::new("cc").args(flags).args([&library, &source]).args(libraries));
            library
        };
        let library = build("tests/torture/shim.c", &[]);
        let pauses = build("tests/c/checkpoint_pauses.c", &["-lsqlite3"]);
        let control = directory.path().join("control");
        // SAFETY: the caller's promise.
        unsafe {
            env::set_var("LD_PRELOAD", library);
            env::set_var("SHIM_PAUSES", pauses);
            env::set_var("SHIM_CONTROL", &control);
        }
        let control = File::create(control).unwrap();
        control.set_len(16).unwrap();
        Self { control, _directory: directory }
    }

    pub fn set_disk(&self, disk: Disk) {
        self.control.write_all_at(&(disk as i64).to_ne_bytes(), 0).unwrap();
    }

    pub fn set_clock_offset(&self, seconds: i64) {
        self.control.write_all_at(&seconds.to_ne_bytes(), 8).unwrap();
    }
}
