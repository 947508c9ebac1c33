//! Watches the resources of a client that lives through a whole round.

use crate::round::Site;
use std::fmt;
use std::fs;

/// Each resource, and how far its late peak may pass its early one. Threads and descriptors come
/// and go with connections, some of them stalled.
const RESOURCES: [(&str, u64); 4] =
    [("KiB", 6144), ("descriptors", 12), ("threads", 12), ("KiB of WAL", 40_960)];

#[derive(Default)]
pub struct Soak(Vec<[u64; 4]>);

impl Soak {
    pub fn sample(&mut self, process: u32, site: &Site) {
        let count = |folder| {
            fs::read_dir(format!("/proc/{process}/{folder}")).map_or(0, Iterator::count) as u64
        };
        let pages = fs::read_to_string(format!("/proc/{process}/statm")).unwrap();
        let memory = pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap() * 4;
        let wal = match site {
            Site::File(path) => {
                path.with_extension("db-wal").metadata().map_or(0, |wal| wal.len() / 1024)
            }
            _ => 0,
        };
        self.0.push([memory, count("fd"), count("task"), wal]);
    }

    /// Of the first half of the round, and of the second.
    fn peaks(&self, resource: usize) -> [u64; 2] {
        let (early, late) = self.0.split_at(self.0.len() / 2);
        [early, late]
            .map(|samples| samples.iter().map(|sample| sample[resource]).max().unwrap_or(0))
    }

    pub fn is_flat(&self) -> bool {
        RESOURCES.iter().enumerate().all(|(resource, (_, growth))| {
            self.peaks(resource)[1] <= self.peaks(resource)[0] + growth
        })
    }
}

impl fmt::Display for Soak {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let describe = |(resource, (unit, _))| {
            format!("{} → {} {unit}", self.peaks(resource)[0], self.peaks(resource)[1])
        };
        formatter.write_str(
            &RESOURCES.into_iter().enumerate().map(describe).collect::<Vec<_>>().join(", "),
        )
    }
}
