//! Windows.

mod channel;
mod sandbox;
mod tree;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::os::windows::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use signal_hook::consts::{SIGBREAK, SIGINT, SIGTERM};
use windows_sys::Win32::Foundation as status;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};

pub(crate) use channel::Channel;
pub(crate) use sandbox::Sandbox;
pub(crate) use tree::ProcessTree;

use super::CrashKind;
use crate::limits::MB;
use crate::sys::Resource;

pub(crate) const HAS_FORK_SERVER: bool = false;
pub(crate) const LINE_END: &str = "\r\n";
/// A folder cannot be renamed while a file in it is open.
pub(crate) const RENAMES_OPEN_FILES: bool = false;

/// The files that `Command` can start.
const EXECUTABLE_EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];

/// Job objects end every program with banrye, so there is little left to do.
pub struct ProcessCleanup {
    stop_requested: Arc<AtomicBool>,
}

impl ProcessCleanup {
    pub fn begin() -> Self {
        // SAFETY: takes no pointer. Programs inherit the mode, so that a crash opens no dialog.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        let stop_requested = Arc::default();
        for signal in [SIGINT, SIGBREAK, SIGTERM] {
            // Without a handler Ctrl-C still ends banrye, and its jobs with it.
            let _ = signal_hook::flag::register(signal, Arc::clone(&stop_requested));
        }
        Self { stop_requested }
    }

    pub fn is_stop_requested(&self) -> bool {
        self.stop_requested.load(Relaxed)
    }

    pub fn own_time(&self) -> Option<Duration> {
        None
    }

    pub fn end_orphans(&self) -> bool {
        false
    }
}

/// A program's stack is fixed when it is linked. Node's is this large, and most are smaller.
pub(crate) fn users_limit(resource: Resource) -> Option<u64> {
    (resource == Resource::Stack).then_some(8 * MB)
}

pub(crate) fn last_change(file: &std::fs::Metadata) -> i128 {
    std::os::windows::fs::MetadataExt::last_write_time(file).into()
}

pub(crate) fn stream_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// A stream is on the disk here, where the time limit bounds it.
pub(crate) fn forget_start(_file: &File, _bytes: u64) -> io::Result<()> {
    Ok(())
}

pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(bytes, offset)
}

pub(crate) fn write_all_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)
}

fn has_executable_extension(path: &Path) -> bool {
    let is = |known| (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(known));
    EXECUTABLE_EXTENSIONS.iter().any(is)
}

pub(crate) fn is_executable(path: &Path) -> bool {
    // The Store's Python is a link of a kind that cannot be followed, only run.
    has_executable_extension(path) && path.symlink_metadata().is_ok_and(|file| !file.is_dir())
}

/// The files that a command's name may stand for.
pub(crate) fn executable_names(name: impl AsRef<OsStr>) -> Vec<OsString> {
    let name = Path::new(&name);
    if has_executable_extension(name) {
        return vec![name.into()];
    }
    let with = |extension| name.with_added_extension(extension).into();
    EXECUTABLE_EXTENSIONS.map(with).into()
}

/// A temporary file already takes its folder's permissions.
pub fn open_to_all(_builder: &mut tempfile::Builder<'_, '_>) {}

pub(crate) fn crash_kind(exception: i32) -> CrashKind {
    match exception {
        status::STATUS_STACK_OVERFLOW => CrashKind::PossibleStackOverflow,
        _ => CrashKind::Other,
    }
}

pub(crate) fn describe_crash(exception: i32) -> String {
    let (name, meaning) = match exception {
        status::STATUS_ACCESS_VIOLATION | status::STATUS_IN_PAGE_ERROR => {
            ("access violation", "it used memory that is not its own")
        }
        status::STATUS_STACK_OVERFLOW => ("stack overflow", "it used up its stack"),
        status::STATUS_INTEGER_DIVIDE_BY_ZERO | status::STATUS_INTEGER_OVERFLOW => {
            ("arithmetic error", "usually a division by zero")
        }
        status::STATUS_STACK_BUFFER_OVERRUN | status::STATUS_FATAL_APP_EXIT => (
            "it aborted",
            "a failed assertion, an uncaught exception or an overrun array",
        ),
        status::STATUS_HEAP_CORRUPTION => ("heap corruption", "it wrote outside an allocation"),
        status::STATUS_ILLEGAL_INSTRUCTION
        | status::STATUS_PRIVILEGED_INSTRUCTION
        | status::STATUS_BREAKPOINT => (
            "illegal instruction",
            "often a function without its `return`",
        ),
        _ => return format!("it was ended by exception {exception:#010X}"),
    };
    format!("{name} ({exception:#010X}): {meaning}")
}

/// Turns the result of a call that returns 0 on failure into an error.
fn succeeds(result: i32) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
