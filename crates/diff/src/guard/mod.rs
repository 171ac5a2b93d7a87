//! Runs the user's functions in a worker process, which may panic, hang, crash or exit with no
//! harm to the process that watches it.

pub(crate) mod backtrace;
pub(crate) mod calls;
pub(crate) mod link;
pub(crate) mod meter;
pub(crate) mod panics;
pub(crate) mod relaunch;
mod stack;

use std::fs::File;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{TryRecvError, channel};
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};
use std::{io, thread};

use banrye_engine::sync::locked;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sys::{self, Process};
use calls::{Calls, Role};
use link::Link;
use meter::{Ending, Loss, Meter, POLL};
use relaunch::Relaunch;

/// What a test program exits with when a test fails.
const FAILED: i32 = 101;
/// How long a worker may take to reach its job, and to write a backtrace.
const TIME_TO_START: Duration = Duration::from_secs(120);
const TIME_TO_TRACE: Duration = Duration::from_secs(20);
/// A fork may catch another test's thread with a lock in hand, which the next will not.
pub(crate) const FORKS: u32 = 3;
const MOST_STDERR: u64 = 16 << 10;

/// Runs the user's code, from the generator on. A panic is put down to the role that was last.
#[inline]
pub(crate) fn call<T>(functions: impl FnOnce() -> T) -> Result<T, (Role, String)> {
    calls::enter(Role::Generator);
    let result = panics::catch(functions);
    let role = calls::leave();
    result.map_err(|message| (role.unwrap_or(Role::Generator), message))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Launch {
    Fork,
    Relaunch,
    /// No process of its own: a crash ends this one, and so does a hang, once it is reported.
    InProcess,
}

/// How one job is run.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub stack: usize,
    /// An instrumented copy of the test, to run in place of this program.
    pub copy: Option<&'a Path>,
    pub limit_of: &'a (dyn Fn(Role) -> Duration + Sync),
    /// Whether standard error is kept for the report, and standard output dropped.
    pub is_quiet: bool,
    /// Whether a deadlock ends it at once, since another way to launch it will be tried.
    pub ends_on_deadlock: bool,
    /// Whether a call that hangs is asked for its backtrace.
    pub is_traced: bool,
    /// What to say of a thread that cannot be stopped.
    pub last_words: &'a (dyn Fn(&Loss) -> String + Sync),
}

pub(crate) struct Ended<Message> {
    pub messages: Vec<Message>,
    pub loss: Option<Loss>,
    pub cases: u64,
    pub has_waited: bool,
    pub stderr: String,
}

pub(crate) struct Guard {
    relaunch: Mutex<Option<Relaunch>>,
    /// How workers are launched, and how if a relaunched one never reaches its job.
    launch: Mutex<(Launch, Launch)>,
}

impl Guard {
    pub fn new(relaunch: Option<Relaunch>, is_isolated: bool) -> Self {
        panics::install_hook();
        let launch = if is_isolated {
            Launch::Fork
        } else {
            Launch::InProcess
        };
        let guard = Self {
            relaunch: Mutex::new(relaunch),
            launch: Mutex::new((launch, Launch::InProcess)),
        };
        if !sys::CAN_FORK {
            guard.stop_forking(true);
        }
        guard
    }

    /// Whether this is a test, which can be started again.
    pub fn can_relaunch(&self) -> bool {
        locked(&self.relaunch).is_some()
    }

    pub fn is_isolated(&self) -> bool {
        locked(&self.launch).0 != Launch::InProcess
    }

    /// A forked worker lacks the threads that were running, and any lock of theirs stays locked.
    /// Turns to workers that have them, and tells whether that changes anything. A call that never
    /// slept is not worth the risk of running in this process.
    pub fn stop_forking(&self, has_waited: bool) -> bool {
        let (mut launch, mut relaunch) = (locked(&self.launch), locked(&self.relaunch));
        if launch.0 != Launch::Fork || !sys::has_other_threads() {
            return false;
        }
        *relaunch = relaunch.take().map(Relaunch::with_journal);
        let otherwise = if has_waited {
            Launch::InProcess
        } else {
            Launch::Fork
        };
        *launch = (
            relaunch.as_ref().map_or(otherwise, |_| Launch::Relaunch),
            otherwise,
        );
        launch.0 != Launch::Fork
    }

    /// Has a worker do a job, which is to call `serve`, unless it is relaunched.
    pub fn run<Message: DeserializeOwned>(
        &self,
        job: &impl Serialize,
        terms: Terms<'_>,
        serve: &dyn Fn(&Link),
    ) -> io::Result<Ended<Message>> {
        let mut forks = 0;
        loop {
            let (mut link, (launch, otherwise)) = (Link::new()?, *locked(&self.launch));
            let stderr = terms.is_quiet.then(sys::scratch_file).transpose()?;
            let relaunch = locked(&self.relaunch).clone();
            let (loss, has_waited) = match (launch, relaunch) {
                (_, relaunch) if terms.copy.is_some() => {
                    let relaunch = relaunch.ok_or(io::ErrorKind::Unsupported)?.with_journal();
                    let job = postcard::to_allocvec(job).map_err(io::Error::other)?;
                    let worker = relaunch.spawn(terms.copy, &job, &mut link, stderr.as_ref())?;
                    watch(worker, &link.calls, terms, false)
                }
                (Launch::InProcess, _) => {
                    work_in_process(&link, terms, serve).map(|()| (None, false))?
                }
                (Launch::Relaunch, Some(relaunch)) => {
                    let job = postcard::to_allocvec(job).map_err(io::Error::other)?;
                    let worker = relaunch.spawn(None, &job, &mut link, stderr.as_ref())?;
                    watch(worker, &link.calls, terms, false)
                }
                _ => {
                    let worker =
                        Process::fork(stderr.as_ref(), &|| work(&link, terms.stack, serve))?;
                    forks += 1;
                    watch(worker, &link.calls, terms, true)
                }
            };
            let has_started = link.calls.header().has_started.load(Relaxed);
            if launch == Launch::Relaunch && !has_started && terms.copy.is_none() {
                locked(&self.launch).0 = otherwise;
            } else if forks >= FORKS
                || terms.copy.is_some()
                || !matches!(&loss, Some(it) if matches!(it.ending, Ending::Deadlock))
            {
                return Ok(Ended {
                    messages: link.received()?,
                    loss,
                    cases: link.calls.cases(),
                    has_waited,
                    stderr: stderr.as_ref().map_or(Ok(String::new()), end_of)?,
                });
            }
        }
    }
}

fn end_of(file: &File) -> io::Result<String> {
    let start = file.metadata()?.len().saturating_sub(MOST_STDERR);
    Ok(String::from_utf8_lossy(&link::read_from(file, start)?).into())
}

fn serve_on_stack(link: &Link, stack: usize, serve: &dyn Fn(&Link)) -> io::Result<()> {
    stack::run_on(stack, &|| {
        link.calls.header().has_started.store(true, Relaxed);
        link.calls.attach();
        serve(link);
        link.calls.header().has_finished.store(true, Relaxed);
    })
}

/// The whole life of a worker process.
pub(crate) fn work(link: &Link, stack: usize, serve: &dyn Fn(&Link)) {
    sys::become_worker();
    if let Err(error) = serve_on_stack(link, stack, serve) {
        sys::announce(&format!("cannot make a stack: {error}"));
    }
}

/// Waits for a worker process to end, or ends it. Also tells whether a call was seen to sleep.
fn watch(
    mut worker: Process,
    calls: &Calls,
    terms: Terms<'_>,
    is_forked: bool,
) -> (Option<Loss>, bool) {
    let (mut meter, started) = (Meter::new(calls, worker.id()), Instant::now());
    let loss = loop {
        if let Some(status) = worker.status() {
            let has_crashed = !calls.header().has_finished.load(Relaxed);
            let loss = has_crashed.then(|| Loss::at_any_time(calls, Ending::Crash(status)));
            return (loss, meter.has_waited);
        }
        if let Some(loss) = meter.poll(terms.limit_of) {
            break loss;
        }
        if is_forked && terms.ends_on_deadlock && meter.is_deadlocked() && sys::has_other_threads()
        {
            meter.has_waited = true;
            break Loss::at_any_time(calls, Ending::Deadlock);
        }
        if !calls.header().has_started.load(Relaxed) && started.elapsed() > TIME_TO_START {
            break Loss::at_any_time(calls, Ending::Deadlock);
        }
        meter.pause();
    };
    if terms.is_traced {
        let asked = Instant::now();
        sys::abort_process(worker.id());
        while sys::CAN_FORK && asked.elapsed() < TIME_TO_TRACE {
            if worker.status().is_some() {
                return (Some(loss), meter.has_waited);
            }
            thread::sleep(POLL);
        }
    }
    worker.kill();
    (Some(loss), meter.has_waited)
}

fn work_in_process(link: &Link, terms: Terms<'_>, serve: &dyn Fn(&Link)) -> io::Result<()> {
    /// Otherwise `exit(0)` in a solver would look like a pass.
    extern "C" fn on_exit() {
        if calls::leave().is_some() {
            sys::announce("banrye: a function under test called `exit`");
            sys::exit_at_once(FAILED);
        }
    }
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| sys::before_exit(on_exit));
    thread::scope(|scope| {
        let (_working, end) = channel::<()>();
        thread::Builder::new().spawn_scoped(scope, move || {
            let mut meter = Meter::new(&link.calls, std::process::id());
            while end.try_recv() == Err(TryRecvError::Empty) {
                if let Some(loss) = meter.poll(terms.limit_of) {
                    sys::announce(&(terms.last_words)(&loss));
                    sys::exit_at_once(FAILED);
                }
                meter.pause();
            }
        })?;
        serve_on_stack(link, terms.stack, serve)
    })
}
