//! Starts a process in a group of its own, and always ends the whole group.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::{
    Pid, PidfdFlags, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group,
    pidfd_open, set_parent_process_death_signal, setrlimit,
};

use super::limits::MB;

/// Settings of the user's shell that would change what a program prints or how it fails.
const UNSET: &[&str] = &[
    "CLASSPATH",
    "FORCE_COLOR",
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "NODE_OPTIONS",
    "PYTHONINSPECT",
    "PYTHONOPTIMIZE",
    "PYTHONUNBUFFERED",
    "PYTHONWARNINGS",
    "RUST_BACKTRACE",
    "_JAVA_OPTIONS",
];

/// Stops a program that writes a local file for ever before the disk is full.
const LARGEST_FILE: u64 = 2048 * MB;

/// A command with a judge's environment and this much stack.
pub(super) fn command(
    program: impl AsRef<std::ffi::OsStr>,
    stack: u64,
    fixed_addresses: bool,
) -> Command {
    let mut command = Command::new(program);
    for name in UNSET {
        command.env_remove(name);
    }
    command
        .env("LC_ALL", "C.UTF-8")
        .env("PYTHONIOENCODING", "utf-8");
    command.process_group(0);
    let prepare = move || {
        for (resource, wanted) in [
            (Resource::Stack, stack),
            (Resource::Core, 0),
            (Resource::Fsize, LARGEST_FILE),
        ] {
            let maximum = getrlimit(resource).maximum;
            let current = Some(maximum.map_or(wanted, |maximum| wanted.min(maximum)));
            setrlimit(resource, Rlimit { current, maximum })?;
        }
        if fixed_addresses {
            // SAFETY: takes no pointer. A refusal only leaves addresses random.
            unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
        }
        // For when banrye itself is killed outright. It fires when the starting thread ends.
        Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
    };
    // SAFETY: between fork and exec the closure makes system calls only, and does not allocate.
    unsafe { command.pre_exec(prepare) };
    command
}

/// How a process ended, and what it used.
pub(super) struct Remains {
    pub status: ExitStatus,
    pub cpu: Duration,
    /// Never less than this process's own peak when it forked.
    pub peak_resident: u64,
}

pub(super) struct Group {
    leader: Pid,
    /// Readable once the leader has exited.
    pub exited: OwnedFd,
    reaped: bool,
}

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let mut child = command.spawn()?;
        let leader = Pid::from_child(&child);
        match pidfd_open(leader, PidfdFlags::empty()) {
            Ok(exited) => Ok(Self {
                leader,
                exited,
                reaped: false,
            }),
            Err(error) => {
                child.kill()?;
                child.wait()?;
                Err(io::Error::other(format!(
                    "{error} (banrye needs Linux 5.3 or later)"
                )))
            }
        }
    }

    pub fn pid(&self) -> i32 {
        self.leader.as_raw_nonzero().get()
    }

    /// Kills whatever is left of the group, and reaps its leader.
    pub fn end(&mut self) -> io::Result<Remains> {
        // The unreaped leader keeps the number from being reused. Either call may find nobody.
        let _ = kill_process_group(self.leader, Signal::KILL);
        let _ = kill_process(self.leader, Signal::KILL);
        self.reaped = true;
        let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
        // SAFETY: both pointers are to live, writable values of the right types.
        while unsafe { libc::wait4(self.pid(), &raw mut status, 0, usage.as_mut_ptr()) } < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        // SAFETY: `rusage` is all integers, so it was valid even when zeroed.
        let usage = unsafe { usage.assume_init() };
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Ok(Remains {
            status: ExitStatus::from_raw(status),
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak_resident: usage.ru_maxrss as u64 * 1024,
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.reaped {
            let _ = self.end();
        }
    }
}
