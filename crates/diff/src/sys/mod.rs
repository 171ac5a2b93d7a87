//! Every call of the operating system.

#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub(crate) use portable::*;
#[cfg(unix)]
pub(crate) use unix::*;

use std::fs::{self, File};
use std::io::{self, Write};
use std::time::Duration;

/// A file with no name, which goes when it is closed.
pub(crate) fn scratch_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    return file_in_memory();
    #[cfg(not(target_os = "linux"))]
    tempfile::tempfile()
}

/// Of a name that this program exports.
pub(crate) fn address_of(_name: &std::ffi::CStr) -> Option<std::ptr::NonNull<std::ffi::c_void>> {
    // SAFETY: the name is a C string.
    #[cfg(target_os = "linux")]
    return std::ptr::NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, _name.as_ptr()) });
    #[cfg(not(target_os = "linux"))]
    None
}

/// Writes to standard error, past a test's capture and whatever lock a stuck thread holds, the
/// allocator's included.
pub(crate) fn announce(text: &str) {
    // With no standard error, there is nobody to tell.
    let _ = raw_stderr().and_then(|mut stderr| writeln!(stderr, "{text}"));
}

pub(crate) struct Activity {
    pub processor_time: Duration,
    /// Every thread sleeps of its own accord.
    pub is_asleep: bool,
    /// Every thread waits for another, with no time-out.
    pub is_deadlocked: bool,
}

/// What a process is doing, the calling thread aside, where there is Linux's `/proc`.
pub(crate) fn activity(process: u32) -> Option<Activity> {
    /// `USER_HZ` is 100 on every architecture that Rust supports.
    const TICK: Duration = Duration::from_millis(10);
    let fields = |stat: String| -> Option<Vec<String>> {
        let after_name = stat.rsplit_once(')')?.1;
        Some(after_name.split_whitespace().map(String::from).collect())
    };
    let totals = fields(fs::read_to_string(format!("/proc/{process}/stat")).ok()?)?;
    let ticks = |field: usize| totals.get(field)?.parse::<u32>().ok();
    let own = fs::canonicalize("/proc/thread-self").ok()?;
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?;
    let threads: Vec<_> = threads.flatten().map(|thread| thread.path()).collect();
    let all = |file: &str, holds: &dyn Fn(String) -> Option<bool>| {
        let mut others = threads.iter().filter(|&thread| *thread != own);
        others
            .all(|thread| fs::read_to_string(thread.join(file)).ok().and_then(holds) == Some(true))
    };
    let is_asleep = all("stat", &|stat| Some(fields(stat)?.first()? == "S"));
    let waits_for_ever = |call: String| {
        let mut words = call.split(' ');
        Some(Some(words.next()?.parse().ok()?) == FUTEX_CALL && words.nth(3)? == "0x0")
    };
    Some(Activity {
        processor_time: TICK * ticks(11)? + TICK * ticks(12)?,
        is_asleep,
        is_deadlocked: is_asleep && all("syscall", &waits_for_ever),
    })
}

#[cfg(target_os = "linux")]
const FUTEX_CALL: Option<libc::c_long> = Some(libc::SYS_futex);
#[cfg(not(target_os = "linux"))]
const FUTEX_CALL: Option<i64> = None;

/// True also where the system does not tell.
pub(crate) fn has_other_threads() -> bool {
    fs::read_dir("/proc/self/task").map_or(true, |threads| threads.count() > 1)
}
