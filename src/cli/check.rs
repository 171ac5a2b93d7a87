//! `banrye check`, and the part of `stress` that is the same.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{Check, RunOptions, SearchOptions};
use super::checking::Checking;
use super::output::{self, FAINT, paint, printable};
use super::report::{Again, Entry, Reporter};
use super::{Status, new_monitor, news, progress, watch};
use banrye_check::problem_number::number_of;
use banrye_check::submissions::time_limit::with_time_limit;
use banrye_check::task::LocatedProblem;
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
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
    let numbered = files.iter().map(|file| {
        let found = number_of(file).map_err(|doubt| UsageError::Unnumbered {
            file: file.clone(),
            doubt,
        })?;
        Ok((found, catalogue.by_number(found.number, &given)?))
    });
    let numbered = numbered.collect::<Result<Vec<_>, Error>>()?;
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
    let check = open_for_checking(target, &arguments.search, &arguments.running)?;
    (solutions.iter()).try_for_each(|solution| reporter.add(check(solution, again(solution))?))
}

/// A slip in the last name should not wait for the searches before it.
pub(super) fn must_exist(files: &[PathBuf]) -> Result<(), Error> {
    files.iter().try_for_each(|file| {
        (file.metadata().map(drop)).map_err(cannot(format_args!("open {}", file.display())))
    })
}

/// Opens a problem, to check solutions on it one after another.
pub(super) fn open_for_checking(
    target: LocatedProblem,
    search: &SearchOptions,
    running: &RunOptions,
) -> Result<impl Fn(&Path, Again) -> Result<Entry, Error>, Error> {
    let (monitor, plan) = (new_monitor(), search.plan());
    let mut checking = Checking::open(target, search, running, plan.clone(), Arc::clone(&monitor))?;
    checking.shows_early = true;
    Ok(move |solution: &Path, again| {
        progress::begin(&solution.to_string_lossy(), &plan, &monitor);
        checking.check(solution, again)
    })
}
