//! Runs submissions on every stored test.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::row::{Mark, Row, Setback, grades_within, named};
use super::stored_tests::StoredTests;
use crate::formats::error::FormatError;
use crate::formats::groups::Total;
use crate::formats::problem_program::SourceFile;
use crate::formats::submission::{Grade, Submission};
use crate::jury::error::FileError;
use crate::jury::note::{first_error, why_left_out};
use crate::task::Task;
use crate::task::files::Files;
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::Verdict;
use banrye_engine::judge::{Leeway, RunMode};
use banrye_engine::search::judging::Subject;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Workers;
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict};
use banrye_run::limits::ProblemLimits;
use banrye_run::solution::Solution;
use banrye_run::{BuildError, BuildOptions, ProgramFolder, build};

/// Builds one of a problem's own solutions.
pub fn build_solution(
    task: &dyn Task,
    source: &SourceFile,
    time_limit: Option<Duration>,
    warm: bool,
    monitor: &Monitor,
) -> Result<Solution, BuildError> {
    let options = BuildOptions {
        language: source.language()?,
        warm,
        folder: ProgramFolder::of(&source.path, &source.name),
        testlib_folder: task.about().testlib_folder.clone(),
        ..BuildOptions::default()
    };
    let program = monitor.while_building(&source.name, || build(&source.path, &options))?;
    let rules = ProblemLimits {
        time_override: time_limit,
        ..task.about().rules
    };
    Ok(Solution::new(program, rules).with_interactor(task.interactor()?))
}

/// One fresh run, as the problem's judge would grade it.
pub fn mark(
    task: &dyn Task,
    subject: &dyn Subject<Case, Vec<u8>>,
    input: &Case,
    answer: &Vec<u8>,
) -> Result<Mark, NoVerdict> {
    let rule = |output: &_| task.judge().rule(input, answer, output, RunMode::Final);
    mark_by(subject, input, |output| Ok(rule(output)?.accepts()))
}

fn mark_by(
    subject: &dyn Subject<Case, Vec<u8>>,
    input: &Case,
    accepts: impl FnOnce(&Vec<u8>) -> Result<bool, NoVerdict>,
) -> Result<Mark, NoVerdict> {
    let seen = subject.run(input, Leeway::default(), RunMode::Final)?;
    let grade = match (seen.accident, &seen.output) {
        (Some(Verdict::TimeLimit), _) => Grade::Tle,
        (Some(Verdict::RuntimeError | Verdict::MemoryLimit), _) => Grade::Rte,
        (None, Some(output)) if accepts(output)? => Grade::Ac,
        _ => Grade::Wa,
    };
    let least = if grade == Grade::Tle {
        seen.cost.time_limit
    } else {
        Duration::ZERO
    };
    Ok(Mark {
        grade,
        time: seen.cost.time.max(least),
    })
}

/// A piece of work that any worker may take.
pub(super) type Chore<'a> = Box<dyn Fn() -> Result<(), Error> + Send + Sync + 'a>;

/// How long runs may take.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub limit: Duration,
    pub stop_at: Duration,
}

/// One submission on its way through the tests.
struct Lane<'s> {
    submission: &'s Submission,
    solution: OnceLock<Option<Solution>>,
    /// By the original of each test.
    runs: Vec<OnceLock<Option<Mark>>>,
    progress: Mutex<Progress>,
}

struct Progress {
    marks: Vec<Option<Mark>>,
    setback: Option<Setback>,
    /// How many tests have been run or passed over.
    done: usize,
}

pub(super) struct Grid<'a> {
    task: &'a Files,
    pub tests: StoredTests<'a>,
    pub workers: Workers<'a>,
    /// A submission that has been stopped this often runs no more tests, unless they could
    /// give it its expected verdict. `None` runs every test, even past where a judge stops.
    most_time_outs: Option<usize>,
    /// The checker's word on each output of each test. Right submissions mostly print the same.
    rulings: Mutex<HashMap<(usize, blake3::Hash), bool>>,
}

impl<'a> Grid<'a> {
    pub fn new(task: &'a Files, workers: Workers<'a>, most_time_outs: Option<usize>) -> Self {
        let package = task.jury.parts.package.as_ref();
        Self {
            tests: StoredTests::new(&task.jury, package.expect("only a package has a grid")),
            rulings: Mutex::default(),
            task,
            workers,
            most_time_outs,
        }
    }

    pub fn builds_of_jury(&self) -> Vec<Chore<'_>> {
        let mut chores: Vec<Chore<'_>> = Vec::new();
        for build in self.task.jury.builds() {
            chores.push(Box::new(move || {
                build();
                Ok(())
            }));
        }
        chores
    }

    /// Does the chores and runs the submissions, all from one queue. Each row is shown, in order, as
    /// soon as it is whole.
    pub fn run<'s>(
        &self,
        first: Vec<Chore<'_>>,
        submissions: impl Iterator<Item = &'s Submission>,
        times: Times,
        show: &(dyn Fn(&Row<'_>) -> Result<(), Error> + Sync),
    ) -> Result<Vec<Row<'s>>, Error> {
        let count = self.tests.names.len();
        let lanes = &Vec::from_iter(submissions.map(|submission| Lane {
            submission,
            solution: OnceLock::new(),
            runs: (0..count).map(|_| OnceLock::new()).collect(),
            progress: Mutex::new(Progress {
                marks: vec![None; count],
                setback: None,
                done: 0,
            }),
        }));
        let rows = &Mutex::new(Vec::new());
        let show_whole_rows = &|| {
            let rows = &mut *locked(rows);
            while let Some(lane) = lanes
                .get(rows.len())
                .filter(|it| locked(&it.progress).done == count)
            {
                let Progress { marks, setback, .. } = &*locked(&lane.progress);
                let shows_all = self.runs_past_failures(lane.submission);
                rows.push(Row::new(
                    lane.submission,
                    marks.clone(),
                    setback.clone(),
                    times.limit,
                    &self.tests,
                    shows_all,
                ));
                show(&rows[rows.len() - 1])?;
            }
            Ok(())
        };
        let build = |lane: &'_ usize| -> Chore<'_> {
            let lane = &lanes[*lane];
            Box::new(move || self.solution(lane, times).map(drop))
        };
        // Builds run ahead, so that no worker waits for one.
        let (ahead, order) = (self.workers.jobs.max(1), self.tests.running_order());
        let mut chores = first;
        chores.extend((0..ahead.min(lanes.len())).map(|at| build(&at)));
        for (at, lane) in lanes.iter().enumerate() {
            chores.extend((at + ahead < lanes.len()).then(|| build(&(at + ahead))));
            for &test in &order {
                chores.push(Box::new(move || {
                    self.run_test(lane, test, times)?;
                    locked(&lane.progress).done += 1;
                    show_whole_rows()
                }));
            }
        }
        self.workers.map(chores.into_iter(), |chore| chore())?;
        Ok(std::mem::take(&mut *locked(rows)))
    }

    fn solution<'l>(
        &self,
        lane: &'l Lane<'_>,
        times: Times,
    ) -> Result<Option<&'l Solution>, Error> {
        // Its error is the package's, and not this submission's.
        self.task.interactor()?;
        let (source, monitor) = (&lane.submission.source, self.workers.monitor);
        let built = lane.solution.get_or_init(|| {
            let built = build_solution(self.task, source, Some(times.stop_at), false, monitor);
            let setback = |error| match error {
                BuildError::Rejected(complaint) => {
                    Setback::DoesNotCompile(first_error(&complaint).into())
                }
                BuildError::Error(error) => Setback::LeftOut(why_left_out(&error)),
            };
            built
                .map_err(|error| locked(&lane.progress).setback = Some(setback(error)))
                .ok()
        });
        match monitor.is_interrupted() {
            true => Err(Error::Interrupted),
            false => Ok(built.as_ref()),
        }
    }

    fn run_test(&self, lane: &Lane<'_>, at: usize, times: Times) -> Result<(), Error> {
        let Some(solution) = self.solution(lane, times)? else {
            return Ok(());
        };
        if !self.is_needed(lane, at, times) {
            return Ok(());
        }
        let Some((input, answer)) = self.tests.get(at)? else {
            return Ok(());
        };
        let (original, judge) = (self.tests.originals[at], self.task.judge());
        let accepts = |output: &Vec<u8>| {
            let key = self
                .task
                .about()
                .has_checker
                .then(|| (original, blake3::hash(output)));
            if let Some(known) = key.and_then(|key| locked(&self.rulings).get(&key).copied()) {
                return Ok(known);
            }
            let is_right = judge
                .rule(&input, &answer, output, RunMode::Final)?
                .accepts();
            locked(&self.rulings).extend(key.map(|key| (key, is_right)));
            Ok(is_right)
        };
        let mut stop = None;
        let mark = *lane.runs[original].get_or_init(|| {
            (mark_by(solution, &input, accepts).map_err(|why| stop = Some(why.into_error()))).ok()
        });
        let progress = &mut *locked(&lane.progress);
        progress.marks[at] = mark;
        let setback = match stop {
            None => return Ok(()),
            Some(error) if is_of_whole_package(&error) => return Err(error),
            Some(Error::Problem(error)) => {
                Setback::JudgeError(format!("on {}: {error}", self.tests.names[at]))
            }
            // Such as a library that this machine lacks.
            Some(error) => Setback::LeftOut(why_left_out(&error)),
        };
        progress.setback.get_or_insert(setback);
        Ok(())
    }

    fn runs_past_failures(&self, submission: &Submission) -> bool {
        self.most_time_outs.is_none() || submission.needs_every_test()
    }

    fn is_needed(&self, lane: &Lane<'_>, at: usize, times: Times) -> bool {
        let (submission, progress) = (lane.submission, locked(&lane.progress));
        let Some(most_time_outs) = self.most_time_outs.filter(|_| progress.setback.is_none())
        else {
            return progress.setback.is_none();
        };
        // A run that ends within the margin settles only that a slow submission is slow.
        let limit = if submission.must_time_out() {
            times.limit
        } else {
            Duration::MAX
        };
        let grades = grades_within(&progress.marks, limit);
        let grading = self.tests.groups.grade(&grades);
        if !grading.is_reached[at] && !self.runs_past_failures(submission) {
            return false;
        }
        let has_timed_out = |at: &usize| grades[*at] == Some(Grade::Tle);
        let time_outs = match self.tests.package.is_scored {
            false => (0..grades.len()).filter(has_timed_out).count(),
            // Only where one failure costs a group its points can the rest of it be spared.
            true => (self.tests.groups.all().into_iter())
                .filter(|it| matches!(it.total, Total::Least | Total::AllOrNothing(_)))
                .find(|it| it.tests().any(|test| test == at))
                .map_or(0, |it| it.tests().filter(has_timed_out).count()),
        };
        time_outs < most_time_outs
            || submission.awaits_a_grade(&named(&grades, &grading, &self.tests))
    }
}

/// Whether every other run would meet it too.
fn is_of_whole_package(error: &Error) -> bool {
    matches!(error, Error::Interrupted)
        || matches!(error.cause(), Some(FileError::DoesNotCompile { .. }))
        || error.cause::<FormatError>().is_some()
}
