//! Every call to the operating system, behind one interface that each back end supplies.
//!
//! | Item | Job |
//! | --- | --- |
//! | `ProcessTree` | Start a process, wait for it, measure it and end it with its descendants |
//! | `Sandbox` | Keep a process to the places of an `Access` |
//! | `Channel` | Start a warm runner, and exchange bytes with it |
//! | `SameProcessor` | Keep a fork server beside the thread that uses it |
//! | `ProcessCleanup` | Notice a request to stop, and leave no process behind |
//! | `stream_file`, `read_at`, `write_all_at`, `forget_start` | Files as standard streams |
//! | `describe_crash`, `crash_kind`, `users_limit` | Why a process may have failed |
//! | `is_executable`, `executable_names`, `open_to_all`, `last_change` | What files' names, modes and times mean |

mod access;
#[cfg_attr(
    any(not(target_os = "linux"), banrye_portable),
    path = "any_processor.rs"
)]
mod same_processor;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::quota::Quota;
pub(crate) use access::{Access, DeniedAccess};
pub(crate) use same_processor::SameProcessor;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// Set once the user has asked banrye to stop. Every wait for a program gives up when it is.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    /// A signal, or on Windows an exception.
    Signalled(i32),
    OverTime,
    Asleep,
    OverMemory,
    OverOutput,
    OverFiles,
    OverProcesses,
}

/// What the system can put a limit on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Stack,
    FileSize,
    AddressSpace,
    Data,
    ProcessorTime,
    OpenFiles,
    Processes,
}

/// A process to start.
#[cfg_attr(
    windows,
    allow(dead_code, reason = "the executable sets its own stack and addresses")
)]
pub(crate) struct Launch<'a> {
    pub command: Command,
    /// It gets less if the system gives no more.
    pub stack: u64,
    pub fixed_addresses: bool,
    pub sandbox: Option<&'a Sandbox>,
    /// Whether to record the files that it is refused, which slows it a little.
    pub is_traced: bool,
    /// For whoever watches the run. A compiler has none.
    pub quota: Option<Quota>,
}

impl<'a> Launch<'a> {
    pub fn new(command: Command, sandbox: Option<&'a Sandbox>) -> Self {
        Self {
            command,
            stack: 64 << 20,
            fixed_addresses: false,
            sandbox,
            is_traced: false,
            quota: None,
        }
    }
}

/// One reply of a warm runner.
pub(crate) type Message = [u8; 16];

/// A process and all its descendants, at one moment.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    /// `None` where the system does not keep count.
    pub cpu: Option<Duration>,
    /// What they hold together, with shared pages counted once, or the peak of one if that is more.
    pub resident: u64,
    pub processes: usize,
    /// This and the next are 0 where the system does not show them.
    pub threads: usize,
    /// The size of the open files that have been deleted.
    pub unnamed_bytes: u64,
    /// Whether any thread runs, or waits for a processor or a disk. `None` if that is hidden.
    pub awake: Option<bool>,
}

/// How a process ended, and what it used.
pub(crate) struct Finished {
    /// An exit or a crash.
    pub end: End,
    pub cpu: Option<Duration>,
    /// 0 if the system does not say.
    pub peak_resident: u64,
}

/// What a signal or an exception says about the limits that a program may have met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CrashKind {
    /// Unix does not tell this from other bad addresses.
    PossibleStackOverflow,
    FileTooLarge,
    /// As the system ends a process that has used up its processor time.
    Killed,
    Other,
}
