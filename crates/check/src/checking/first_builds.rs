//! Builds what a search's first case needs, and meanwhile looks for a failure with drafts.
//!
//! A draft takes half the time of a true build. What it shows is only a notice: the search that
//! decides begins afterwards, with true builds alone.

use std::path::Path;
use std::sync::OnceLock;
use std::thread::{self, Scope};
use std::time::Duration;

use super::early_notice::EarlyNotice;
use super::{Checking, Sanitizing};
use crate::past_findings::PastFindings;
use crate::task::Form;
use banrye_engine::NoVerdict;
use banrye_engine::input::{CaseClass, Slot};
use banrye_engine::judge::RunMode;
use banrye_engine::judge::verdict::Verdict;
use banrye_engine::search::Trial;
use banrye_engine::search::judging::examine;
use banrye_engine::search::monitor::Phase;
use banrye_engine::search::tally::Tally;
use banrye_run::solution::Solution;
use banrye_run::{BuildError, build, build_draft};

/// Most faults show on the first cases, so the problem's true builds take no processor from them.
const CASES_BEFORE_TRUE_BUILDS: usize = 48;
const MOST_NEW_CASES: u64 = 600;
/// A helper that hangs must not be waited for twice.
const HELPERS_PATIENCE: Duration = Duration::from_secs(1);

/// Where the system refuses a thread, the work is done when it is needed.
pub(super) fn beside<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) {
    let _ = thread::Builder::new().spawn_scoped(scope, work);
}

pub(super) struct FirstBuilds<'a> {
    pub checking: &'a Checking<'a>,
    pub path: &'a Path,
    pub subject: &'a str,
    pub memory: Option<&'a PastFindings>,
    pub notice: &'a EarlyNotice,
}

impl FirstBuilds<'_> {
    /// `when_idle` is called once no more than the solution's true build is left to wait for.
    pub fn solution(&self, when_idle: impl FnOnce()) -> Result<Solution, BuildError> {
        let Checking {
            task,
            plan,
            monitor,
            ..
        } = self.checking;
        monitor.enter(Phase::Preparing);
        let (path, name, has_preview) = (self.path, self.subject, self.has_preview());
        let options = &(self.checking)
            .build_options(path, self.checking.running.sanitizing == Sanitizing::All);
        let ready = |program| Solution::new(program, self.checking.limits()).with_margin();
        let (built, drafted, prepared) = (OnceLock::new(), OnceLock::new(), OnceLock::new());
        let true_build = || {
            built.get_or_init(|| monitor.while_building(name, || build(path, options).map(ready)))
        };
        let draft = || {
            let make = || monitor.while_building(name, || build_draft(path, options).map(ready));
            drafted.get_or_init(|| has_preview.then(make)?).as_ref()
        };
        let first_build = || draft().or_else(|| true_build().as_ref().ok());
        let prepare = || prepared.get_or_init(|| task.prepare(plan));

        thread::scope(|scope| {
            beside(scope, || _ = first_build());
            let problem_has_drafts = has_preview && task.prepare_preview().unwrap_or(false);
            if !problem_has_drafts && prepare().is_err() {
                return;
            }
            beside(scope, || _ = true_build());
            if draft().is_none() {
                beside(scope, || _ = prepare());
            }
            if let Some(solution) = (problem_has_drafts || draft().is_some())
                .then(first_build)
                .flatten()
            {
                monitor.set_deadline(Some(monitor.clock() + HELPERS_PATIENCE));
                self.preview(solution, |cases| {
                    if cases == CASES_BEFORE_TRUE_BUILDS {
                        beside(scope, || _ = prepare());
                    }
                    built.get().is_none() || prepared.get().is_none()
                });
                monitor.set_deadline(None);
            }
            if prepare().is_ok() && built.get().is_none_or(Result::is_ok) {
                when_idle();
            }
        });
        prepare().clone()?;
        true_build();
        let solution = built.into_inner().expect("it has just been built")?;
        Ok(solution.with_interactor(task.interactor()?))
    }

    fn has_preview(&self) -> bool {
        let Checking {
            task,
            plan,
            running,
            ..
        } = self.checking;
        let is_whole_search = running.case.is_none() && plan.only.is_none() && plan.cases.is_none();
        running.is_awaited
            && is_whole_search
            && !task.about().is_interactive
            && self.new_slots().next().is_some()
    }

    /// The small cases that need nothing more to be built.
    fn new_slots(&self) -> impl Iterator<Item = Slot> {
        let (task, seed) = (self.checking.task, self.checking.plan.seed);
        let has_head_start = task.inputs().supply().head_start > 0;
        (0..MOST_NEW_CASES).filter_map(move |index| match task.about().form {
            Form::BuiltIn => Some(Slot::Generated { seed, index }),
            _ => (has_head_start && task.inputs().class_of_drawn(seed, index) == CaseClass::Small)
                .then_some(Slot::Drawn { seed, index }),
        })
    }

    /// `goes_on` is told how many cases have run. Any trouble is left for the search to meet.
    fn preview(&self, solution: &Solution, goes_on: impl Fn(usize) -> bool) {
        let (judge, inputs) = (self.checking.task.judge(), self.checking.task.inputs());
        let recalled = self.checking.recalled(self.memory).unwrap_or_default();
        let remembered = recalled.groups().flat_map(|it| it.0).cloned().map(Ok);
        let slots = (0..inputs.supply().stored)
            .map(Slot::Stored)
            .chain(self.new_slots());
        let cases = remembered.chain(slots.map(|slot| Ok(inputs.case(slot)?.input)));
        for (_, case) in (0..)
            .take_while(|&count| goes_on(count) || count == 0)
            .zip(cases)
        {
            let (subjects, tally) = (std::iter::once(solution), &mut Tally::default());
            let trial = case.and_then(|case| {
                Ok((
                    examine(judge, subjects, &case, RunMode::ShortLimit, tally)?,
                    case,
                ))
            });
            match trial {
                // Its limit was short, so this says only that the next case would be slow too.
                Ok((Trial::Failed(failure), _)) if failure.verdict == Verdict::TimeLimit => return,
                Ok((Trial::Failed(failure), case)) => return self.notice.give(&case, &failure),
                Err(NoVerdict::Error(_)) => return,
                _ => {}
            }
        }
    }
}
