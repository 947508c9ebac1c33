//! The things that go wrong. Each is over when `inflict` returns, but for its after-effects.

use crate::accidents::Accident;
use crate::history;
use crate::round::{Round, Site};
use crate::shim::Disk;
use crate::support::redis_servers::Redis;
use crate::support::{self, ms, unix_ms};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::Duration;
use std::{fs, ptr, thread};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KillClient,
    StopClient,
    TooManyFiles,
    KillServer,
    Cut,
    CutMidway,
    Stall,
    /// A cut or stall in the login that follows the loss of every connection.
    BrokenLogin,
    FullDisk,
    ReadOnlyFile,
    FailedSync,
    PowerCut,
    ClockStep,
    Accident(Accident),
}

impl Fault {
    /// Says whether it struck: a proxy's fault needs a packet to strike.
    pub fn inflict(self, round: &mut Round) -> bool {
        let victim = round.random.usize(1..round.clients.len());
        // Now and then a fault outlasts the timeout.
        let length = if round.random.u8(..200) < 1 {
            round.plan.timeout + ms(200)
        } else {
            ms(round.random.u64(1..30))
        };
        match self {
            Self::KillClient => {
                kill(round, victim);
                round.start_clients();
            }
            Self::StopClient => stop(round, victim, length),
            Self::TooManyFiles => {
                let process = round.clients[victim].0.id();
                // A process that is still starting needs descriptors before dueq is involved.
                if fs::read_dir(format!("/proc/{process}/task")).unwrap().count()
                    <= round.plan.threads
                {
                    return false;
                }
                let before = limit_files(process, 0);
                round.proxy.iter().for_each(support::Proxy::cut_all);
                thread::sleep(length);
                limit_files(process, before);
            }
            Self::KillServer => restart_server(round),
            Self::Cut => return break_packet(round, support::Fault::Cut),
            Self::CutMidway => return break_packet(round, support::Fault::CutMidway),
            Self::Stall => return break_packet(round, support::Fault::Stall),
            Self::BrokenLogin => {
                round.proxy.iter().for_each(support::Proxy::cut_all);
                let fault = if round.random.u8(..4) == 0 {
                    support::Fault::Stall
                } else {
                    support::Fault::Cut
                };
                return break_packet(round, fault);
            }
            Self::FullDisk => break_disk(round, Disk::Full, length),
            Self::ReadOnlyFile => break_disk(round, Disk::ReadOnly, length),
            Self::FailedSync => break_disk(round, Disk::SyncFails, length),
            Self::PowerCut => cut_power(round),
            Self::Accident(accident) => accident.inflict(round, length),
            Self::ClockStep => {
                let new_year_2031 = 1_924_992_000 - unix_ms() / 1000;
                round.shim.set_clock_offset(
                    new_year_2031 + round.random.choice([-3600, -2, -1, 0, 1, 3600]).unwrap(),
                );
                round.history.store_clock_stepped = matches!(round.site, Site::File(_));
            }
        }
        true
    }
}

fn kill(round: &mut Round, victim: usize) {
    let client = &mut round.clients.remove(victim).0;
    client.kill().unwrap();
    let status = client.wait().unwrap();
    assert_eq!(status.signal(), Some(libc::SIGKILL), "a client had died by itself: {status}");
}

fn stop(round: &mut Round, victim: usize, length: Duration) {
    let (process, start) = (round.clients[victim].0.id(), history::now());
    // SAFETY: it is our own child, and has not been waited for.
    let signal = |signal| unsafe { libc::kill(process as i32, signal) };
    signal(libc::SIGSTOP);
    thread::sleep(length);
    signal(libc::SIGCONT);
    round.history.pauses.push((process, start..history::now()));
}

/// Returns the limit from before.
fn limit_files(process: u32, limit: u64) -> u64 {
    let mut before = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: it is our own child, and the pointers are valid or NULL.
    unsafe {
        libc::prlimit(process as i32, libc::RLIMIT_NOFILE, ptr::null(), &mut before);
        libc::prlimit(
            process as i32,
            libc::RLIMIT_NOFILE,
            &libc::rlimit { rlim_cur: limit, ..before },
            ptr::null_mut(),
        );
    }
    before.rlim_cur
}

pub fn restart_server(round: &Round) {
    if let Site::Network(Some(server)) | Site::Redis(Redis(server)) = round.site {
        server.restart();
    }
}

fn break_packet(round: &mut Round, fault: support::Fault) -> bool {
    let proxy = round.proxy.as_ref().unwrap();
    proxy.fail_after(round.random.usize(..24), fault);
    (0..100).take_while(|_| proxy.is_armed()).for_each(|_| thread::sleep(ms(1)));
    !proxy.disarm()
}

/// A server may give up on such a disk, so it is restarted afterwards.
fn break_disk(round: &Round, disk: Disk, length: Duration) {
    round.shim.set_disk(disk);
    thread::sleep(length);
    round.shim.set_disk(Disk::Healthy);
    restart_server(round);
}

/// Every process dies, and each file may lose all that was written to it since its last sync.
fn cut_power(round: &mut Round) {
    while !round.clients.is_empty() {
        kill(round, 0);
    }
    let Site::File(database) = &round.site else { panic!("only for SQLite") };
    let file = |suffix: &str| format!("{}{suffix}", database.display());
    for suffix in ["", "-wal"] {
        let (written, synced) = (file(suffix), file(&format!("{suffix}.synced")));
        if round.random.u8(..4) == 0 && Path::new(&written).exists() {
            fs::copy(written, synced).unwrap();
        } else if fs::copy(synced, &written).is_err() && !suffix.is_empty() {
            let _ = fs::remove_file(written);
        }
    }
    let _ = fs::remove_file(file("-shm"));
    round.start_clients();
}
