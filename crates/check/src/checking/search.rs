//! One build of a solution, from its first case to its conclusion.

use std::mem::discriminant;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, Scope};
use std::time::Duration;

use super::early_notice::{self, EarlyNotice};
use super::first_builds::{FirstBuilds, beside};
use super::sanitizers::{Review, Sanitizers, may_explain};
use super::{Author, Checked, Checking, NamedCase, Sanitizing, notes};
use crate::conclude::{Conclusion, conclude};
use crate::formats::pairs::read_case_file;
use crate::jury::note::Support;
use crate::listener::News;
use crate::past_findings::{PastFindings, Recalled};
use crate::record::{ProgramRecord, Record};
use crate::task::is_same_file;
use crate::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::given_cases::Replay;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::Trial;
use banrye_engine::search::plan::{Plan, Shard};
use banrye_engine::search::shrink::Counterexample;
use banrye_run::BuildError;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MB;
use banrye_run::sanitized::tells_of_overflow;
use banrye_run::solution::Solution;
use banrye_run::warm_search::{self, Event, Observer, Searched, Setting};

/// Most faults show before this, and are not kept waiting by the builds that only a pass needs.
const BEFORE_LATER_BUILDS: Duration = Duration::from_millis(400);

#[derive(Debug, thiserror::Error)]
#[error("it is too slow under this runtime")]
pub(super) struct TooSlow;

/// No faster runtime helps a program that waits.
pub(super) fn is_too_slow(failure: &Failure) -> bool {
    failure.verdict == Verdict::TimeLimit && failure.cost.time >= failure.cost.time_limit
}

/// A built solution, and all that a search of it needs.
pub(super) struct Session<'a> {
    pub checking: &'a Checking<'a>,
    pub solution: &'a Solution,
    sanitizers: Option<&'a Sanitizers<'a>>,
    observer: Observer<'a>,
}

impl Checked {
    /// Of a built-in solver or a problem's own reference.
    pub fn of_solver(subject: String, record: Record) -> Self {
        Self::of(subject, record, Vec::new())
    }

    fn of(subject: String, record: Record, mut notes: Vec<String>) -> Self {
        notes.extend(notes::on_inputs(&record));
        if record.outcome.found.is_none() && !record.outcome.interrupted {
            notes.extend(notes::on_passes(&record));
        }
        Self {
            subject,
            conclusion: conclude(&record),
            waited: record.outcome.search_time,
            record,
            notes,
            news: None,
        }
    }
}

impl Checking<'_> {
    /// With `stops_if_slow`, the first time-out ends it with [`TooSlow`].
    pub(super) fn check_once(
        &self,
        path: &Path,
        subject: &str,
        stops_if_slow: bool,
    ) -> Result<Checked, Error> {
        let language = (self.running.language).or_else(|| Language::by_extension(path));
        let is_sampled = language.is_some_and(|it| it.is_c_family())
            && self.running.sanitizing == Sanitizing::Sample;
        let sanitizers = is_sampled.then(|| Sanitizers::new(self, path));
        let (checked, was_shown) = EarlyNotice::during(subject, self.listener, |notice| {
            let one = OneBuild {
                checking: self,
                path,
                subject,
                notice,
                sanitizers: sanitizers.as_ref(),
                stops_if_slow,
            };
            thread::scope(|scope| one.check(scope))
        });
        let is_cleared =
            |it: &Checked| it.conclusion.finding().is_none() && !it.record.outcome.interrupted;
        if was_shown && checked.as_ref().is_ok_and(is_cleared) {
            (self.listener)(News::Withdrawn);
        }
        checked
    }

    /// A search that is to keep to some cases reads no memory.
    pub(super) fn recalled(&self, memory: Option<&PastFindings>) -> Result<Recalled, Error> {
        let recalls = self.author == Author::User { recalls: true };
        let memory =
            memory.filter(|_| recalls && self.plan.only.is_none() && self.running.case.is_none());
        memory.map_or(Ok(Recalled::default()), |it| it.recall(self.task))
    }

    /// The one case that the options name, if they do.
    fn named_case(&self) -> Result<Option<Case>, Error> {
        let (place, mut text) = match &self.running.case {
            Some(NamedCase::Typed(text)) => ("--case".into(), text.clone()),
            Some(NamedCase::File(file)) => (file.display().to_string(), read_case_file(file)?),
            None => return Ok(None),
        };
        if let Some(function) = &self.task.about().function {
            text = function.case_of(&text, &place)?;
        }
        if let Some(complaint) = self.task.admit(&mut text)? {
            let place = Some(place);
            return Err(UsageError::InvalidInput { place, complaint }.into());
        }
        let origin = Origin::Remembered {
            is_drawn: false,
            is_answered: true,
        };
        Ok(Some(Case::new(text, origin)))
    }
}

/// One build of a solution on its way to a conclusion.
#[derive(Clone, Copy)]
struct OneBuild<'a> {
    checking: &'a Checking<'a>,
    path: &'a Path,
    subject: &'a str,
    notice: &'a EarlyNotice,
    sanitizers: Option<&'a Sanitizers<'a>>,
    stops_if_slow: bool,
}

impl<'a> OneBuild<'a> {
    fn check<'scope>(self, scope: &'scope Scope<'scope, 'a>) -> Result<Checked, Error> {
        let Self {
            checking,
            path,
            subject,
            notice,
            sanitizers,
            ..
        } = self;
        let about = checking.task.about();
        let mut record = Record {
            is_named: checking.running.case.is_some(),
            is_known_wrong: checking.author == Author::Rejected,
            ..Record::new(checking.task, &checking.plan)
        };
        let memory =
            matches!(checking.author, Author::User { .. }).then(|| PastFindings::of(about, path));
        let first_builds = FirstBuilds {
            checking,
            path,
            subject,
            memory: memory.as_ref(),
            notice,
        };
        let when_idle = || {
            if checking.running.is_awaited && checking.plan.jobs > 1 {
                self.build_sanitized(scope, Sanitizers::build_for_note);
            }
        };
        let solution = &match first_builds.solution(when_idle) {
            Ok(solution) => solution,
            Err(BuildError::Error(error)) => return Err(error),
            Err(BuildError::Rejected(message)) => {
                record.compile_error = Some(message);
                return Ok(Checked::of(subject.into(), record, Vec::new()));
            }
        };
        let recalled = checking.recalled(memory.as_ref())?;
        let is_reference = (about.reference_file.as_ref()).is_some_and(|it| is_same_file(it, path));
        record.program = Some(ProgramRecord {
            has_passed_stored: checking.author == Author::Accepted,
            was_accepted: was_accepted(path),
            is_own_reference: is_reference && checking.running.is_plain() && !about.has_checker,
            ..ProgramRecord::default()
        });

        let session = Session {
            checking,
            solution,
            sanitizers,
            observer: &self.observer(scope, &recalled),
        };
        let mut notes = Vec::new();
        let record = session.settle(record, &recalled, &mut notes)?;
        // What the program was refused is known only once it has run.
        notes.splice(0..0, solution.host.program().notes());
        notes.extend(solution.note_on_limits());
        let checked = Checked {
            news: recalled.news(),
            ..Checked::of(subject.into(), record, notes)
        };
        if let (Conclusion::Fault(found), Some(memory)) = (&checked.conclusion, memory) {
            memory.keep(&found.input, &found.failure);
        }
        Ok(checked)
    }

    fn build_sanitized<'scope>(self, scope: &'scope Scope<'scope, 'a>, build: fn(&Sanitizers<'a>)) {
        if let Some(sanitizers) = self.sanitizers {
            beside(scope, move || build(sanitizers));
        }
    }

    /// Starts builds when they fall due, and passes on what is worth telling at once.
    fn observer<'scope>(
        self,
        scope: &'scope Scope<'scope, 'a>,
        recalled: &Recalled,
    ) -> impl Fn(Event<'_>) -> Result<(), Error> + Sync {
        let Checking {
            task,
            plan,
            monitor,
            listener,
            running,
            ..
        } = self.checking;
        let (has_failed, has_started_builds) = (AtomicBool::new(false), AtomicBool::new(false));
        let first_pass = OnceLock::new();
        move |event| {
            match event {
                Event::Tried(case, Trial::Failed(it)) if self.stops_if_slow && is_too_slow(it) => {
                    if !has_failed.swap(true, Relaxed) {
                        early_notice::show(self.subject, case, it, *listener);
                    }
                    return Err(Error::cannot_run(TooSlow));
                }
                Event::Tried(case, trial @ Trial::Failed(failure)) => {
                    recalled.tell_if_it_fails(case, trial, *listener);
                    if has_failed.swap(true, Relaxed) {
                        return Ok(());
                    }
                    // A run that was cut short of the limit shows nothing yet.
                    if failure.verdict != Verdict::TimeLimit || is_too_slow(failure) {
                        self.notice.give(case, failure);
                    }
                    if running.is_awaited {
                        task.prepare_to_confirm(case, failure);
                    }
                }
                Event::Tried(..)
                    if has_failed.load(Relaxed) || has_started_builds.load(Relaxed) => {}
                Event::Tried(..) => {
                    let passing_for = monitor.since(*first_pass.get_or_init(|| monitor.clock()));
                    if passing_for > BEFORE_LATER_BUILDS && !has_started_builds.swap(true, Relaxed)
                    {
                        task.build_in_background(plan);
                        self.build_sanitized(scope, Sanitizers::build_for_review);
                    }
                }
                Event::Confirmed(case, failure) => {
                    self.notice.give(case, failure);
                    if may_explain(failure) {
                        self.build_sanitized(scope, Sanitizers::build_for_note);
                    }
                }
            }
            Ok(())
        }
    }
}

impl Session<'_> {
    /// Searches, and then follows up each doubt that is left, once.
    fn settle(
        &self,
        record: Record,
        recalled: &Recalled,
        notes: &mut Vec<String>,
    ) -> Result<Record, Error> {
        let mut searched = self.search(recalled)?;
        notes.extend(searched.warm_fallback.as_ref().map(notes::on_fallback));
        let mut record = record.with_outcome(std::mem::take(&mut searched.outcome))?;
        let sample = std::mem::take(&mut searched.sample);
        self.take_evidence(searched, &mut record)?;
        if record.outcome.interrupted {
            return Ok(record);
        }
        match record.outcome.found.take() {
            Some(found) => self.take_finding(found, &mut record)?,
            None => self.review_passes(&sample, &mut record, notes)?,
        }
        let mut followed = Vec::new();
        while let Conclusion::Unsure(doubt, seen) = conclude(&record)
            && !followed.contains(&discriminant(&doubt))
            && !record.outcome.interrupted
        {
            followed.push(discriminant(&doubt));
            self.follow_up(&doubt, seen.as_ref(), &mut record)?;
        }
        Ok(record)
    }

    fn take_evidence(&self, searched: Searched, record: &mut Record) -> Result<(), Error> {
        let program = record.program.get_or_insert_default();
        let seen = |(input, failure)| Counterexample::new(input, failure);
        program.evidence.merge(searched.evidence);
        program.quantities = self.checking.task.inputs().quantities()?;
        program.unrepeated = program.unrepeated.take().or(searched.seen_warm.map(seen));
        program.near_miss = searched.near_miss.map(seen).or(program.near_miss.take());
        (program.is_warm, program.has_printed) = (searched.warm, self.solution.has_printed());
        Ok(())
    }

    /// Gathers what the sanitizers and the jury have to say of it.
    pub fn take_finding(
        &self,
        mut found: Counterexample<Case>,
        record: &mut Record,
    ) -> Result<(), Error> {
        record.grounds = self.checking.task.grounds(&found.input, &found.failure)?;
        let sanitizers = self.sanitizers.filter(|_| may_explain(&found.failure));
        let may_decide = record.grounds.support != Support::Independent;
        let objection = sanitizers.and_then(|it| it.note_on(&found.input, may_decide));
        record.program.get_or_insert_default().trips_sanitizer =
            (objection.as_deref()).is_some_and(|it| !tells_of_overflow(it));
        found.failure.notes.extend(objection);
        record.outcome.found = Some(found);
        Ok(())
    }

    /// Looks back over a search that has found nothing.
    fn review_passes(
        &self,
        sample: &[(Case, bool)],
        record: &mut Record,
        notes: &mut Vec<String>,
    ) -> Result<(), Error> {
        let (task, program) = (self.checking.task, record.program.get_or_insert_default());
        match self
            .sanitizers
            .map_or(Ok(Review::Clean), |it| it.review(sample))?
        {
            Review::MemoryFault(found) => return self.take_finding(found, record),
            Review::UncheckedOverflow(found) => program.unchecked_overflow = Some(found),
            Review::Note(note) => notes.push(note),
            Review::Clean => {}
        }
        if !record.is_named && record.outcome.cases > 0 {
            program.review = task.shortcuts().with_second_chance(|| task.review())?;
        }
        Ok(())
    }

    /// Runs one more input, as a part of the same search.
    pub fn add_case(&self, input: Case, record: &mut Record) -> Result<(), Error> {
        let mut searched = self.replay(&[input])?;
        let mut outcome = std::mem::take(&mut searched.outcome);
        outcome.tally.drawn = std::mem::take(&mut outcome.tally.stored);
        let found = outcome.found.take();
        record.outcome.continue_with(outcome);
        self.take_evidence(searched, record)?;
        found.map_or(Ok(()), |found| self.take_finding(found, record))
    }

    pub fn run(&self, inputs: &(dyn Inputs<Case> + Sync), plan: &Plan) -> Result<Searched, Error> {
        let Checking { task, monitor, .. } = self.checking;
        let setting = Setting {
            inputs,
            judge: task.judge(),
            solution: self.solution,
            shortcuts: task.shortcuts(),
            observer: self.observer,
        };
        warm_search::check(setting, plan, monitor)
    }

    fn replay(&self, cases: &[Case]) -> Result<Searched, Error> {
        let plan = Plan {
            cases: None,
            only: None,
            shard: Shard::WHOLE,
            ..self.checking.plan.clone()
        };
        let rules = self.checking.task.inputs();
        self.run(&Replay { cases, rules }, &plan)
    }

    fn search(&self, recalled: &Recalled) -> Result<Searched, Error> {
        let Checking {
            task,
            plan,
            listener,
            ..
        } = self.checking;
        if let Some(case) = self.checking.named_case()? {
            return self.replay(&[case]);
        }
        let mut replayed = Vec::new();
        for (cases, is_own) in recalled.groups() {
            match self.replay(cases) {
                Ok(it)
                    if it.outcome.found.is_some()
                        || it.outcome.interrupted
                        || it.near_miss.is_some() =>
                {
                    return Ok(it);
                }
                Ok(searched) => {
                    if is_own && searched.evidence.roughest.is_none() {
                        recalled.tell_of_passes(&searched.outcome, *listener);
                    }
                    replayed.extend(searched.sample);
                }
                // The problem may have changed since; the search proper will say if it is broken.
                Err(Error::Problem(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let mut searched = self.run(task.inputs(), plan)?;
        // One of them may be a finding of the sanitizers.
        searched.sample.splice(0..0, replayed);
        Ok(searched)
    }
}

/// BaekjoonHub saves a solution only once it is accepted, beside a page with the judge's figures.
fn was_accepted(solution: &Path) -> bool {
    let page = read_file(&solution.with_file_name("README.md"), MB);
    page.is_ok_and(|it| decode(&it).contains("### 성능 요약"))
}
