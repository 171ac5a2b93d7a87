//! Has workers look for a first failure: in this program, and then in its instrumented copy.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::error::Error;
use super::report::{FailureKind, Found, Symptom};
use super::target::Passed;
use super::worker_jobs::{Job, JobRunner, Message};
use super::{Conclusion, Wanted};
use crate::guide::build::{Test, Unguided};
use crate::recipe::Recipe;

/// What a worker's search came to, if that was not a pass.
pub(super) struct Suspicion {
    pub first: Found,
    /// What the same process shrank it to.
    pub shrunk: Option<Found>,
    pub cases: u64,
    pub has_waited: bool,
    pub is_guided: bool,
}

/// A guided search gets the rest of the default time, and at least this.
const LEAST_GUIDED_TIME: Duration = Duration::from_secs(2);

/// The ordinary search, and then a guided one.
pub(super) fn scan_both(
    workers: &JobRunner<'_>,
    wanted: Wanted<'_>,
) -> io::Result<Result<Suspicion, Conclusion>> {
    let (jobs, mut time) = (workers.plan.jobs, workers.plan.time);
    let given = match wanted {
        Wanted::ReportOf(recipe) => Some(recipe.clone()),
        _ => None,
    };
    // A fuzzer scans a counter for each branch that is linked in, so it is spared these.
    let may_guide = !cfg!(fuzzing) && given.is_none();
    let Some(guidance) = workers.target.guidance().filter(|_| may_guide) else {
        let scanned = scan(workers, jobs, time, given.clone())?;
        // A crash does not tell which of several threads had it.
        let is_unclear = jobs > 1 && scanned.as_ref().is_ok_and(|it| it.first.symptom.is_fatal());
        return Ok(match is_unclear {
            true => scan(workers, 1, time, given)?.or(scanned),
            false => scanned,
        });
    };
    let test = (workers.guard.can_relaunch())
        .then(Test::running)
        .unwrap_or(Err(Unguided::NoCargo));
    if guidance.is_time_given && test.is_ok() {
        time = time.map(|it| it / 2);
    }
    let started = Instant::now();
    let mut passed = match scan(workers, jobs, time, None)? {
        Err(Conclusion::Passed(passed)) => passed,
        other => return Ok(other),
    };
    let left = match time.unwrap_or_default() {
        half if guidance.is_time_given => half,
        whole => whole
            .saturating_sub(started.elapsed())
            .max(LEAST_GUIDED_TIME),
    };
    // A test in which there is nothing new to see should not take twice as long for it.
    let patience = (!guidance.is_time_given).then(|| started.elapsed() / 2);
    let searched = match test.and_then(|it| it.instrumented_copy(&guidance.source)) {
        Ok(copy) => scan_guided(workers, &copy, left, patience)?,
        Err(why) => Guided::Passed(unguided(why)),
    };
    let further = match searched {
        Guided::Passed(further) => further,
        Guided::Suspect(recipe, cases) => match scan(workers, 1, time, Some(recipe))? {
            Ok(suspicion) => {
                let cases = passed.cases + cases;
                return Ok(Ok(Suspicion {
                    cases,
                    is_guided: true,
                    ..suspicion
                }));
            }
            Err(Conclusion::Passed(_)) => unguided("an input failed only in the instrumented copy"),
            other => return Ok(other),
        },
    };
    passed.summary += &format!("\n  {}", further.summary);
    Ok(Err(Conclusion::Passed(passed)))
}

fn scan(
    workers: &JobRunner<'_>,
    jobs: usize,
    time: Option<Duration>,
    given: Option<Recipe>,
) -> io::Result<Result<Suspicion, Conclusion>> {
    let seed = workers.plan.seed;
    let job = Job::Search {
        seed,
        jobs,
        time,
        given: given.clone(),
    };
    let ended = workers.run(&job, None)?;
    let (mut failures, mut cases, mut otherwise) = (Vec::new(), ended.cases, None);
    for message in ended.messages {
        match message {
            Message::Found(found) => failures.push(found),
            Message::Searched(passed) => {
                (cases, otherwise) = (passed.cases, Some(Conclusion::Passed(passed)))
            }
            Message::Error(error) => otherwise = Some(Conclusion::Error(error)),
            Message::Described(..) | Message::Answered(_) => {}
        }
    }
    if let Some(loss) = ended.loss.filter(|_| failures.is_empty()) {
        let symptom = Symptom::from(&loss);
        let Some(recipe) = loss.recipe else {
            if symptom.kind == FailureKind::Hang && workers.guard.stop_forking(ended.has_waited) {
                return scan(workers, jobs, time, given);
            }
            let culprit = workers.target.name_of(loss.role);
            return Ok(Err(Conclusion::Error(Error::BrokenProblem(format!(
                "{culprit} {}, with seed {seed}",
                symptom.got
            )))));
        };
        failures.push(Found {
            recipe,
            symptom,
            shrinking: None,
        });
    }
    let mut failures = failures.into_iter();
    let Some(first) = failures.next() else {
        return otherwise
            .map(Err)
            .ok_or_else(|| io::Error::other("it gave no answer"));
    };
    Ok(Ok(Suspicion {
        first,
        shrunk: failures.next(),
        cases,
        has_waited: ended.has_waited,
        is_guided: false,
    }))
}

/// What a search in the copy came to.
enum Guided {
    /// With a line for the summary.
    Passed(Passed),
    /// An input that failed there, after so many cases.
    Suspect(Recipe, u64),
}

fn scan_guided(
    workers: &JobRunner<'_>,
    copy: &Path,
    time: Duration,
    patience: Option<Duration>,
) -> io::Result<Guided> {
    let job = Job::Guided {
        seed: workers.plan.seed,
        time,
        patience,
    };
    let ended = workers.run_in(Some(copy), &job, None)?;
    let lost = ended.loss.and_then(|it| it.recipe);
    Ok(match (ended.messages.into_iter().next(), lost) {
        (Some(Message::Searched(passed)), _) => Guided::Passed(passed),
        (Some(Message::Found(found)), _) => Guided::Suspect(found.recipe, ended.cases),
        (_, Some(recipe)) => Guided::Suspect(recipe, ended.cases),
        _ => Guided::Passed(unguided(
            "the instrumented copy of the test did not reach this `Diff`",
        )),
    })
}

fn unguided(why: impl std::fmt::Display) -> Passed {
    Passed {
        summary: format!("not guided, since {why}"),
        ..Passed::default()
    }
}
