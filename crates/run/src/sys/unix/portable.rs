//! macOS and other Unix: POSIX, with the `sysinfo` crate to measure running processes.

use std::cell::LazyCell;
use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::sys::Usage;

pub(crate) const HAS_FORK_SERVER: bool = false;

/// Finding descendants means reading every process of the machine, so it is done seldom.
const CENSUS_INTERVAL: Duration = Duration::from_millis(250);
const SHORTEST_NAP: Duration = Duration::from_micros(100);

pub(crate) fn stream_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// A stream is on the disk here, where the limit on a file's size bounds it.
pub(crate) fn forget_start(_file: &File, _bytes: u64) -> io::Result<()> {
    Ok(())
}

pub(super) fn prepare_parent() {}

pub(super) fn prepare_child(_fixed_addresses: bool) -> io::Result<()> {
    Ok(())
}

/// Orphans go to the system here, so only their process group can reach them.
pub(super) fn end_orphans(_guardian: Option<Pid>) -> bool {
    false
}

/// Observes a process and its descendants.
pub(super) struct Sampler {
    root: Pid,
    started: Instant,
    last_census: Instant,
    /// The root, and its descendants at the last census.
    family: Vec<sysinfo::Pid>,
    /// Made when first needed, since most runs end before they are measured.
    system: LazyCell<Option<Box<System>>>,
}

impl Sampler {
    pub fn new(root: Pid) -> io::Result<Self> {
        let started = Instant::now();
        Ok(Self {
            root,
            started,
            last_census: started,
            family: vec![sysinfo::Pid::from_u32(root.as_raw_nonzero().get() as u32)],
            system: LazyCell::new(|| System::new().ok().map(Box::new)),
        })
    }

    /// POSIX has no wait with a deadline. Naps in proportion to the run's age keep the delay small.
    pub fn ends_within(&self, time: Duration) -> io::Result<bool> {
        let deadline = Instant::now() + time;
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        loop {
            let status = waitid(WaitId::Pid(self.root), peek)?;
            // macOS reports a stopped process too.
            if status.is_some_and(|status| !status.stopped()) {
                return Ok(true);
            }
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return Ok(false);
            };
            std::thread::sleep((self.started.elapsed() / 16).max(SHORTEST_NAP).min(left));
        }
    }

    pub fn resident(&mut self) -> u64 {
        self.measure_family().resident
    }

    pub fn usage(&mut self) -> Usage {
        if self.last_census.elapsed() > CENSUS_INTERVAL {
            self.take_census();
        }
        self.measure_family()
    }

    fn take_census(&mut self) {
        let Some(system) = &mut *self.system else {
            return;
        };
        let parents_only = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, parents_only);
        self.family.truncate(1);
        let mut next = 0;
        while let Some(&parent) = self.family.get(next) {
            let is_child = |process: &&Process| process.parent() == Some(parent);
            let children = system.processes().values().filter(is_child);
            self.family.extend(children.map(Process::pid));
            next += 1;
        }
        self.last_census = Instant::now();
    }

    fn measure_family(&mut self) -> Usage {
        let Some(system) = &mut *self.system else {
            return Usage::default();
        };
        let wanted = (ProcessRefreshKind::nothing().without_tasks())
            .with_cpu()
            .with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&self.family), true, wanted);
        let family = || self.family.iter().filter_map(|&id| system.process(id));
        let milliseconds = family().map(Process::accumulated_cpu_time).sum();
        Usage {
            cpu: Some(Duration::from_millis(milliseconds)),
            // A sum would count the pages that forks share again and again.
            resident: family().map(Process::memory).max().unwrap_or(0),
            processes: family().count(),
            ..Usage::default()
        }
    }
}
