//! Sees to it that no program outlives banrye, however banrye ends.
//!
//! A killed process cannot clean up, so a watchdog process does. It sleeps on a pipe that closes
//! when banrye ends, and then kills the process groups listed in a table that the two share.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, setsid, waitpid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

use super::kernel;
use super::rlimits::{Used, allow_own_files};

/// The numbers of the running groups, and 0 in each free place.
type Table = [AtomicI32; 4096];

static TABLE: OnceLock<&Table> = OnceLock::new();

pub struct ProcessCleanup {
    stop_requested: Arc<AtomicBool>,
    watchdog: Option<(Pid, PipeWriter)>,
}

impl ProcessCleanup {
    /// For the main thread, which must start no program itself.
    pub fn begin() -> Self {
        allow_own_files();
        kernel::prepare_parent();
        let watchdog = start_watchdog()
            .inspect_err(|error| tracing::debug!(%error, "running without a watchdog"))
            .ok();
        let stop_requested = Arc::default();
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            // Without a handler the signal still ends banrye, and the watchdog its programs.
            let _ = signal_hook::flag::register(signal, Arc::clone(&stop_requested));
        }
        // Caught, so that too large a write is an error. Programs would inherit its being ignored.
        let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
        Self {
            stop_requested,
            watchdog,
        }
    }

    pub fn is_stop_requested(&self) -> bool {
        self.stop_requested.load(Relaxed)
    }

    /// The processor time of banrye itself, where a limit may apply to it.
    pub fn own_time(&self) -> Option<Duration> {
        Used::by_this_process().ok().map(|used| used.cpu)
    }

    /// Ends the processes that have lost their parents, and tells whether there were any.
    pub fn end_orphans(&self) -> bool {
        kernel::end_orphans(self.watchdog.as_ref().map(|&(watchdog, _)| watchdog))
    }
}

impl Drop for ProcessCleanup {
    fn drop(&mut self) {
        if let Some((watchdog, lifeline)) = self.watchdog.take() {
            drop(lifeline);
            let _ = waitpid(Some(watchdog), WaitOptions::empty());
        }
        // Each round orphans the children of the last.
        while self.end_orphans() {}
    }
}

fn shared_table() -> io::Result<&'static Table> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_SHARED | libc::MAP_ANON;
    // SAFETY: a new mapping is aligned and full of zeros, which make a valid table. It is never
    // unmapped, and is only used through atomics.
    unsafe {
        match libc::mmap(
            std::ptr::null_mut(),
            size_of::<Table>(),
            access,
            kind,
            -1,
            0,
        ) {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            memory => Ok(&*memory.cast()),
        }
    }
}

fn start_watchdog() -> io::Result<(Pid, PipeWriter)> {
    let shared = shared_table()?;
    let table = *TABLE.get_or_init(|| shared);
    let (watched, lifeline) = io::pipe()?;
    // SAFETY: the child makes system calls only, and never returns.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    let Some(watchdog) = Pid::from_raw(child) else {
        drop(lifeline);
        guard(watched, table)
    };
    Ok((watchdog, lifeline))
}

fn guard(mut lifeline: PipeReader, table: &Table) -> ! {
    // A signal to banrye's whole group must not take the watchdog too.
    let _ = setsid();
    let _ = lifeline.read_exact(&mut [0]);
    for group in table
        .iter()
        .filter_map(|it| Pid::from_raw(it.load(Relaxed)))
    {
        let _ = kill_process_group(group, Signal::KILL);
    }
    // SAFETY: takes no pointer, and runs none of the parent's exit handlers.
    unsafe { libc::_exit(0) }
}

/// Keeps a process group in the watchdog's table.
pub(super) struct Registration(Option<&'static AtomicI32>);

impl Registration {
    pub fn of(group: Pid) -> Self {
        let number = group.as_raw_nonzero().get();
        let claim =
            |place: &&AtomicI32| place.compare_exchange(0, number, Relaxed, Relaxed).is_ok();
        Self(TABLE.get().and_then(|table| table.iter().find(claim)))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        if let Some(place) = self.0 {
            place.store(0, Relaxed);
        }
    }
}
