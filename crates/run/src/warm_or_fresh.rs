//! Decides whether one run is warm or fresh.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::diagnose;
use crate::limits::{Limits, MOST_BYTES};
use crate::runner::{Job, Runner};
use crate::warm::Reply;
use crate::{End, Program, Run};
use banrye_engine::Error;
use banrye_engine::judge::RunMode;
use banrye_engine::judge::verdict::Verdict;

/// On a larger input a start costs little, and only a fresh run's time and memory are true.
pub(super) const LARGEST_WARM_INPUT: usize = 256 << 10;
/// Below this, an input's length is not what brings a run near a limit.
const SHORT_INPUT: usize = 2 << 10;
/// Each costs a restart and a second run, so after this many short inputs all runs are fresh.
const MOST_NEAR_LIMIT: u32 = 8;

/// Why a solution was not searched warm to the end.
#[derive(Clone, Debug)]
pub enum WarmFallback {
    /// It does something that its runner cannot undo, in the runner's words.
    Refused(String),
    Differed,
}

pub(super) fn accident(run: &Run) -> Option<Verdict> {
    Some(match run.end {
        End::Exited(0) => return None,
        End::OverTime | End::Asleep => Verdict::TimeLimit,
        End::OverOutput | End::OverFiles => Verdict::OutputLimit,
        End::OverMemory => Verdict::MemoryLimit,
        _ if diagnose::ran_out_of_memory(run) => Verdict::MemoryLimit,
        _ => Verdict::RuntimeError,
    })
}

pub struct WarmOrFresh {
    pub(crate) runner: Runner,
    warm_fallback: OnceLock<WarmFallback>,
    largest_warm_input: AtomicUsize,
    near_limit: AtomicU32,
}

impl WarmOrFresh {
    pub fn new(program: Program) -> Self {
        let host = Self {
            runner: Runner::new(program),
            warm_fallback: OnceLock::new(),
            largest_warm_input: AtomicUsize::new(LARGEST_WARM_INPUT),
            near_limit: AtomicU32::new(0),
        };
        if let Some(Err(why)) = &host.program().shim {
            host.cool(WarmFallback::Refused(why.clone()));
        }
        host
    }

    pub fn program(&self) -> &Program {
        &self.runner.program
    }

    pub fn is_warm(&self) -> bool {
        self.program().shim.is_some() && self.warm_fallback().is_none()
    }

    pub fn warm_fallback(&self) -> Option<&WarmFallback> {
        self.warm_fallback.get()
    }

    /// Ends the warm processes, and starts no more.
    pub fn cool(&self, why: WarmFallback) {
        tracing::debug!(?why, "giving up a warm runner");
        let _ = self.warm_fallback.set(why);
        self.runner.end_warm_processes();
    }

    pub fn run(&self, job: Job<'_>, limits: &Limits, mode: RunMode) -> Result<Run, Error> {
        let Some(harness) = &self.program().options.harness else {
            return self.run_as_given(job, limits, mode);
        };
        let input = &harness.input(job.input);
        // What a function prints is no part of its answer, and may be far longer.
        let limits = Limits {
            output: MOST_BYTES,
            ..*limits
        };
        let mut run = self.run_as_given(Job { input, ..job }, &limits, mode)?;
        run.stderr = harness.renumber(&run.stderr, &self.program().built.source_name);
        harness.keep_answer(&mut run);
        Ok(run)
    }

    fn run_as_given(&self, job: Job<'_>, limits: &Limits, mode: RunMode) -> Result<Run, Error> {
        match self.try_warm(job, limits, mode)? {
            Some(run) => Ok(run),
            None => self.runner.fresh(job, limits),
        }
    }

    /// `None` if this run must be fresh. Only those judge limits, unless haste was asked for.
    fn try_warm(&self, job: Job<'_>, limits: &Limits, mode: RunMode) -> Result<Option<Run>, Error> {
        let size = job.input.len();
        let Some(Ok(shim)) = &self.program().shim else {
            return Ok(None);
        };
        if mode == RunMode::Final
            || !self.is_warm()
            || size > self.largest_warm_input.load(Relaxed)
            || self.near_limit.load(Relaxed) >= MOST_NEAR_LIMIT
        {
            return Ok(None);
        }
        let patience = match mode {
            RunMode::ShortLimit => limits.time,
            _ => (limits.time.min(limits.sleep) / 6).max(Duration::from_millis(20)),
        };
        let started = Instant::now();
        Ok(match self.runner.warm(shim, job, limits, patience)? {
            Reply::Done(run) => {
                matches!(accident(&run), None | Some(Verdict::RuntimeError)).then_some(run)
            }
            Reply::NearLimit if mode == RunMode::ShortLimit && started.elapsed() > patience => {
                Some(Run {
                    end: End::OverTime,
                    stdout: Vec::new(),
                    stderr: String::new(),
                    cpu: patience,
                    peak_resident: 0,
                })
            }
            Reply::NearLimit => {
                tracing::debug!(size, "a warm run came near a limit; running it fresh");
                if size > SHORT_INPUT {
                    self.largest_warm_input.fetch_min(size - 1, Relaxed);
                } else {
                    self.near_limit.fetch_add(1, Relaxed);
                }
                None
            }
            Reply::CannotHost(why) => {
                self.cool(WarmFallback::Refused(why));
                None
            }
        })
    }
}
