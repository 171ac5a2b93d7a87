//! Confinement on Linux. Landlock guards the contents of files, and a seccomp filter hands the
//! calls that Landlock does not cover to a supervisor.

mod calls;
mod ruling;
mod supervisor;

use std::fs::File;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::Arc;
use std::{io, thread};

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::fstatfs;
use rustix::io::fcntl_dupfd_cloexec;
use rustix::thread::set_no_new_privs;

use super::starter::SMALL_STACK;
use crate::sys::Access;
pub(super) use ruling::Supervised;

/// The newest that has been tried. An older kernel enforces the part that it knows.
const NEWEST: ABI = ABI::V9;
const HARMLESS_DEVICES: [&str; 5] = ["null", "zero", "full", "random", "urandom"];
/// The file system by which WSL 2 shows the disks of Windows.
const PLAN_9: u32 = 0x0102_1997;

pub(crate) struct Sandbox {
    ruleset: Arc<OwnedFd>,
    access: Arc<Access>,
    /// On Plan 9's file system a rule holds only while its place is open.
    _held_open: Vec<PathFd>,
}

impl Sandbox {
    pub fn new(access: Access) -> io::Result<Self> {
        let missing = || io::Error::new(io::ErrorKind::Unsupported, "the kernel has no Landlock");
        let mut held_open = Vec::new();
        let ruleset = ruleset(&access, &mut held_open).map_err(io::Error::other)?;
        Ok(Self {
            // Clear of the numbers that a warm runner's pipes take.
            ruleset: fcntl_dupfd_cloexec(ruleset.ok_or_else(missing)?, 5)?.into(),
            access: access.into(),
            _held_open: held_open,
        })
    }

    /// Landlock's first version refuses every move from one folder to another.
    pub fn forbids_moves() -> bool {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        strict.handle_access(AccessFs::Refer).is_err()
    }

    /// A place that stays closed in spite of its rule. Some file systems defeat rules so.
    pub fn first_refused(&self, granted: &[PathBuf]) -> Option<PathBuf> {
        let try_confined = || -> Option<Vec<_>> {
            restrict_thread(&self.ruleset).ok()?;
            Some(
                granted
                    .iter()
                    .filter(|it| File::open(it).is_err())
                    .collect(),
            )
        };
        let closed = thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(SMALL_STACK);
            thread.spawn_scoped(scope, try_confined).ok()?.join().ok()?
        });
        closed?
            .into_iter()
            .find(|it| File::open(it).is_ok())
            .cloned()
    }

    pub(super) fn wrap(&self, command: Command) -> Command {
        command
    }

    /// The process is supervised while the second value lives.
    pub(super) fn spawn(
        &self,
        mut command: Command,
        is_traced: bool,
    ) -> io::Result<(Child, Option<Arc<Supervised>>)> {
        let ruleset = Arc::clone(&self.ruleset);
        // SAFETY: between fork and exec the closure makes system calls only, and does not allocate.
        unsafe { command.pre_exec(move || restrict_thread(&ruleset)) };
        if self.access.is_compiler {
            return Ok((command.spawn()?, None));
        }
        // Landlock cannot tell one name in /dev/shm from another, and the supervisor can.
        let is_traced = is_traced || self.access.shares_memory;
        let (child, supervised) = supervisor::spawn(command, &self.access, is_traced)?;
        Ok((child, Some(supervised)))
    }
}

/// The crate's own call uses up the ruleset, which every run of a slot shares.
fn restrict_thread(ruleset: &OwnedFd) -> io::Result<()> {
    set_no_new_privs(true)?;
    // SAFETY: takes no pointer.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn ruleset(access: &Access, held_open: &mut Vec<PathFd>) -> Result<Option<OwnedFd>, RulesetError> {
    let (all, read) = (AccessFs::from_all(NEWEST), AccessFs::from_read(NEWEST));
    let read_and_write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let devices = HARMLESS_DEVICES.map(|name| PathBuf::from("/dev").join(name));
    let shared_memory = access.shares_memory.then(|| calls::SHARED_MEMORY.into());
    let grants: [(&[PathBuf], BitFlags<AccessFs>); 5] = [
        (&access.readable, read),
        (&access.listable, AccessFs::ReadDir.into()),
        (&access.writable, all),
        (&devices, read_and_write),
        (
            shared_memory.as_slice(),
            read_and_write | AccessFs::MakeReg | AccessFs::RemoveFile,
        ),
    ];
    let mut ruleset = (Ruleset::default().handle_access(all)?)
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?;
    for (paths, rights) in grants {
        // The crate drops the rights that only a folder can have.
        for path in paths.iter().flat_map(PathFd::new) {
            ruleset = ruleset.add_rule(PathBeneath::new(&path, rights))?;
            if fstatfs(&path).is_ok_and(|it| it.f_type as u32 == PLAN_9) {
                held_open.push(path);
            }
        }
    }
    Ok(ruleset.into())
}
