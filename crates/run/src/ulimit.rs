//! Tells when a failure may be the doing of a limit of the user's, such as `ulimit -s`, and not a fault.
//!
//! A low limit alone stops nothing, so a program that fits is still checked.

use std::fmt;
use std::time::Duration;

use crate::Run;
use crate::limits::{Limits, MB};
use crate::sys::{self, CrashKind, End, Resource};
use banrye_engine::Error;

/// What runtimes and libraries map beside a program's own memory and stack.
const MAPPED_BESIDE: u64 = 256 * MB;
/// No judge allows more open files.
const USUAL_OPEN_FILES: u64 = 1024;
/// Nearly every machine limits processes. A program that meets a limit this high is at fault.
const PLENTY_OF_PROCESSES: u64 = 8192;

/// What the system and the runtimes say when they are denied a thread or a process.
const NO_THREAD: &[&str] = &[
    "resource temporarily unavailable",
    "start new thread",
    "native thread",
    "create new os thread",
    "pthread_create failed",
    "uv_thread_create",
    "cannot fork",
];
/// Runtimes reserve far more addresses than they use, so any limit can be behind these.
const NO_ADDRESSES: &[&str] = &[
    "cannot allocate memory",
    "could not allocate",
    "could not reserve",
    "failed to reserve",
    "failed to map",
    "insufficient memory",
    "fatal process oom",
    "fatal process out of memory",
    "reserveshadowmemoryrange",
];
const NO_MEMORY: &[&str] = &["memory", "alloc"];
const NO_STACK: &[&str] = &[
    "has overflowed its stack",
    "stack-overflow",
    "maximum call stack size exceeded",
];
const NO_ROOM: &[&str] = &["file too large", "file size limit exceeded"];
const NO_DESCRIPTOR: &[&str] = &["too many open files", "error 24"];

/// A limit of `allowed` bytes, seconds or items, which explains a failure.
#[derive(Debug, thiserror::Error)]
pub struct UsersLimit {
    resource: Resource,
    allowed: u64,
}

impl From<UsersLimit> for Error {
    fn from(limit: UsersLimit) -> Self {
        Self::cannot_run(limit)
    }
}

impl fmt::Display for UsersLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let allowed = self.allowed;
        let size = format!("{} KB", allowed / 1024);
        let (what, option, height) = match self.resource {
            Resource::Stack if !cfg!(target_os = "linux") => {
                return formatter.write_str(
                    "a program seems to have run out of stack, and this system gives it less than \
                     a judge does; check it on Linux or in WSL",
                );
            }
            Resource::Stack => ("the stack", 's', size),
            Resource::FileSize => ("a file's size", 'f', size),
            Resource::AddressSpace => ("virtual memory", 'v', size),
            Resource::Data => ("data memory", 'd', size),
            Resource::ProcessorTime => ("processor time", 't', format!("{allowed} s")),
            Resource::OpenFiles => ("open files", 'n', allowed.to_string()),
            Resource::Processes => ("processes", 'u', allowed.to_string()),
        };
        write!(
            formatter,
            "the limit on {what} (`ulimit -{option}`, {height}) seems to have been reached, so \
             there is no verdict; raise it, or use a shell that has a higher one"
        )
    }
}

/// The first limit that `explains` a failure, given its height.
fn first_that(explains: impl Fn(Resource, u64) -> bool) -> Option<UsersLimit> {
    use Resource::*;
    let all = [
        Stack,
        FileSize,
        AddressSpace,
        Data,
        ProcessorTime,
        OpenFiles,
        Processes,
    ];
    all.into_iter().find_map(|resource| {
        let allowed = sys::users_limit(resource)?;
        explains(resource, allowed).then_some(UsersLimit { resource, allowed })
    })
}

fn is_symptom(lowercase_text: &str, resource: Resource) -> bool {
    let says = |signs| mentions(lowercase_text, signs);
    match resource {
        Resource::Stack => says(NO_STACK),
        Resource::FileSize => says(NO_ROOM),
        Resource::AddressSpace | Resource::Data => says(NO_ADDRESSES) || says(NO_THREAD),
        Resource::ProcessorTime => false,
        Resource::OpenFiles => says(NO_DESCRIPTOR),
        Resource::Processes => says(NO_THREAD),
    }
}

fn mentions(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| text.contains(sign))
}

/// The limit behind an error that the system gave banrye itself.
pub(crate) fn behind_error(error: &str) -> Option<UsersLimit> {
    let error = error.to_lowercase();
    first_that(|resource, _| is_symptom(&error, resource))
}

/// The limit that banrye itself is about to be killed at.
pub fn near_own_time(used: Duration) -> Option<UsersLimit> {
    first_that(|resource, allowed| resource == Resource::ProcessorTime && is_spent(used, allowed))
}

/// As much of a thread's stack as leaves room for the rest, under any limit on memory.
pub fn affordable(stack: usize) -> usize {
    let limits = [Resource::AddressSpace, Resource::Data].map(sys::users_limit);
    (limits.into_iter().flatten()).fold(stack, |stack, allowed| stack.min(allowed as usize / 8))
}

/// The stack that a program will really get.
pub(super) fn stack_given(limits: &Limits) -> u64 {
    sys::users_limit(Resource::Stack).map_or(limits.stack, |allowed| allowed.min(limits.stack))
}

fn is_spent(used: Duration, seconds: u64) -> bool {
    used >= Duration::from_secs(seconds) / 5 * 4
}

/// The limit that has cut a stream short. Java carries on after that, and exits as usual.
pub(super) fn behind_stream(bytes: u64) -> Option<UsersLimit> {
    let resource = Resource::FileSize;
    let allowed = sys::users_limit(resource).filter(|&allowed| bytes >= allowed)?;
    Some(UsersLimit { resource, allowed })
}

/// The limit that may be why a run failed.
pub(super) fn behind_failure(run: &Run, limits: &Limits) -> Option<UsersLimit> {
    let crash = match run.end {
        End::Signalled(code) => Some(sys::crash_kind(code)),
        End::Exited(status) if status != 0 || !run.stderr.is_empty() => None,
        _ => return None,
    };
    // A thread can die of a limit and leave its process to exit as usual, having printed nothing.
    if run.succeeded() && !run.stdout.is_empty() {
        return None;
    }
    // The JVM complains on standard output.
    let opening = &run.stdout[..run.stdout.len().min(1024)];
    let said = format!("{}{}", String::from_utf8_lossy(opening), run.stderr).to_lowercase();
    first_that(|resource, allowed| {
        let complained = is_symptom(&said, resource);
        match resource {
            Resource::Stack => {
                let overflowed = complained || crash == Some(CrashKind::PossibleStackOverflow);
                allowed < limits.stack && overflowed
            }
            Resource::FileSize => complained || crash == Some(CrashKind::FileTooLarge),
            Resource::AddressSpace | Resource::Data => {
                let is_tight = allowed < limits.memory + limits.stack + MAPPED_BESIDE;
                complained || is_tight && (crash.is_some() || mentions(&said, NO_MEMORY))
            }
            // On a busy machine, the time that the system enforces runs ahead of what it reports.
            Resource::ProcessorTime if crash == Some(CrashKind::Killed) => {
                is_spent(run.cpu * 4, allowed)
            }
            Resource::ProcessorTime => is_spent(run.cpu, allowed),
            Resource::OpenFiles => allowed < USUAL_OPEN_FILES && complained,
            Resource::Processes => allowed < PLENTY_OF_PROCESSES && complained,
        }
    })
}
