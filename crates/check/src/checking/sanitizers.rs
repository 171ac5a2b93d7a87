//! Runs a C or C++ solution's sanitized copy: on a finding, and on a sample of what passed.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::Checking;
use banrye_engine::input::case::Case;
use banrye_engine::input::given_cases::Replay;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::judging::Judging;
use banrye_engine::search::plan::{Plan, Shard};
use banrye_engine::search::run::search;
use banrye_engine::search::shrink::Counterexample;
use banrye_engine::{Error, NoVerdict};
use banrye_run::sanitized::{Objection, Sanitized};
use banrye_run::{Program, build, build_draft};

/// What they get beyond a `--time`.
const AFTER_THE_TIME: Duration = Duration::from_millis(500);
/// Their runs are slow, and each is fresh.
const MOST_SHRINK_TIME: Duration = Duration::from_secs(6);

pub(super) struct Sanitizers<'a> {
    checking: &'a Checking<'a>,
    path: &'a Path,
    copy: OnceLock<Option<Sanitized>>,
    is_copy_begun: AtomicBool,
    draft: OnceLock<Option<Sanitized>>,
}

/// What the sanitizers make of a pass.
pub(super) enum Review {
    Clean,
    MemoryFault(Counterexample<Case>),
    /// On an input whose answer nothing checked.
    UncheckedOverflow(Counterexample<Case>),
    Note(String),
}

pub(super) fn may_explain(failure: &Failure) -> bool {
    !failure.is_latent
        && matches!(
            failure.verdict,
            Verdict::WrongAnswer | Verdict::RuntimeError
        )
}

impl<'a> Sanitizers<'a> {
    pub fn new(checking: &'a Checking<'a>, path: &'a Path) -> Self {
        Self {
            checking,
            path,
            copy: OnceLock::new(),
            is_copy_begun: AtomicBool::new(false),
            draft: OnceLock::new(),
        }
    }

    fn ready(&self, program: Program) -> Option<Sanitized> {
        let interactor = self.checking.task.interactor().ok()?;
        Some(Sanitized::new(program, self.checking.limits(), interactor))
    }

    fn copy(&self) -> Option<&Sanitized> {
        let make =
            || self.ready(build(self.path, &self.checking.build_options(self.path, true)).ok()?);
        self.copy.get_or_init(make).as_ref()
    }

    /// The true copy may be under way, and is then the quicker to get.
    fn draft(&self) -> Option<&Sanitized> {
        let make = || {
            (!self.is_copy_begun.load(Relaxed)).then_some(())?;
            self.ready(build_draft(
                self.path,
                &self.checking.build_options(self.path, true),
            )?)
        };
        self.draft.get_or_init(make).as_ref()
    }

    /// These two stop no clock, so that they can run beside a search.
    pub fn build_for_review(&self) {
        self.is_copy_begun.store(true, Relaxed);
        self.copy();
    }

    pub fn build_for_note(&self) {
        self.draft().or_else(|| self.copy());
    }

    fn wait_for<T>(&self, build: impl FnOnce() -> T) -> T {
        (self.checking.monitor).while_building("a sanitized copy", build)
    }

    /// Where an objection `may_decide` the verdict, it must be the true copy's.
    pub fn objection_to(&self, input: &Case, may_decide: bool) -> Option<Objection> {
        let of_copy = || self.wait_for(|| self.copy())?.objection_to(input);
        match self
            .wait_for(|| self.draft())
            .map(|it| it.objection_to(input))
        {
            Some(Some(_)) if may_decide => of_copy(),
            Some(of_draft) => of_draft,
            None => of_copy(),
        }
    }

    /// `sample` says of each input whether its answer was checked.
    pub fn review(&self, sample: &[(Case, bool)]) -> Result<Review, Error> {
        let Checking {
            task,
            plan,
            monitor,
            ..
        } = self.checking;
        let Some(sanitized) = self.wait_for(|| self.copy()) else {
            return Ok(Review::Note("It does not build under the sanitizers here, so memory faults may have gone unseen.".into()));
        };
        let cases = &Vec::from_iter(sample.iter().map(|(case, _)| case.clone()));
        let plan = Plan {
            cases: None,
            only: None,
            shard: Shard::WHOLE,
            longest: plan.time.map(|_| AFTER_THE_TIME),
            shrink_time: plan.shrink_time.min(MOST_SHRINK_TIME),
            stall_share: 6,
            ..plan.clone()
        };
        let judging = Judging {
            judge: task.judge(),
            subjects: &[sanitized],
            batch: 1,
        };
        let outcome = match search(
            &Replay {
                cases,
                rules: task.inputs(),
            },
            &judging,
            &plan,
            monitor,
        ) {
            Err(why @ Error::CannotRun(_)) => {
                return Ok(Review::Note(format!(
                    "The sanitizers could not run, so memory faults may have gone unseen: {why}"
                )));
            }
            outcome => outcome?,
        };
        if let Some(found) = outcome.found {
            // A reference that trips on the same input is on the record then, as a sign of lax rules.
            if let Err(NoVerdict::Error(error)) = task.judge().vouch_fully(&found.input, "") {
                return Err(error);
            }
            return Ok(Review::MemoryFault(found));
        } else if outcome.interrupted {
            return Err(Error::Interrupted);
        }

        let (harmless, mut unchecked): (Vec<_>, Vec<_>) = (sanitized.overflows().into_iter())
            .partition(|it| {
                sample
                    .iter()
                    .any(|(case, is_checked)| *is_checked && *case == it.input)
            });
        // Where the same overflow has left an answer right, it is meant.
        unchecked.retain(|it| harmless.iter().all(|other| other.place != it.place));
        Ok(
            match (
                unchecked.into_iter().min_by_key(|it| it.input.text.len()),
                harmless.first(),
            ) {
                (Some(overflow), _) => {
                    let failure = Failure {
                        cause: Some(overflow.cause),
                        is_latent: true,
                        ..Failure::new(Verdict::RuntimeError, None, String::new())
                    };
                    Review::UncheckedOverflow(Counterexample::new(overflow.input, failure))
                }
                (None, Some(overflow)) => Review::Note(format!(
                    "It overflows, but the answers are right all the same: {}",
                    overflow.cause
                )),
                (None, None) => Review::Clean,
            },
        )
    }
}
