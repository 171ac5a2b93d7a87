//! Starts a process in a group of its own, and always ends the whole group.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::cleanup::Registration;
use super::kernel::{self, Sampler};
use super::rlimits::{self, Used};
use super::sandbox::Supervised;
use super::starter::Starter;
use crate::limits::MB;
use crate::sys::{End, Finished, Launch, Usage};
use banrye_engine::sync::locked;

/// What a child may touch between measuring itself and becoming the program.
const GROWTH_BEFORE_EXEC: u64 = MB / 2;

/// For a warm runner, which outlives the worker that asked for it.
fn spawn_from_lasting_thread(mut command: Command) -> io::Result<Child> {
    static STARTER: Mutex<Option<Starter>> = Mutex::new(None);
    let mut starter = locked(&STARTER);
    let starter = match &mut *starter {
        Some(starter) => starter,
        none => none.insert(Starter::new()?),
    };
    starter.call(move || command.spawn())
}

pub(crate) struct ProcessTree {
    group: Group,
    sampler: Sampler,
    /// The kernel counts the forked copy of banrye into the program's peak, so a peak up to this
    /// size says nothing.
    inherited_resident: u64,
    _supervised: Option<Arc<Supervised>>,
}

impl ProcessTree {
    pub fn start(launch: Launch<'_>, streams: [Stdio; 3]) -> io::Result<Self> {
        Self::start_with(launch, streams, Vec::new())
    }

    /// A warm runner's `pipes` become its descriptors from 3 on.
    pub(super) fn start_with(
        launch: Launch<'_>,
        [input, output, error]: [Stdio; 3],
        pipes: Vec<OwnedFd>,
    ) -> io::Result<Self> {
        let mut command = match launch.sandbox {
            Some(sandbox) => sandbox.wrap(launch.command),
            None => launch.command,
        };
        command.stdin(input).stdout(output).stderr(error);
        let (mut sizes, mut size_writer) = io::pipe()?;
        let is_warm = !pipes.is_empty();
        let set_limits = rlimits::for_program(launch.stack);
        let prepare = move || {
            kernel::prepare_child(launch.fixed_addresses)?;
            size_writer.write_all(&Used::by_this_process()?.peak_resident.to_ne_bytes())?;
            for (pipe, number) in pipes.iter().zip(3..) {
                // SAFETY: takes no pointer, and the child has no other use for these numbers.
                if unsafe { libc::dup2(pipe.as_raw_fd(), number) } < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            set_limits()
        };
        // SAFETY: between fork and exec the closure makes system calls only, and does not allocate.
        unsafe { command.process_group(0).pre_exec(prepare) };
        let (child, _supervised) = match launch.sandbox {
            Some(sandbox) => sandbox.spawn(command, launch.is_traced)?,
            None if is_warm => (spawn_from_lasting_thread(command)?, None),
            None => ({ command }.spawn()?, None),
        };
        let leader = Pid::from_child(&child);
        let group = Group {
            leader,
            registration: Some(Registration::of(leader)),
        };
        let mut size = [0; 8];
        sizes.read_exact(&mut size)?;
        Ok(Self {
            group,
            sampler: Sampler::new(leader)?,
            inherited_resident: u64::from_ne_bytes(size) + GROWTH_BEFORE_EXEC,
            _supervised,
        })
    }

    #[cfg(all(target_os = "linux", not(banrye_portable)))]
    pub(in crate::sys) fn leader(&self) -> Pid {
        self.group.leader
    }

    /// Waits for the first process to end, and tells whether it did.
    pub fn ends_within(&self, time: Duration) -> io::Result<bool> {
        self.sampler.ends_within(time)
    }

    pub fn usage(&mut self) -> Usage {
        self.sampler.usage()
    }

    /// The memory of [`Self::usage`], for the first process alone if that is quicker.
    pub fn resident(&mut self) -> u64 {
        self.sampler.resident()
    }

    /// Kills whatever is left.
    pub fn end(mut self) -> io::Result<Finished> {
        let (status, used) = self.group.end()?;
        let is_own_peak = used.peak_resident > self.inherited_resident;
        Ok(Finished {
            end: (status.signal()).map_or(End::Exited(status.code().unwrap_or(-1)), End::Signalled),
            cpu: Some(used.cpu),
            peak_resident: if is_own_peak { used.peak_resident } else { 0 },
        })
    }
}

struct Group {
    leader: Pid,
    /// Present until the leader is reaped.
    registration: Option<Registration>,
}

impl Group {
    fn end(&mut self) -> io::Result<(ExitStatus, Used)> {
        // The unreaped leader keeps the number from being reused. Either call may find nobody.
        let _ = kill_process_group(self.leader, Signal::KILL);
        let _ = kill_process(self.leader, Signal::KILL);
        self.registration = None;
        let (leader, mut status) = (self.leader.as_raw_nonzero().get(), 0);
        loop {
            // SAFETY: both pointers are to live, writable values of the right types.
            match Used::by(|usage| unsafe { libc::wait4(leader, &raw mut status, 0, usage) }) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                used => return Ok((ExitStatus::from_raw(status), used?)),
            }
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.registration.is_some() {
            let _ = self.end();
        }
    }
}
