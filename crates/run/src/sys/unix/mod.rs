//! Unix. What only Linux offers is in `linux` and `sandbox`, and what stands in for it elsewhere
//! in `portable` and `seatbelt`, which `--cfg banrye_portable` selects on Linux too.

mod channel;
mod cleanup;
#[cfg_attr(all(target_os = "linux", not(banrye_portable)), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), banrye_portable), path = "portable.rs")]
mod kernel;
mod rlimits;
#[cfg_attr(
    all(target_os = "linux", not(banrye_portable)),
    path = "sandbox/mod.rs"
)]
#[cfg_attr(any(not(target_os = "linux"), banrye_portable), path = "seatbelt.rs")]
mod sandbox;
mod starter;
mod tree;

use std::ffi::{OsStr, OsString};
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

pub(crate) use channel::Channel;
pub use cleanup::ProcessCleanup;
pub(crate) use kernel::{HAS_FORK_SERVER, forget_start, stream_file};
pub(crate) use rlimits::users_limit;
pub(crate) use sandbox::Sandbox;
pub(crate) use tree::ProcessTree;

use super::CrashKind;

pub(crate) const LINE_END: &str = "\n";
pub(crate) const RENAMES_OPEN_FILES: bool = true;

pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(bytes, offset)
}

pub(crate) fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

pub(crate) fn is_executable(path: &Path) -> bool {
    (path.metadata()).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// When a file last changed. Unlike its time of modification, no program can set that back.
pub(crate) fn last_change(file: &Metadata) -> i128 {
    i128::from(file.ctime()) * 1_000_000_000 + i128::from(file.ctime_nsec())
}

/// The files that a command's name may stand for.
pub(crate) fn executable_names(name: impl AsRef<OsStr>) -> Vec<OsString> {
    vec![name.as_ref().to_owned()]
}

/// Gives a temporary file the mode of an ordinary one, for when it is to be kept.
pub fn open_to_all(builder: &mut tempfile::Builder<'_, '_>) {
    builder.permissions(Permissions::from_mode(0o666));
}

pub(crate) fn crash_kind(signal: i32) -> CrashKind {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => CrashKind::PossibleStackOverflow,
        libc::SIGXFSZ => CrashKind::FileTooLarge,
        libc::SIGKILL | libc::SIGXCPU => CrashKind::Killed,
        _ => CrashKind::Other,
    }
}

pub(crate) fn describe_crash(signal: i32) -> String {
    let meaning = match signal {
        libc::SIGSEGV => "segmentation fault (SIGSEGV): it used memory that is not its own",
        libc::SIGBUS => "bus error (SIGBUS): it used memory that is not its own",
        libc::SIGFPE => "arithmetic error (SIGFPE): usually a division by zero",
        libc::SIGABRT => "it aborted (SIGABRT): a failed assertion or an uncaught exception",
        libc::SIGILL | libc::SIGTRAP => {
            "illegal instruction: often a function without its `return`"
        }
        libc::SIGXFSZ => "it wrote too large a file (SIGXFSZ)",
        libc::SIGSYS => "bad system call (SIGSYS): a 32-bit program runs only with --unconfined",
        libc::SIGKILL => "it was killed (SIGKILL)",
        other => return format!("it was ended by signal {other}"),
    };
    meaning.to_owned()
}

fn is_readable_within(descriptor: BorrowedFd<'_>, time: Duration) -> io::Result<bool> {
    let time = Timespec::try_from(time).map_err(io::Error::other)?;
    match poll(&mut [PollFd::new(&descriptor, PollFlags::IN)], Some(&time)) {
        Ok(ready) => Ok(ready > 0),
        Err(Errno::INTR) => Ok(false),
        Err(error) => Err(error.into()),
    }
}
