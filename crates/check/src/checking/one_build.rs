//! Builds a solution, and starts the further builds of its check as they fall due.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, Scope};
use std::time::Duration;

use super::early_notice::{self, EarlyNotice};
use super::first_builds::{FirstBuilds, beside};
use super::sanitizers::{Sanitizers, may_explain};
use super::session::Session;
use super::{Author, Checked, Checking, Sanitizing, notes};
use crate::conclude::{Conclusion, conclude};
use crate::listener::News;
use crate::past_findings::{PastFindings, Recalled};
use crate::record::{ProgramRecord, Record};
use crate::task::is_same_file;
use banrye_engine::Error;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::Trial;
use banrye_run::BuildError;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MB;
use banrye_run::warm_search::Event;

/// Most faults show before this, and are not kept waiting by the builds that only a pass needs.
const BEFORE_LATER_BUILDS: Duration = Duration::from_millis(400);

#[derive(Debug, thiserror::Error)]
#[error("it is too slow under this runtime")]
pub(super) struct TooSlow;

/// No faster runtime helps a program that waits.
pub(super) fn is_too_slow(failure: &Failure) -> bool {
    failure.verdict == Verdict::TimeLimit && failure.cost.time >= failure.cost.time_limit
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

/// BaekjoonHub saves a solution only once it is accepted, beside a page with the judge's figures.
fn was_accepted(solution: &Path) -> bool {
    let page = read_file(&solution.with_file_name("README.md"), MB);
    page.is_ok_and(|it| decode(&it).contains("### 성능 요약"))
}
