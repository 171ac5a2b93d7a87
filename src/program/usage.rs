//! What `/proc` says about running processes.

use std::fs;
use std::path::Path;
use std::time::Duration;

/// A process and all its descendants, at one moment.
#[derive(Debug, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    /// The largest process, since forked ones share their pages.
    pub resident: u64,
    /// Whether any thread runs, waits for a processor or waits for a disk.
    pub awake: bool,
}

/// The numbered fields of a `stat` file, as proc(5) counts them.
struct Stat(String);

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        // The name before the last bracket may hold anything.
        let text = String::from_utf8_lossy(&bytes);
        Some(Self(text.rsplit_once(") ")?.1.to_owned()))
    }

    fn number(&self, field: usize) -> u64 {
        let text = self.0.split(' ').nth(field - 3);
        text.and_then(|text| text.parse().ok()).unwrap_or(0)
    }
}

/// The children of one thread, named by its folder in `/proc`.
pub(super) fn children_of(thread: &Path) -> Vec<i32> {
    let listed = fs::read_to_string(thread.join("children")).unwrap_or_default();
    listed
        .split_whitespace()
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

pub(super) fn usage_of(root: i32) -> Usage {
    let mut usage = Usage::default();
    let mut ticks = 0;
    let mut pending = vec![root];
    while let Some(pid) = pending.pop() {
        let folder = Path::new("/proc").join(pid.to_string());
        let Some(stat) = Stat::read(&folder) else {
            continue;
        };
        // User and system time, its own and that of the children it has waited for.
        ticks += (14..=17).map(|field| stat.number(field)).sum::<u64>();
        usage.resident = usage
            .resident
            .max(stat.number(24) * rustix::param::page_size() as u64);
        for thread in fs::read_dir(folder.join("task"))
            .into_iter()
            .flatten()
            .flatten()
        {
            usage.awake = usage.awake
                || Stat::read(&thread.path()).is_some_and(|stat| stat.0.starts_with(['R', 'D']));
            pending.extend(children_of(&thread.path()));
        }
    }
    usage.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    usage
}

/// The most that a process has had resident.
pub(super) fn peak_resident(pid: i32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.unwrap_or(0) * 1024
}
