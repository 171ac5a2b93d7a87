//! The one search behind `Diff` and `Search`. A worker runs the engine, and nobody is accused of
//! what a fresh process has not been asked to repeat.

pub(crate) mod error;
pub(crate) mod fuzz;
pub(crate) mod progress;
pub(crate) mod report;
mod scan;
pub(crate) mod target;
pub(crate) mod worker_jobs;

use std::io;

use banrye_engine::search::plan::Plan;
use serde::{Deserialize, Serialize};

use crate::guard::backtrace::{OVERFLOW, STACK_FOR_TRACING};
use crate::guard::calls::Role;
use crate::guard::relaunch::{Purpose, Relaunch};
use crate::guard::{self, Guard};
use crate::recipe::Recipe;
use crate::sys;
use error::Error;
use report::{FailureKind, FailureReport, Found, Origin};
use scan::{Suspicion, scan_both};
use target::{Passed, Target};
use worker_jobs::{Job, JobRunner, Message};

#[derive(Deserialize, Serialize)]
pub(crate) enum Conclusion {
    Passed(Passed),
    Failed(Box<FailureReport>),
    /// The solvers could not be judged.
    Error(Error),
}

impl Conclusion {
    /// The summary of a pass, or the message to panic with.
    pub fn into_result(self, name: &str) -> Result<String, String> {
        match self {
            Self::Passed(passed) => Ok(passed.summary),
            Self::Failed(report) => Err(report.to_string()),
            Self::Error(error) => Err(format!("{name}: {error}")),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// A value for the caller.
    Finding,
    /// A report for a person, which is worth a panic's backtrace, and is kept.
    Report,
    /// The same, of this input from a fuzzer and no other.
    ReportOf(&'a Recipe),
}

pub(crate) fn run(target: &dyn Target, plan: &Plan, wanted: Wanted<'_>) -> Conclusion {
    let relaunch = Relaunch::of_this_thread(target.name());
    let guard = Guard::new(relaunch.clone(), target.limits().is_isolated);
    let workers = JobRunner {
        target,
        plan,
        guard,
    };
    let conclusion = match relaunch.as_ref().map_or(Purpose::Search, Relaunch::purpose) {
        Purpose::Search => conclude(&workers, wanted).map_err(|error| error.to_string()),
        Purpose::Recall(earlier) => {
            postcard::from_bytes(earlier).map_err(|error| error.to_string())
        }
        Purpose::Serve(link, job) => {
            if let Ok(job) = postcard::from_bytes(job) {
                workers.guard.stop_forking(true);
                guard::work(link, workers.stack_for(&job), &|link| {
                    workers.serve(&job, link)
                });
            }
            sys::exit_at_once(0)
        }
    };
    let mut conclusion = conclusion.unwrap_or_else(|error| {
        Conclusion::Error(Error::CannotRun(format!("cannot run a worker: {error}")))
    });
    if let Some(relaunch) = relaunch {
        relaunch.remember(postcard::to_allocvec(&conclusion).unwrap_or_default());
    }
    if let Conclusion::Failed(report) = &mut conclusion
        && report.found.symptom.role.is_solver()
        && !matches!(wanted, Wanted::Finding)
    {
        report.kept = target.keep(report);
    }
    conclusion
}

fn conclude(workers: &JobRunner<'_>, wanted: Wanted<'_>) -> io::Result<Conclusion> {
    let suspicion = match scan_both(workers, wanted)? {
        Ok(suspicion) => suspicion,
        Err(conclusion) => return Ok(conclusion),
    };
    let Suspicion {
        first,
        shrunk,
        cases,
        has_waited,
        is_guided,
    } = suspicion;
    // It may have waited for a thread that its process lacked, or tried to join one.
    let has_waited = has_waited || first.symptom.got.contains("/std/src/thread/");
    let is_in_doubt = (has_waited || first.symptom.kind == FailureKind::Hang)
        && workers.guard.stop_forking(has_waited);
    let confirmed = match is_in_doubt && !workers.guard.is_isolated() {
        true => None,
        false => confirm(workers, &first, shrunk)?,
    };
    if is_in_doubt && confirmed.is_none() {
        return conclude(workers, wanted);
    }
    let repeats = confirmed.is_some();
    let (seed, case) = (
        workers.plan.seed,
        cases.saturating_sub(workers.target.supply().stored),
    );
    let origin = match (wanted, &first.recipe) {
        (Wanted::ReportOf(_), _) => Origin::Fuzzer,
        (_, Recipe::Stored(_)) => Origin::Stored,
        _ if is_guided => Origin::Guided { seed, case },
        _ => Origin::Search { seed, case },
    };
    let (found, stderr) = confirmed.unwrap_or((first, String::new()));
    let mut report = FailureReport {
        name: workers.target.name().into(),
        culprit: workers.target.name_of(found.symptom.role),
        stderr: if found.symptom.is_fatal() {
            stderr.trim().into()
        } else {
            String::new()
        },
        found,
        input: None,
        origin,
        cases,
        repeats,
        backtrace: String::new(),
        kept: None,
    };
    let symptom = &report.found.symptom;
    let is_worth_tracing = symptom.is_fatal()
        || (symptom.kind == FailureKind::Panic && !matches!(wanted, Wanted::Finding));
    if repeats && is_worth_tracing && workers.guard.is_isolated() {
        trace(workers, &mut report)?;
    }
    describe(workers, &mut report)?;
    Ok(Conclusion::Failed(Box::new(report)))
}

/// The smallest input that fails in a fresh process, and what that said on standard error. A
/// failure may spoil its process, as by poisoning a lock, and then every candidate needs its own.
fn confirm(
    workers: &JobRunner<'_>,
    first: &Found,
    shrunk: Option<Found>,
) -> io::Result<Option<(Found, String)>> {
    let repeated = |found: Option<Found>| -> io::Result<Option<(Found, String)>> {
        let Some(found) = found else { return Ok(None) };
        let again = workers.symptom_of(&found.recipe, None)?;
        let again = again.filter(|(symptom, _)| symptom.is_like(&found.symptom));
        Ok(again.map(|(symptom, stderr)| (Found { symptom, ..found }, stderr)))
    };
    if let Some(confirmed) = repeated(shrunk)? {
        return Ok(Some(confirmed));
    }
    // The shrinking worker may have been forked with another thread's lock in hand, and then no
    // candidate fails as it should.
    let can_shrink = workers.guard.is_isolated() && first.symptom.role != Role::Generator;
    for _ in (0..guard::FORKS).filter(|_| can_shrink) {
        let mut shrunk = workers.run(&Job::Shrink(first.clone()), None)?;
        if let Some(Message::Found(found)) = shrunk.messages.pop() {
            match repeated(Some(found))? {
                None => break,
                confirmed => return Ok(confirmed),
            }
        }
    }
    repeated(Some(first.clone()))
}

fn trace(workers: &JobRunner<'_>, report: &mut FailureReport) -> io::Result<()> {
    let whole = workers.target.limits().stack;
    // A thread that a solver started tells of its own overflow.
    let mut has_overflowed = report.stderr.contains(OVERFLOW);
    if !has_overflowed {
        let said;
        (said, report.backtrace) = workers.trace(&report.found, whole)?;
        if let FailureKind::Crash(_) = report.found.symptom.kind {
            (has_overflowed, report.stderr) = (said.contains(OVERFLOW), said);
        }
    }
    if has_overflowed {
        report.backtrace = workers.trace(&report.found, STACK_FOR_TRACING)?.1;
        report.found.symptom.got = format!("crashed with a {OVERFLOW}");
        report.stderr.clear();
    }
    Ok(())
}

fn describe(workers: &JobRunner<'_>, report: &mut FailureReport) -> io::Result<()> {
    let Found {
        recipe, symptom, ..
    } = &mut report.found;
    if symptom.role == Role::Generator && symptom.is_fatal() {
        return Ok(());
    }
    let wants_answer = symptom.role.is_solver() && symptom.expected.is_none();
    for message in workers
        .run(&Job::Describe(recipe.clone(), wants_answer), None)?
        .messages
    {
        match message {
            Message::Described(input, lasting) => (report.input, *recipe) = (Some(input), lasting),
            Message::Answered(answer) => symptom.expected = Some(answer),
            _ => {}
        }
    }
    Ok(())
}
