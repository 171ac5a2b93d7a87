//! What Linux has beyond POSIX: files in memory, descriptors for processes, `/proc` and adoption.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{FallocateFlags, MemfdFlags, fallocate, memfd_create};
use rustix::io::Errno;
use rustix::process::{
    Pid, PidfdFlags, Signal, WaitOptions, getpid, kill_process, pidfd_open, set_child_subreaper,
    set_parent_process_death_signal, waitpid,
};

use super::is_readable_within;
use crate::limits::{MOST_PROCESSES, MOST_THREADS};
use crate::sys::Usage;

pub(crate) const HAS_FORK_SERVER: bool = true;

pub(crate) fn stream_file() -> io::Result<File> {
    Ok(memfd_create("stream", MemfdFlags::CLOEXEC)?.into())
}

/// Frees the memory of a stream's first bytes.
pub(crate) fn forget_start(file: &File, bytes: u64) -> io::Result<()> {
    let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
    Ok(fallocate(file, hole, 0, bytes)?)
}

pub(super) fn prepare_parent() {
    // Left alone, glibc comes to keep buffers as large as the largest input, in every thread.
    #[cfg(target_env = "gnu")]
    for setting in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // SAFETY: takes no pointer, and no other thread has been started yet.
        unsafe { libc::mallopt(setting, 1 << 20) };
    }
    // Where this is refused, process groups still cover all but deliberate escapes.
    let _ = set_child_subreaper(Some(getpid()));
}

/// Runs between fork and exec.
pub(super) fn prepare_child(fixed_addresses: bool) -> io::Result<()> {
    if fixed_addresses {
        // SAFETY: takes no pointer. A refusal only leaves addresses random.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
    }
    // Descriptors that banrye inherited stay behind. Linux before 5.11 refuses.
    // SAFETY: takes no pointer, and closes nothing before the exec.
    unsafe {
        libc::syscall(
            libc::SYS_close_range,
            3,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    };
    // For when the watchdog is killed along with banrye. It fires when the starting thread ends.
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// The kernel hands orphans to the main thread, even those that left their process group. That
/// thread starts no program, so all its children but the watchdog are orphans.
pub(super) fn end_orphans(watchdog: Option<Pid>) -> bool {
    let main_thread = PathBuf::from(format!("/proc/self/task/{}", std::process::id()));
    let mut orphans = children_of(&main_thread);
    orphans.retain(|&child| Some(child) != watchdog && kill_process(child, Signal::KILL).is_ok());
    for &orphan in &orphans {
        let _ = waitpid(Some(orphan), WaitOptions::empty());
    }
    !orphans.is_empty()
}

/// The process groups of a process and of each of its ancestors. None if it has gone.
pub(super) fn groups_from(process: Pid) -> impl Iterator<Item = Pid> {
    let stat_of = |process| Stat::read(&folder_of(process));
    let field = |stat: &Stat, number: usize| {
        Pid::from_raw(
            stat.0
                .split(' ')
                .nth(number - 3)?
                .parse::<i32>()
                .ok()?
                .max(0),
        )
    };
    std::iter::successors(stat_of(process), move |stat| stat_of(field(stat, 4)?))
        .filter_map(move |stat| field(&stat, 5))
}

/// Observes a process and its descendants.
pub(super) struct Sampler {
    root: Pid,
    /// Readable once the process has exited.
    exited: OwnedFd,
    /// What each process held at the last look, by its folder.
    shares: BTreeMap<PathBuf, u64>,
}

impl Sampler {
    pub fn new(root: Pid) -> io::Result<Self> {
        match pidfd_open(root, PidfdFlags::empty()) {
            Ok(exited) => Ok(Self {
                root,
                exited,
                shares: BTreeMap::new(),
            }),
            Err(Errno::NOSYS) => Err(io::Error::other("banrye needs Linux 5.3 or later")),
            Err(error) => Err(error.into()),
        }
    }

    pub fn ends_within(&self, time: Duration) -> io::Result<bool> {
        is_readable_within(self.exited.as_fd(), time)
    }

    pub fn resident(&mut self) -> u64 {
        peak_resident(&folder_of(self.root))
    }

    pub fn usage(&mut self) -> Usage {
        let (mut usage, mut ticks, mut awake) = (Usage::default(), 0, false);
        let (mut holders, mut unnamed) = (Vec::new(), BTreeMap::new());
        let mut pending = vec![self.root];
        while let Some(folder) = pending.pop().map(folder_of) {
            let Some(stat) = Stat::read(&folder) else {
                continue;
            };
            ticks += stat.processor_ticks();
            let peak = peak_resident(&folder);
            usage.resident = usage.resident.max(peak);
            usage.processes += 1;
            usage.threads += stat.threads();
            // Whatever starts them without end must not gain on this walk.
            if usage.processes > MOST_PROCESSES || usage.threads > MOST_THREADS {
                return usage;
            }
            unnamed.extend(unnamed_files(&folder));
            let mut lends_memory = false;
            let threads = fs::read_dir(folder.join("task")).into_iter().flatten();
            for thread in threads.flatten().map(|thread| thread.path()) {
                let known = pending.len();
                pending.extend(children_of(&thread));
                match Stat::read(&thread).and_then(|stat| stat.0.chars().next()) {
                    // A parent in `vfork` is in the state of one that waits for a disk.
                    Some('D') if pending.len() > known => lends_memory = true,
                    Some('R' | 'D') => awake = true,
                    _ => {}
                }
            }
            holders.extend((!lends_memory).then_some((folder, peak)));
        }
        let milliseconds = ticks * 1000 / rustix::param::clock_ticks_per_second();
        Usage {
            cpu: Some(Duration::from_millis(milliseconds)),
            resident: self.held_together(holders, usage.resident),
            unnamed_bytes: unnamed.into_values().fold(0, u64::saturating_add),
            awake: Some(awake),
            ..usage
        }
    }

    /// What these processes hold together, given each one's peak, or the largest peak if more.
    fn held_together(&mut self, holders: Vec<(PathBuf, u64)>, largest: u64) -> u64 {
        let earlier = std::mem::take(&mut self.shares);
        // The kernel walks every page to tell a share, which a small launcher is not worth.
        if holders.iter().map(|it| it.1).sum::<u64>() <= largest + largest / 16 {
            return largest;
        }
        let mut total = 0;
        for (folder, _) in holders {
            let share = bytes_in(&folder.join("smaps_rollup"), "Pss:");
            // Shares move as processes start and end, so only what two looks agree on counts.
            total += earlier.get(&folder).map_or(0, |&before| share.min(before));
            self.shares.insert(folder, share);
        }
        total.max(largest)
    }
}

/// A `stat` file from its third field on, as proc(5) counts them.
struct Stat(String);

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        // The name before the last bracket may hold anything.
        let text = read_text(&folder.join("stat"));
        Some(Self(text.rsplit_once(") ")?.1.to_owned()))
    }

    fn threads(&self) -> usize {
        let field = self.0.split(' ').nth(20 - 3);
        field.and_then(|it| it.parse().ok()).unwrap_or(0)
    }

    /// Fields 14 to 17: user and system time, its own and that of the children it has waited for.
    fn processor_ticks(&self) -> u64 {
        let fields = self.0.split(' ').skip(14 - 3).take(4);
        fields.filter_map(|field| field.parse::<u64>().ok()).sum()
    }
}

fn folder_of(process: Pid) -> PathBuf {
    format!("/proc/{}", process.as_raw_nonzero()).into()
}

/// Empty if the process has gone.
fn read_text(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

fn children_of(thread: &Path) -> Vec<Pid> {
    (read_text(&thread.join("children")).split_whitespace())
        .filter_map(|number| Pid::from_raw(number.parse().ok()?))
        .collect()
}

/// The inodes and sizes of the deleted files that a process has open, but for its streams.
fn unnamed_files(process: &Path) -> impl Iterator<Item = (u64, u64)> {
    let descriptors = fs::read_dir(process.join("fd")).into_iter().flatten();
    descriptors.flatten().filter_map(|descriptor| {
        let name = fs::read_link(descriptor.path()).ok()?;
        let name = name.to_string_lossy();
        let is_deleted = name.ends_with(" (deleted)") && !name.starts_with("/memfd:stream ");
        let file = is_deleted.then(|| descriptor.path().metadata())?.ok()?;
        Some((file.ino(), file.blocks() * 512))
    })
}

fn peak_resident(process: &Path) -> u64 {
    bytes_in(&process.join("status"), "VmHWM:")
}

fn bytes_in(file: &Path, label: &str) -> u64 {
    let text = read_text(file);
    let line = text.lines().find_map(|line| line.strip_prefix(label));
    let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.unwrap_or(0) * 1024
}
