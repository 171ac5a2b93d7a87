//! Runs submissions on every stored test.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use crate::formats::error::FormatError;
use crate::formats::pairs::read_case_file;
use crate::formats::problem_program::SourceFile;
use crate::formats::submission::{Grade, Submission};
use crate::task::Task;
use banrye_engine::input::Slot;
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::Verdict;
use banrye_engine::judge::{Leeway, RunMode};
use banrye_engine::search::judging::Subject;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Workers;
use banrye_engine::search::plan::Plan;
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict, ProblemError};
use banrye_run::limits::ProblemLimits;
use banrye_run::solution::Solution;
use banrye_run::{BuildError, BuildOptions, build};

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

#[derive(Clone, Copy)]
pub struct Mark {
    pub grade: Grade,
    pub time: Duration,
}

/// One fresh run, as the problem's judge would grade it.
pub fn mark(
    task: &dyn Task,
    subject: &dyn Subject<Case, Vec<u8>>,
    input: &Case,
    answer: &Vec<u8>,
) -> Result<Mark, NoVerdict> {
    let seen = subject.run(input, Leeway::default(), RunMode::Final)?;
    let grade = match (seen.accident, &seen.output) {
        (Some(Verdict::TimeLimit), _) => Grade::Tle,
        (Some(Verdict::RuntimeError | Verdict::MemoryLimit), _) => Grade::Rte,
        (None, Some(output))
            if task
                .judge()
                .rule(input, answer, output, RunMode::Final)?
                .accepts() =>
        {
            Grade::Ac
        }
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

pub struct Row<'a> {
    pub submission: &'a Submission,
    /// By stored test. `None` for one that was not run.
    pub marks: Result<Vec<Option<Mark>>, BuildError>,
}

impl Row<'_> {
    pub fn slowest(&self) -> Option<Duration> {
        self.marks
            .iter()
            .flatten()
            .flatten()
            .map(|it| it.time)
            .max()
    }

    pub fn has_only(&self, grade: Grade) -> bool {
        let mut marks = self.marks.iter().flatten().flatten();
        self.slowest().is_some() && marks.all(|it| it.grade == grade)
    }
}

/// As `submissions.yaml` names a test, such as `secret/group1/big`.
pub fn test_name(file: &Path, home: &Path) -> String {
    let name = file
        .strip_prefix(home.join("data"))
        .or(file.strip_prefix(home))
        .unwrap_or(file);
    let name = name.to_string_lossy().replace('\\', "/");
    name.strip_suffix(".in").unwrap_or(&name).to_owned()
}

pub struct Grid<'a> {
    task: &'a dyn Task,
    pub tests: Vec<String>,
    workers: Workers<'a>,
    /// A submission that has been stopped this often runs no more tests, unless they could
    /// give it its expected verdict.
    most_time_outs: usize,
    /// What is wrong with the tests themselves, by their index.
    errors: Mutex<BTreeMap<usize, ProblemError>>,
}

impl<'a> Grid<'a> {
    pub fn new(
        task: &'a dyn Task,
        home: &Path,
        plan: &Plan,
        monitor: &'a Monitor,
        most_time_outs: usize,
    ) -> Self {
        let workers = Workers {
            jobs: plan.jobs,
            batch: 1,
            monitor,
        };
        Self {
            task,
            tests: Vec::from_iter(task.stored_files().iter().map(|it| test_name(it, home))),
            workers,
            most_time_outs,
            errors: Mutex::default(),
        }
    }

    pub fn into_errors(self) -> impl Iterator<Item = ProblemError> + use<> {
        std::mem::take(&mut *locked(&self.errors)).into_values()
    }

    /// Each input is read once, and only as many are in memory as there are workers.
    pub fn run<'s>(
        &self,
        submissions: impl Iterator<Item = &'s Submission>,
        stop_at: Duration,
    ) -> Result<Vec<Row<'s>>, Error> {
        let Self { task, workers, .. } = *self;
        let (submissions, tests): (Vec<_>, _) = (submissions.collect(), task.stored_files());
        let built = workers.map(submissions.iter(), |it| {
            Ok(build_solution(
                task,
                &it.source,
                Some(stop_at),
                false,
                workers.monitor,
            ))
        })?;
        let (solutions, rows): (Vec<_>, Vec<_>) = (built.into_iter())
            .map(|built| match built {
                Ok(solution) => (Some(solution), Mutex::new(Ok(vec![None; tests.len()]))),
                Err(error) => (None, Mutex::new(Err(error))),
            })
            .unzip();
        let run_test = |index: usize| -> Result<(), NoVerdict> {
            let input = self.input(index, &tests[index])?;
            let answer = task.judge().expect(&input, RunMode::Quick)?.answer;
            let Some(answer) = answer.or(task.about().is_interactive.then(Vec::new)) else {
                let (file, why) = (tests[index].clone(), "nothing can answer it".into());
                return Err(NoVerdict::Skip(ProblemError::new(
                    FormatError::Invalid { file, why },
                    (),
                )));
            };
            for ((solution, row), submission) in solutions.iter().zip(&rows).zip(&submissions) {
                let goes_on = (locked(row).as_ref()).is_ok_and(|it| self.goes_on(submission, it));
                let Some(solution) = solution.as_ref().filter(|_| goes_on) else {
                    continue;
                };
                match mark(task, solution, &input, &answer) {
                    Ok(mark) => locked(row)
                        .iter_mut()
                        .for_each(|marks| marks[index] = Some(mark)),
                    // Such as a library that this machine lacks.
                    Err(NoVerdict::Error(error @ Error::CannotRun(_))) => {
                        *locked(row) = Err(error.into())
                    }
                    Err(stop) => return Err(stop),
                }
            }
            Ok(())
        };
        workers.map(0..tests.len(), |index| match run_test(index) {
            Err(NoVerdict::Skip(error)) => {
                locked(&self.errors).insert(index, error);
                Ok(())
            }
            ran => ran.map_err(NoVerdict::into_error),
        })?;
        let row = |(submission, marks): (_, Mutex<_>)| Row {
            submission,
            marks: marks.into_inner().unwrap_or_else(|it| it.into_inner()),
        };
        Ok(submissions.into_iter().zip(rows).map(row).collect())
    }

    fn goes_on(&self, submission: &Submission, marks: &[Option<Mark>]) -> bool {
        let named = self.tests.iter().zip(marks);
        let grades = named.filter_map(|(test, mark)| Some((&test[..], (*mark)?.grade)));
        grades.clone().filter(|it| it.1 == Grade::Tle).count() < self.most_time_outs
            || submission.awaits_a_grade(&Vec::from_iter(grades))
    }

    /// A stored input is tidied if only that makes it valid, which a judge would not do.
    fn input(&self, index: usize, file: &Path) -> Result<Case, NoVerdict> {
        let input = self.task.inputs().case(Slot::Stored(index as u64))?.input;
        if file.is_file() && *read_case_file(file)? != *input.text {
            let error = FormatError::Invalid {
                file: file.into(),
                why: "it has stray white space".into(),
            };
            locked(&self.errors).insert(index, ProblemError::new(error, ()));
        }
        Ok(input)
    }
}
