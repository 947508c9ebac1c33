//! A throwaway server on loopback, with its files in a directory of its own.

use super::eventually;
use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::panic::{self, AssertUnwindSafe};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, Ordering};
use tempfile::TempDir;

pub struct Server {
    pub port: u16,
    process: Mutex<(Command, Option<Child>)>,
    pub directory: TempDir,
}

/// Below the range of outgoing connections, so that it stays free while its server restarts. So is
/// the port 10,000 above it, which a Redis cluster node takes too.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 10_000 + (std::process::id() % 36) as u16 * 250;
    let next = || first + TAKEN.fetch_add(1, Ordering::Relaxed);
    std::iter::repeat_with(next)
        .find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
        .unwrap()
}

impl Server {
    pub fn start(mut command: Command, port: u16, directory: TempDir) -> Self {
        let log = File::create(directory.path().join("log")).unwrap();
        command.current_dir(&directory).stdout(log.try_clone().unwrap()).stderr(log);
        let server = Self { port, process: Mutex::new((command, None)), directory };
        server.restart();
        server
    }

    pub fn kill(&self) {
        if let Some(mut child) = self.process.lock().unwrap().1.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }

    /// Stops the process until `during` ends, with its connections left open.
    #[allow(dead_code, reason = "the fault harness does not use it")]
    pub fn stop_while(&self, during: impl FnOnce()) {
        let running = self.process.lock().unwrap();
        let process = running.1.as_ref().unwrap().id() as i32;
        // SAFETY: it is our own child, and the lock keeps it from being waited for.
        let signal = |signal| assert_eq!(unsafe { libc::kill(process, signal) }, 0);
        signal(libc::SIGSTOP);
        let outcome = panic::catch_unwind(AssertUnwindSafe(during));
        signal(libc::SIGCONT);
        drop(running);
        outcome.unwrap_or_else(|failure| panic::resume_unwind(failure));
    }

    /// Kills it if it runs, starts it, and waits until it listens.
    pub fn restart(&self) {
        self.kill();
        let (command, running) = &mut *self.process.lock().unwrap();
        let child =
            running.insert(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")));
        eventually("the server to listen", || {
            let log = || fs::read_to_string(self.directory.path().join("log")).unwrap();
            assert!(child.try_wait().unwrap().is_none(), "{command:?} ended:\n{}", log());
            TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).is_ok()
        });
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.clear_poison();
        self.kill();
    }
}
