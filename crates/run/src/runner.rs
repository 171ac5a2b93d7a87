//! Runs a built program on inputs, from any number of threads, each in a scratch folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::encoding::read_file;
use crate::error::EnvironmentError;
use crate::fresh::run_fresh;
use crate::language::shim::Shim;
use crate::limits::{Limits, MB};
use crate::quota::Quota;
use crate::scratch::Scratch;
use crate::sys::{Launch, Sandbox};
use crate::warm::{Reply, WarmProcess};
use crate::{End, Program, Run, cannot, confinement, diagnose};
use banrye_engine::Error;
use banrye_engine::sync::locked;

/// A crash that came sooner is worth a second run, to see if a refusal was behind it.
const QUICK: Duration = Duration::from_millis(500);

/// What a program gets for one run.
#[derive(Clone, Copy, Default)]
pub struct Job<'a> {
    pub input: &'a [u8],
    pub arguments: &'a [OsString],
    /// Files to put in the scratch folder, by name.
    pub files: &'a [(&'a str, &'a [u8])],
    /// A file of the scratch folder whose text, if the run leaves any, follows standard error.
    pub message_file: Option<&'a str>,
}

impl<'a> Job<'a> {
    pub fn on(input: &'a [u8]) -> Self {
        Self {
            input,
            ..Self::default()
        }
    }

    /// The files outside the scratch folder that the arguments name, which the program may read.
    pub fn handed(&self) -> Vec<PathBuf> {
        let paths = self.arguments.iter().map(Path::new);
        let files = paths.filter(|path| path.is_absolute() && path.is_file());
        files.map(PathBuf::from).collect()
    }
}

struct Slot {
    server: Option<WarmProcess>,
    sandbox: Option<Sandbox>,
    handed: Vec<PathBuf>,
    scratch: Scratch,
    last_user: ThreadId,
}

/// Counts runs, to trace the first few and then ever fewer. A program that is refused a file may
/// say nothing of it, and tracing every run would slow the search.
#[derive(Default)]
struct Tracing(AtomicU64);

impl Tracing {
    fn is_due(&self) -> bool {
        let count = self.0.fetch_add(1, Relaxed) + 1;
        count <= 4 || count.is_power_of_two()
    }
}

pub(crate) struct Runner {
    pub program: Program,
    idle: Mutex<Vec<Slot>>,
    runs: Tracing,
    crashes: Tracing,
}

impl Runner {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            idle: Mutex::default(),
            runs: Tracing::default(),
            crashes: Tracing::default(),
        }
    }

    pub fn fresh(&self, job: Job<'_>, limits: &Limits) -> Result<Run, Error> {
        let watched = self.program.watched(limits);
        let start = |traces: bool| {
            self.with_launch(job, limits, |mut launch| {
                launch.is_traced |= traces;
                let is_traced = launch.is_traced;
                Ok((run_fresh(launch, job.input, &watched)?, is_traced))
            })
        };
        let (run, is_traced) = start(false)?;
        let may_be_refusal =
            matches!(run.end, End::Signalled(_)) || diagnose::complaint_of_refusal(&run).is_some();
        if may_be_refusal && !is_traced && run.cpu < QUICK && self.crashes.is_due() {
            start(true)?;
        }
        Ok(run)
    }

    /// Prepares a fresh process for `run` to start.
    pub fn with_launch<T>(
        &self,
        job: Job<'_>,
        limits: &Limits,
        run: impl FnOnce(Launch<'_>) -> Result<(Run, T), Error>,
    ) -> Result<(Run, T), Error> {
        let ((mut run, more), left_too_much) = self.in_slot(job, |slot, quota| {
            let command = self.program.fresh_command(limits, job.arguments);
            let (mut run, more) = run(Launch {
                is_traced: self.runs.is_due(),
                quota: Some(quota.clone()),
                ..self.launch(command, limits, slot)
            })?;
            self.complete(&mut run, job, slot)?;
            Ok((run, more))
        })?;
        if left_too_much {
            run.end = End::OverFiles;
        }
        Ok((run, more))
    }

    fn complete(&self, run: &mut Run, job: Job<'_>, slot: &Slot) -> Result<(), Error> {
        diagnose::interpret(&self.program, run)?;
        // It is read with banrye's rights, so it must not be a link.
        let file = (job.message_file.map(|name| slot.scratch.path().join(name)))
            .filter(|file| file.symlink_metadata().is_ok_and(|it| it.is_file()));
        if let Some(Ok(text)) = file.map(|file| read_file(&file, MB)) {
            run.stderr += &String::from_utf8_lossy(&text);
        }
        Ok(())
    }

    fn launch<'a>(&self, command: Command, limits: &Limits, slot: &'a Slot) -> Launch<'a> {
        (self.program).launch(command, limits, slot.scratch.path(), slot.sandbox.as_ref())
    }

    /// Runs on a warm process, which may take `patience` over it.
    pub(super) fn warm(
        &self,
        shim: &Shim,
        job: Job<'_>,
        limits: &Limits,
        patience: Duration,
    ) -> Result<Reply, Error> {
        let watched = self.program.watched(limits);
        let (reply, left_too_much) = self.in_slot(job, |slot, quota| {
            let mut server = match slot.server.take() {
                Some(server) => server,
                None => {
                    let launch = self.launch(self.program.warm_command(limits, shim), limits, slot);
                    match WarmProcess::start(launch, &watched, shim.forks())? {
                        Ok(server) => server,
                        Err(why) => return Ok(Reply::CannotHost(why)),
                    }
                }
            };
            let mut reply = server.run(job.input, job.arguments, &watched, quota, patience)?;
            if let Reply::Done(run) = &mut reply {
                self.complete(run, job, slot)?;
                slot.server = Some(server);
            }
            Ok(reply)
        })?;
        Ok(if left_too_much {
            Reply::NearLimit
        } else {
            reply
        })
    }

    pub(super) fn end_warm_processes(&self) {
        locked(&self.idle).clear();
    }

    /// Prefers the thread's own slot, so that a worker and its server settle on one processor.
    fn take_idle_slot(&self, user: ThreadId) -> Option<Slot> {
        let mut idle = locked(&self.idle);
        match idle.iter().position(|slot| slot.last_user == user) {
            Some(own) => Some(idle.swap_remove(own)),
            None => idle.pop(),
        }
    }

    fn new_slot(&self, handed: Vec<PathBuf>, last_user: ThreadId) -> Result<Slot, Error> {
        let (scratch, mut access) = (Scratch::new()?, self.program.access.clone());
        access.readable.extend_from_slice(&handed);
        access.writable.push(scratch.path().into());
        let sandbox = confinement::sandbox(access)?;
        let always = [self.program.built.target.clone(), scratch.path().into()];
        let needed = [&self.program.own_places[..], &handed, &always].concat();
        if let Some(place) = sandbox.as_ref().and_then(|it| it.first_refused(&needed)) {
            return Err(EnvironmentError::OwnFileRefused(place).into());
        }
        Ok(Slot {
            server: None,
            sandbox,
            handed,
            scratch,
            last_user,
        })
    }

    /// Also tells whether the run left more files than it may.
    fn in_slot<T>(
        &self,
        job: Job<'_>,
        run: impl FnOnce(&mut Slot, &Quota) -> Result<T, Error>,
    ) -> Result<(T, bool), Error> {
        let (last_user, handed) = (thread::current().id(), job.handed());
        let mut slot = match self.take_idle_slot(last_user) {
            Some(slot) if slot.handed == handed => Slot { last_user, ..slot },
            _ => self.new_slot(handed, last_user)?,
        };
        let data = (self.program.data.contents.iter()).map(|(name, bytes)| (&**name, &**bytes));
        let given = data.chain((job.files.iter()).map(|&(name, bytes)| (Path::new(name), bytes)));
        for (name, content) in given.clone() {
            (slot.scratch.write(name, content)).map_err(cannot("write to a scratch folder"))?;
        }
        let quota = Quota::of(slot.scratch.path(), given.map(|it| it.1.len()));
        let result = run(&mut slot, &quota)?;
        let is_empty = slot.scratch.is_empty();
        let left_too_much = !is_empty && quota.is_passed(0);
        // A slot that cannot be emptied is dropped, so that no case sees another's files.
        if is_empty || slot.scratch.empty().is_ok() {
            locked(&self.idle).push(slot);
        }
        Ok((result, left_too_much))
    }
}
