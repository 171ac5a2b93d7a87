//! The limits that `ulimit` sets.

use std::io;
use std::mem::MaybeUninit;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource as Rlimited, Rlimit, getrlimit, setrlimit};

use crate::limits::MB;
use crate::sys::Resource;

/// Stops a program that writes for ever to a file outside its scratch folder.
const LARGEST_FILE: u64 = 2048 * MB;
/// Enough for many workers, and within what macOS and `select` accept.
const OPEN_FILES: u64 = 10_240;

/// The least soft limits that systems start a user with. A lower one is the user's own choice.
const DEFAULT_STACK: u64 = 8000 << 10;
const DEFAULT_OPEN_FILES: u64 = if cfg!(target_vendor = "apple") {
    256
} else {
    1024
};

/// The soft limit that banrye was started with.
static USERS_OPEN_FILES: LazyLock<Option<u64>> =
    LazyLock::new(|| getrlimit(Rlimited::Nofile).current);

/// The limit that no program is let past, in bytes, seconds or items.
pub(crate) fn users_limit(resource: Resource) -> Option<u64> {
    let soft = |limit| getrlimit(limit).current;
    match resource {
        Resource::Stack => (soft(Rlimited::Stack).filter(|&bytes| bytes < DEFAULT_STACK))
            .or(getrlimit(Rlimited::Stack).maximum),
        Resource::FileSize => soft(Rlimited::Fsize),
        Resource::AddressSpace => soft(Rlimited::As),
        Resource::Data => soft(Rlimited::Data),
        Resource::ProcessorTime => soft(Rlimited::Cpu),
        Resource::OpenFiles => *USERS_OPEN_FILES,
        Resource::Processes => soft(Rlimited::Nproc),
    }
}

/// Sets a soft limit, as nearly as the hard one allows. `None` is no limit.
fn allow(resource: Rlimited, wanted: Option<u64>) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = wanted.into_iter().chain(maximum).min();
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

/// What gives a program its limits, between fork and exec.
pub(super) fn for_program(stack: u64) -> impl Fn() -> io::Result<()> {
    let at_most = |wanted: u64, limit| Some(wanted.min(users_limit(limit).unwrap_or(wanted)));
    let stack = at_most(stack, Resource::Stack);
    let file_size = at_most(LARGEST_FILE, Resource::FileSize);
    let open_files = users_limit(Resource::OpenFiles);
    move || {
        // macOS may refuse either. An overflow is then put down to its hard limit.
        let _ = allow(Rlimited::Stack, stack);
        let _ = allow(Rlimited::Nofile, open_files);
        allow(Rlimited::Core, Some(0))?;
        allow(Rlimited::Fsize, file_size)
    }
}

/// A system's default is too few for many workers. Programs do not inherit the gain.
pub(super) fn allow_own_files() {
    if USERS_OPEN_FILES.is_some_and(|files| (DEFAULT_OPEN_FILES..OPEN_FILES).contains(&files)) {
        // A refusal leaves it no worse than before.
        let _ = allow(Rlimited::Nofile, Some(OPEN_FILES));
    }
}

/// What a process has used.
pub(super) struct Used {
    pub cpu: Duration,
    pub peak_resident: u64,
}

impl Used {
    /// What the system call in `fill` reports.
    pub fn by(fill: impl FnOnce(*mut libc::rusage) -> libc::c_int) -> io::Result<Self> {
        let mut usage = MaybeUninit::<libc::rusage>::zeroed();
        if fill(usage.as_mut_ptr()) < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: `rusage` is all integers, so it was valid even when zeroed.
        let usage = unsafe { usage.assume_init() };
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        let unit = if cfg!(target_vendor = "apple") {
            1
        } else {
            1024
        };
        Ok(Self {
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak_resident: usage.ru_maxrss as u64 * unit,
        })
    }

    pub fn by_this_process() -> io::Result<Self> {
        // SAFETY: the pointer is to a live, writable `rusage`.
        Self::by(|usage| unsafe { libc::getrusage(libc::RUSAGE_SELF, usage) })
    }
}
