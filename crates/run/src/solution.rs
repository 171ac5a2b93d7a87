//! A user's program as the subject of a search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::diagnose;
use crate::interactor::Dialogue;
use crate::limits::{Limits, MB, MOST_BYTES, ProblemLimits};
use crate::runner::Job;
use crate::warm_or_fresh::{WarmOrFresh, accident};
use crate::{Interactor, Program};
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::{Cost, Failure, Verdict};
use banrye_engine::judge::{Leeway, RunMode};
use banrye_engine::search::judging::{Observed, Subject};
use banrye_engine::sync::locked;

/// A short limit is this share of the time limit, but at least a runtime's time to start.
const SHORT_LIMIT_SHARE: u32 = 64;
const LEAST_SHORT_LIMIT: Duration = Duration::from_millis(30);
/// However slow the machine is on a reference, a time limit grows no more than this.
const MOST_TIME_LEEWAY: f64 = 4.0;

/// Machines differ this much, so a time-out is the solution's fault only beyond it.
const TIME_MARGIN: u32 = 2;

pub struct Solution {
    pub host: WarmOrFresh,
    interactor: Option<Arc<Interactor>>,
    rules: ProblemLimits,
    margin: u32,
    /// Once a run has ended within the margin, all get it, or each would be a time-out at first.
    has_used_margin: AtomicBool,
    has_printed: AtomicBool,
    /// The largest limits that a reference's own needs have earned it, if any did.
    stretched: Mutex<Option<(Duration, u64)>>,
}

impl Solution {
    pub fn new(program: Program, rules: ProblemLimits) -> Self {
        Self {
            host: WarmOrFresh::new(program),
            interactor: None,
            rules,
            margin: 1,
            has_used_margin: AtomicBool::new(false),
            has_printed: AtomicBool::new(false),
            stretched: Mutex::default(),
        }
    }

    /// Lets a last run go on past the time limit, to tell a near miss from a sure time-out. A limit
    /// that the user gave is exact.
    pub fn with_margin(self) -> Self {
        let margin = if self.rules.time_override.is_none() {
            TIME_MARGIN
        } else {
            1
        };
        Self { margin, ..self }
    }

    /// With an interactor, it talks to that in place of reading the input, and every run is fresh.
    pub fn with_interactor(mut self, interactor: Option<Arc<Interactor>>) -> Self {
        if interactor.is_some() {
            self.host.runner.program.shim = None;
        }
        Self { interactor, ..self }
    }

    pub(crate) fn run_within(
        &self,
        input: &Case,
        limits: &Limits,
        mode: RunMode,
    ) -> Result<Dialogue, Error> {
        let Some(interactor) = &self.interactor else {
            return Ok(Dialogue {
                run: self.host.run(Job::on(&input.text), limits, mode)?,
                rejection: None,
                hint: None,
                stall: None,
                for_checker: None,
            });
        };
        interactor.talk_to(&self.host.runner, input, limits)
    }

    /// Whether any run has printed more than white space.
    pub fn has_printed(&self) -> bool {
        self.has_printed.load(Relaxed)
    }

    /// What a report must say if a limit was stretched.
    pub fn note_on_limits(&self) -> Option<String> {
        let ((time, memory), usual) = ((*locked(&self.stretched))?, self.limits(Leeway::default()));
        let time = (time > usual.time)
            .then(|| format!("the time limit from {:.1?} to {time:.1?}", usual.time));
        let memory = (memory > usual.memory).then(|| {
            format!(
                "the memory limit from {} to {} MB",
                usual.memory / MB,
                memory / MB
            )
        });
        Some(format!(
            "On this machine the reference itself comes near a limit, so on such inputs banrye stretched {}.",
            Vec::from_iter(time.into_iter().chain(memory)).join(" and ")
        ))
    }

    pub(crate) fn limits(&self, leeway: Leeway) -> Limits {
        let program = self.host.program();
        let mut limits = self
            .rules
            .for_language(&program.language, program.sanitized);
        let usual = (limits.time, limits.memory);
        // Where the reference itself strains a limit, this machine is not the judge's equal.
        if self.rules.time_override.is_none() {
            limits.time = limits
                .time
                .mul_f64((leeway.time_share * 2.0).clamp(1.0, MOST_TIME_LEEWAY));
        }
        if self.rules.memory_override_mb.is_none() {
            limits.memory = (limits.memory as f64 * (leeway.memory_share * 1.25).max(1.0)) as u64;
        }
        if (limits.time, limits.memory) != usual {
            let mut most = locked(&self.stretched);
            let (time, memory) = most.unwrap_or(usual);
            *most = Some((time.max(limits.time), memory.max(limits.memory)));
        }
        if let Some(bytes) = leeway.output_bytes {
            limits.output = (MB + 4 * bytes).min(MOST_BYTES);
        }
        limits
    }
}

impl Subject<Case, Vec<u8>> for Solution {
    fn run(
        &self,
        input: &Case,
        leeway: Leeway,
        mode: RunMode,
    ) -> Result<Observed<'_, Vec<u8>>, Error> {
        let limits = self.limits(leeway);
        let mut allowed = limits;
        if mode == RunMode::ShortLimit {
            let shorten =
                |time: Duration| (time / SHORT_LIMIT_SHARE).max(LEAST_SHORT_LIMIT).min(time);
            (allowed.time, allowed.sleep) = (shorten(limits.time), shorten(limits.sleep));
        } else if mode == RunMode::Final || self.has_used_margin.load(Relaxed) {
            allowed.time = limits.time.saturating_mul(self.margin);
        }
        let Dialogue {
            mut run,
            rejection,
            hint,
            stall,
            for_checker,
        } = self.run_within(input, &allowed, mode)?;
        if run.succeeded() && run.cpu > limits.time {
            self.has_used_margin.store(true, Relaxed);
        }
        if !self.has_printed() && !run.stdout.trim_ascii().is_empty() {
            self.has_printed.store(true, Relaxed);
        }
        let program = self.host.program();
        if let Some(environment_error) = diagnose::foreign_path(program, &run) {
            return Err(environment_error.into());
        }
        let is_checked = for_checker.is_some();
        Ok(Observed {
            output: for_checker.or_else(|| Some(std::mem::take(&mut run.stdout))),
            accident: (rejection.as_ref().map(|_| Verdict::WrongAnswer)).or(accident(&run)),
            cost: Cost {
                time: run.cpu,
                time_limit: limits.time,
                memory: run.peak_resident,
                memory_limit: limits.memory,
            },
            account: Some(Box::new(move |failure: &mut Failure, output, answer| {
                if is_checked {
                    failure.actual = String::from_utf8_lossy(&run.stdout).trim_end().into();
                } else {
                    run.stdout = output.unwrap_or_default();
                }
                if rejection.is_some() {
                    failure.cause = rejection;
                } else if let Some(stall) = stall {
                    failure.cause = Some(stall.into());
                } else if !run.succeeded() {
                    failure.cause = Some(diagnose::cause(program, &run, &limits));
                }
                failure.stderr = diagnose::telling_part_of_stderr(program, &run);
                failure.notes =
                    match self.interactor.is_some() && (hint.is_some() || run.succeeded()) {
                        true => Vec::from_iter(hint.map(String::from)),
                        false => diagnose::hints(program, &run, answer.map_or(&[], |it| it)),
                    };
                if run.end == crate::End::OverTime && allowed.time > limits.time {
                    failure
                        .notes
                        .push("Twice the limit was not enough either.".into());
                }
            })),
        })
    }
}
