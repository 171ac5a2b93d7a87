//! One build of a solution, from its first case to its entry in the report.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, Scope};
use std::time::Duration;

use super::sanitizers::{Review, Sanitizers, may_explain};
use super::{Checking, early_notice, shortfall};
use crate::cli::report::{Again, Conclusion, Entry};
use banrye_check::formats::pairs::read_case_file;
use banrye_check::past_findings::{PastFindings, Recalled};
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::given_cases::Replay;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::Trial;
use banrye_engine::search::monitor::Phase;
use banrye_engine::search::plan::{CaseKind, Plan, Shard};
use banrye_engine::search::shrink::Counterexample;
use banrye_run::BuildError;
use banrye_run::solution::Solution;
use banrye_run::warm_search::{self, Checked, Event, Observer, Setting};

/// Most faults show before this, and are not kept waiting by the builds that only a pass needs.
const BEFORE_LATER_BUILDS: Duration = Duration::from_millis(400);
/// For the problem's own inputs to reach a fault that a doubtful one has shown.
const FOR_OWN_INPUTS: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
#[error("it is too slow under this runtime")]
pub(super) struct TooSlow;

/// No faster runtime helps a program that waits.
pub(super) fn is_too_slow(failure: &Failure) -> bool {
    failure.verdict == Verdict::TimeLimit && failure.cost.time >= failure.cost.time_limit
}

/// A finding, and why it accuses nobody, if it does not.
type Weighed = Option<(Counterexample<Case>, Option<String>)>;

impl Checking<'_> {
    /// With `stops_if_slow`, the first time-out ends it with [`TooSlow`].
    pub(super) fn check_once(
        &self,
        path: &Path,
        again: &Again,
        stops_if_slow: bool,
    ) -> Result<Entry, Error> {
        let mut entry = Entry::new(self.task.about(), path.display().to_string(), &self.plan);
        self.monitor.enter(Phase::Preparing);
        let built = thread::scope(|scope| {
            let _ = thread::Builder::new().spawn_scoped(scope, || self.task.prepare(&self.plan));
            (self.monitor)
                .while_building(&entry.subject, || self.build(path, self.running.sanitize))
        });
        // Its builds are done or have failed, unless the system refused the thread.
        self.task.prepare(&self.plan)?;
        let solution = match built {
            Ok(program) => Solution::new(program, self.limits())
                .with_margin()
                .with_interactor(self.task.interactor()?),
            Err(BuildError::Error(error)) => return Err(error),
            Err(BuildError::Rejected(message)) => {
                return Ok(Entry {
                    conclusion: Conclusion::CompileError(message),
                    ..entry
                });
            }
        };
        let program = solution.host.program();
        let sanitizers =
            (program.language.is_c_family() && !program.sanitized && !self.running.no_sanitize)
                .then(|| Sanitizers::new(self, path));
        let memory = PastFindings::of(self.task.about(), path);
        let recalled = self.recalled(&memory)?;

        let (findings, confirmed) = channel();
        let mut checked = thread::scope(|scope| {
            if self.shows_early {
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || early_notice::give(path, &confirmed));
            }
            let observer = self.observer(
                scope,
                sanitizers.as_ref(),
                &recalled,
                findings,
                stops_if_slow,
            );
            let mut checked = self.search(&solution, &recalled, &observer)?;
            let weighed = self.weigh(
                &solution,
                &mut checked,
                sanitizers.as_ref(),
                &observer,
                &mut entry.notes,
            )?;
            (checked.outcome.found, entry.inconclusive) =
                weighed.map_or((None, None), |(found, doubt)| (Some(found), doubt));
            Ok::<_, Error>(checked)
        })?;

        if let Some(found) = checked
            .outcome
            .found
            .as_ref()
            .filter(|_| entry.inconclusive.is_none())
        {
            memory.keep(&found.input, &found.failure);
        }
        let again = again.clone().running(&self.running).shrinking(self.search);
        entry.record(&*self.task, &checked.outcome, again)?;
        entry.notes.splice(0..0, program.notes());
        entry.notes.extend(shortfall::notes_on_search(&checked));
        entry.notes.extend(solution.note_on_limits());
        (entry.warm, entry.news) = (Some(checked.warm), recalled.news());
        entry.evidence = std::mem::take(&mut checked.evidence);
        if matches!(entry.conclusion, Conclusion::Passed) {
            let is_named = self.running.names_a_case();
            let reviews = !is_named && checked.outcome.cases > 0;
            let review = || {
                self.task
                    .shortcuts()
                    .with_second_chance(|| self.task.review())
            };
            let notes = reviews.then(review).transpose()?.unwrap_or_default();
            shortfall::weigh_pass(&mut entry, &checked.outcome, &self.plan, is_named, &notes);
        }
        Ok(entry)
    }

    /// Starts builds when they fall due, and passes on what is worth telling at once.
    fn observer<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        sanitizers: Option<&'scope Sanitizers<'_>>,
        recalled: &'scope Recalled,
        findings: Sender<(Case, Failure)>,
        stops_if_slow: bool,
    ) -> impl Fn(Event<'_>) -> Result<(), Error> + Sync {
        let (has_failed, has_started_builds) = (AtomicBool::new(false), AtomicBool::new(false));
        let first_pass = std::sync::OnceLock::new();
        let build_sanitized = move || {
            // Without the thread, it is built when it is needed.
            let _ = sanitizers
                .map(|it| thread::Builder::new().spawn_scoped(scope, move || it.build().is_some()));
        };
        move |event| {
            match event {
                Event::Tried(_, Trial::Failed(it)) if stops_if_slow && is_too_slow(it) => {
                    return Err(Error::cannot_run(TooSlow));
                }
                Event::Tried(case, trial @ Trial::Failed(_)) => {
                    has_failed.store(true, Relaxed);
                    recalled.tell_if_it_fails(case, trial, &crate::cli::news::show);
                }
                Event::Tried(..)
                    if has_failed.load(Relaxed) || has_started_builds.load(Relaxed) => {}
                Event::Tried(..) => {
                    let is_due = self
                        .monitor
                        .since(*first_pass.get_or_init(|| self.monitor.clock()))
                        > BEFORE_LATER_BUILDS;
                    if is_due && !has_started_builds.swap(true, Relaxed) {
                        self.task.build_in_background(&self.plan);
                        build_sanitized();
                    }
                }
                Event::Confirmed(case, failure) => {
                    let _ = findings.send((case.clone(), failure.clone()));
                    if may_explain(failure) {
                        build_sanitized();
                    }
                }
            }
            Ok(())
        }
    }

    /// What a search has found, once the sanitizers and the signs of lax rules have had their say.
    fn weigh(
        &self,
        solution: &Solution,
        checked: &mut Checked,
        sanitizers: Option<&Sanitizers<'_>>,
        observer: Observer<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Weighed, Error> {
        if checked.outcome.interrupted {
            return Ok(checked.outcome.found.take().map(|found| (found, None)));
        }
        let with_doubt = |found: Counterexample<Case>| {
            let doubt = self.task.doubt_of_rules(&found.input, &found.failure);
            Some((found, doubt))
        };
        if let Some((mut found, mut doubt)) = checked.outcome.found.take().and_then(with_doubt) {
            if doubt.is_some()
                && let Some(own) = self.search_own_inputs(solution, observer)?
            {
                (found, doubt) = (own, None);
            }
            let sanitizers = sanitizers.filter(|_| may_explain(&found.failure));
            found
                .failure
                .notes
                .extend(sanitizers.and_then(|it| it.note_on(&found.input)));
            return Ok(Some((found, doubt)));
        }
        let mut doubtful = shortfall::unsure_failure(checked);
        match sanitizers.map_or(Ok(Review::Clean), |it| it.review(&checked.sample))? {
            Review::MemoryFault(found) => return Ok(with_doubt(found)),
            Review::UncheckedOverflow(found) => {
                let why = "Nothing could check the answer where it overflows. If that is not meant, use a wider type; a faster --reference would settle it.";
                doubtful = doubtful.or(Some((found, why.into())));
            }
            Review::Note(note) => notes.push(note),
            Review::Clean => {}
        }
        Ok(doubtful.map(|(found, why)| (found, Some(why))))
    }

    /// A finding among the inputs that the problem's author answers for.
    fn search_own_inputs(
        &self,
        solution: &Solution,
        observer: Observer<'_>,
    ) -> Result<Option<Counterexample<Case>>, Error> {
        for kind in [CaseKind::Generated, CaseKind::Stored]
            .into_iter()
            .filter(|_| self.plan.only.is_none())
        {
            let time = self
                .plan
                .time
                .map_or(FOR_OWN_INPUTS, |time| time.min(FOR_OWN_INPUTS) / 4);
            let plan = Plan {
                only: Some(kind),
                time: Some(time),
                ..self.plan.clone()
            };
            match self.run_search(self.task.inputs(), solution, observer, &plan) {
                Ok(checked) if checked.outcome.found.is_some() => return Ok(checked.outcome.found),
                Ok(_) | Err(Error::Problem(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// A search that is to repeat, or to keep to some cases, reads no memory.
    fn recalled(&self, memory: &PastFindings) -> Result<Recalled, Error> {
        if self.search.seed.is_some() || self.search.only.is_some() || self.running.names_a_case() {
            return Ok(Recalled::default());
        }
        memory.recall(&*self.task)
    }

    /// The one case that the options name, if they do.
    fn named_case(&self) -> Result<Option<Case>, Error> {
        let (place, mut text) = match (&self.running.case, &self.running.case_file) {
            (Some(typed), _) => ("--case".into(), typed.0.clone()),
            (_, Some(file)) => (file.display().to_string(), read_case_file(file)?),
            _ => return Ok(None),
        };
        match self.task.admit(&mut text)? {
            Some(complaint) => Err(UsageError::InvalidInput {
                place: Some(place),
                complaint,
            }
            .into()),
            None => Ok(Some(Case::new(
                text,
                Origin::Remembered {
                    is_drawn: false,
                    is_answered: true,
                },
            ))),
        }
    }

    fn run_search(
        &self,
        inputs: &dyn Inputs<Case>,
        solution: &Solution,
        observer: Observer<'_>,
        plan: &Plan,
    ) -> Result<Checked, Error> {
        let (judge, shortcuts) = (self.task.judge(), self.task.shortcuts());
        warm_search::check(
            Setting {
                inputs,
                judge,
                solution,
                shortcuts,
                observer,
            },
            plan,
            &self.monitor,
        )
    }

    fn search(
        &self,
        solution: &Solution,
        recalled: &Recalled,
        observer: Observer<'_>,
    ) -> Result<Checked, Error> {
        let replay = |cases: &[Case]| {
            let plan = Plan {
                cases: None,
                only: None,
                shard: Shard::WHOLE,
                ..self.plan.clone()
            };
            self.run_search(
                &Replay {
                    cases,
                    rules: self.task.inputs(),
                },
                solution,
                observer,
                &plan,
            )
        };
        if let Some(case) = self.named_case()? {
            return replay(&[case]);
        }
        let mut replayed = Vec::new();
        for (cases, is_own) in recalled.groups() {
            match replay(cases) {
                Ok(checked)
                    if checked.outcome.found.is_some()
                        || checked.outcome.interrupted
                        || checked.near_miss.is_some() =>
                {
                    return Ok(checked);
                }
                Ok(checked) => {
                    if is_own {
                        recalled.tell_of_passes(&checked.outcome, &crate::cli::news::show);
                    }
                    replayed.extend(checked.sample);
                }
                // The problem may have changed since; the search proper will say if it is broken.
                Err(Error::Problem(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let mut checked = self.run_search(self.task.inputs(), solution, observer, &self.plan)?;
        // One of them may be a finding of the sanitizers.
        checked.sample.splice(0..0, replayed);
        Ok(checked)
    }
}
