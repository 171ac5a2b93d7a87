//! `banrye check`, and the part of `stress` that is the same.

use std::cell::Cell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::args::{Check, PartOptions, RunOptions, SearchOptions};
use super::output::{self, FAINT, paint, printable};
use super::report::{Again, Entry, Reporter, as_call, figures_of};
use super::{Status, function, new_monitor, news, watch};
use banrye_check::checking::{Author, Checking, Running};
use banrye_check::listener::{Listener, News};
use banrye_check::problem_number::number_of;
use banrye_check::submissions::time_limit::with_time_limit;
use banrye_check::task::function::is_function_style;
use banrye_check::task::{LocatedProblem, OpenOptions, Task};
use banrye_check::usage_error::{UsageError, WhyUnnumbered};
use banrye_engine::Error;
use banrye_engine::search::plan::Plan;
use banrye_run::cannot;
use banrye_run::language::Language;

pub(super) fn run(arguments: &Check) -> Result<Status, Error> {
    let (first, catalogue) = (Path::new(&arguments.problem), arguments.folders.catalogue());
    let has_name = catalogue.is_problem_name(&arguments.problem);
    let files = [vec![first.to_owned()], arguments.solutions.clone()].concat();
    let names_no_problem =
        !has_name && !first.is_dir() && (first.exists() || Language::by_extension(first).is_some());
    let once = || {
        Reporter::run(&arguments.search, |reporter| {
            if names_no_problem {
                by_own_numbers(arguments, &files, reporter)?;
            } else {
                as_named(arguments, reporter)?;
            }
            reporter.compare_solutions()
        })
    };
    if !arguments.watch {
        return once();
    }
    let named = &files[usize::from(has_name && !first.is_dir())..];
    watch::run(named, &arguments.supplying, &arguments.running, once)
}

fn as_named(arguments: &Check, reporter: &mut Reporter) -> Result<(), Error> {
    let Check {
        problem, solutions, ..
    } = arguments;
    if solutions.is_empty() {
        return Err(UsageError::NoSolution(problem.display().to_string()).into());
    }
    must_exist(solutions)?;
    let mut target =
        (arguments.folders.catalogue()).locate(problem, &arguments.supplying.given())?;
    if arguments.running.time_limit.is_none() {
        target = with_time_limit(
            target,
            &arguments.search.plan(),
            &new_monitor(),
            &news::show,
        )?;
    }
    against(arguments, problem, target, solutions, reporter)
}

fn by_own_numbers(
    arguments: &Check,
    files: &[PathBuf],
    reporter: &mut Reporter,
) -> Result<(), Error> {
    let (catalogue, given) = (arguments.folders.catalogue(), arguments.supplying.given());
    if let Some(late) = files
        .iter()
        .find(|it| catalogue.is_problem_name(it.as_os_str()) && !it.is_file() || it.is_dir())
    {
        return Err(UsageError::ProblemNotFirst(late.clone()).into());
    }
    must_exist(files)?;
    let (functions, files): (Vec<_>, Vec<_>) =
        (files.iter().cloned()).partition(|it| is_function_style(it));
    let numbered = files.iter().map(|file| {
        let found = number_of(file).map_err(|doubt| UsageError::Unnumbered {
            file: file.clone(),
            doubt,
        })?;
        Ok((found, catalogue.by_number(found.number, &given)?))
    });
    let numbered = numbered.collect::<Result<Vec<_>, Error>>()?;
    for solution in &functions {
        let testlib = arguments.folders.testlib.as_deref();
        let Check {
            supplying,
            search,
            running,
            ..
        } = arguments;
        refuse_own_reference(solution, supplying, running)?;
        let given = function::given(&given, None, search, running);
        let target = function::target(solution, testlib, given, running, &news::show)?;
        let target = target.ok_or(UsageError::Unnumbered {
            file: solution.clone(),
            doubt: WhyUnnumbered::FunctionStyle,
        })?;
        let again = Again::stress(solution)
            .supplying(supplying)
            .option("--testlib", testlib);
        let checker = Checker::open(target, search, running, search.plan())?;
        reporter.add(checker.check(solution, again, &news::show)?)?;
    }
    for (file, (found, target)) in files.iter().zip(numbered) {
        let (name, number) = (printable(&file.to_string_lossy()), found.number.to_string());
        let news = format!(
            "Taking {name} to solve problem {number}, from {}.",
            found.from
        );
        output::tell(&paint(FAINT, news));
        against(
            arguments,
            number.as_ref(),
            target,
            std::slice::from_ref(file),
            reporter,
        )?;
    }
    Ok(())
}

fn against(
    arguments: &Check,
    problem: &OsStr,
    target: LocatedProblem,
    solutions: &[PathBuf],
    reporter: &mut Reporter,
) -> Result<(), Error> {
    let options = Again::default()
        .finding(&target, &arguments.folders)
        .supplying(&arguments.supplying);
    let again = |solution: &Path| Again::check(problem, solution).then(&options);
    let Check {
        search,
        running,
        supplying,
        ..
    } = arguments;
    (solutions.iter()).try_for_each(|it| refuse_own_reference(it, supplying, running))?;
    let checker = Checker::open(target, search, running, search.plan())?;
    (solutions.iter()).try_for_each(|it| reporter.add(checker.check(it, again(it), &news::show)?))
}

/// A slip in the last name should not wait for the searches before it.
pub(super) fn must_exist(files: &[PathBuf]) -> Result<(), Error> {
    files.iter().try_for_each(|file| {
        (file.metadata().map(drop)).map_err(cannot(format_args!("open {}", file.display())))
    })
}

/// Another compiler or other flags make the same file another program.
pub(super) fn refuse_own_reference(
    solution: &Path,
    supplying: &PartOptions,
    running: &RunOptions,
) -> Result<(), Error> {
    match running.running().is_plain() {
        true => supplying.given().refuse_as_own_reference(solution),
        false => Ok(()),
    }
}

/// An open problem, on which a user's solutions are checked one after another.
pub(super) struct Checker<'a> {
    target: LocatedProblem,
    task: Box<dyn Task>,
    opening: OpenOptions,
    search: &'a SearchOptions,
    running: &'a RunOptions,
    plan: Plan,
    is_awaited: bool,
    /// The first solution has waited for the problem to be opened too.
    opened: Cell<Option<Instant>>,
}

impl<'a> Checker<'a> {
    pub fn open(
        target: LocatedProblem,
        search: &'a SearchOptions,
        running: &'a RunOptions,
        plan: Plan,
    ) -> Result<Self, Error> {
        let opening = OpenOptions {
            jobs: plan.jobs,
            corpus: search.corpus(),
            comparison: running.compare.map(|it| it.comparison()),
            tolerance: running.tolerance,
            fresh: running.fresh,
            ..OpenOptions::new(&new_monitor())
        };
        Ok(Self {
            opened: Cell::new(Some(Instant::now())),
            task: target.clone().open(&opening)?,
            target,
            opening,
            search,
            running,
            plan,
            is_awaited: true,
        })
    }

    /// For one of many, whose failures nobody sees before their reports.
    pub fn in_bulk(self) -> Self {
        Self {
            is_awaited: false,
            ..self
        }
    }

    pub fn check(
        &self,
        solution: &Path,
        again: Again,
        listener: Listener<'_>,
    ) -> Result<Entry, Error> {
        let began = self.opened.take().unwrap_or_else(Instant::now);
        let by_others = self.target.without_reference(solution);
        let by_others = by_others.map(|it| it.open(&self.opening)).transpose()?;
        let task = by_others.as_deref().unwrap_or(&*self.task);
        let listener = &|news: News<'_>| match (news, &task.about().function) {
            (
                News::SeemsToFail {
                    subject,
                    input,
                    failure,
                },
                Some(function),
            ) => {
                let input = &as_call(function, input);
                listener(News::SeemsToFail {
                    subject,
                    input,
                    failure,
                });
            }
            (news, _) => listener(news),
        };
        let checking = Checking {
            task,
            plan: self.plan.clone(),
            running: Running {
                is_awaited: self.is_awaited,
                ..self.running.running()
            },
            // A search that is to repeat must not depend on earlier ones.
            author: Author::User {
                recalls: self.search.seed.is_none(),
            },
            monitor: &self.opening.monitor,
            listener,
        };
        let again = again.running(self.running).shrinking(self.search);
        let entry = Entry::new(checking.check(solution)?, task, again);
        let shown = entry
            .input()
            .filter(|_| self.search.html.is_some() && entry.arguments.is_none());
        Ok(Entry {
            waited: began.elapsed(),
            figures: shown.map_or(Vec::new(), |it| figures_of(&it.text, &self.target)),
            ..entry
        })
    }
}
