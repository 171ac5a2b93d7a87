//! `banrye scan`: checks every solution in a repository, a file a worker.

mod pass_cache;
mod walk;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::args::{RunOptions, Scan, SearchOptions};
use super::check::Checker;
use super::report::{Again, Entry, Reporter, ScanReport};
use super::{Status, function, new_monitor, news};
use banrye_check::conclude::Conclusion;
use banrye_check::past_findings::PastFindings;
use banrye_check::task::given_parts::GivenParts;
use banrye_check::task::{LocatedProblem, OpenOptions};
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::search::parallel::WORKER_STACK;
use banrye_engine::search::plan::{Plan, Shard};
use banrye_engine::sync::locked;
use banrye_run::error::EnvironmentError;
use banrye_run::sys::INTERRUPTED;
use banrye_run::{Memo, cannot};
use pass_cache::RememberedPass;
use walk::{NumberedFile, Skip};

pub(super) fn run(arguments: &Scan) -> Result<Status, Error> {
    let folder = &arguments.folder;
    Reporter::run(&arguments.search, |reporter| {
        (folder.metadata()).map_err(cannot(format_args!("open {}", folder.display())))?;
        super::confinement::require()?;
        let plan = arguments.search.plan();
        let scanning = Scanning {
            arguments,
            plan: Plan {
                jobs: 1,
                shard: Shard::WHOLE,
                ..plan.clone()
            },
            memo: Memo::open(),
            report: Mutex::new(ScanReport::new(reporter)),
        };
        let files = walk::sources(folder, arguments.running.language, plan.shard);
        let ended = in_parallel(files, plan.jobs, |file| scanning.visit(file));
        let checked = locked(&scanning.report).finish()?;
        ended?;
        if checked == 0 {
            return Err(UsageError::NothingScanned(folder.clone()).into());
        }
        Ok(())
    })
}

/// Takes items only as workers come free, and no more after an error.
fn in_parallel<T>(
    items: impl Iterator<Item = T> + Send,
    jobs: usize,
    visit: impl Fn(T) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (items, has_failed) = (Mutex::new(items), AtomicBool::new(false));
    let next = || locked(&items).next().filter(|_| !has_failed.load(Relaxed));
    let work = || {
        let worked = std::iter::from_fn(next).try_for_each(&visit);
        worked.inspect_err(|_| has_failed.store(true, Relaxed))
    };
    thread::scope(|scope| {
        let start = |_| {
            thread::Builder::new()
                .stack_size(WORKER_STACK)
                .spawn_scoped(scope, work)
        };
        let workers: Vec<_> = (0..jobs).map(start).collect();
        workers.into_iter().try_for_each(|worker| {
            let worker = worker.map_err(cannot("start a thread"))?;
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

struct Scanning<'a> {
    arguments: &'a Scan,
    /// For one file.
    plan: Plan,
    memo: Memo,
    report: Mutex<ScanReport<'a>>,
}

enum Visited {
    Checked(Box<Entry>),
    Unchanged,
}

/// Whether no other file would fare better.
fn ends_the_scan(error: &Error) -> bool {
    matches!(error, Error::Interrupted)
        || matches!(
            error.cause(),
            Some(EnvironmentError::Unwritable { .. } | EnvironmentError::NoHome { .. })
        )
}

impl Scanning<'_> {
    fn visit(&self, file: Result<NumberedFile, Skip>) -> Result<(), Error> {
        if INTERRUPTED.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        let solution = match file {
            Ok(solution) => solution,
            Err(Skip { path, why }) => return locked(&self.report).skip(&path, None, &why),
        };
        let visited = self.check_if_changed(&solution);
        let (report, NumberedFile { path, number, .. }) = (&mut *locked(&self.report), solution);
        match visited {
            Ok(Visited::Checked(entry)) => report.add(*entry),
            Ok(Visited::Unchanged) => report.add_unchanged(&path, number),
            Err(error) if ends_the_scan(&error) => Err(error),
            Err(error) => report.skip(&path, number, &error.to_string()),
        }
    }

    fn target(&self, solution: &NumberedFile) -> Result<LocatedProblem, Error> {
        let Scan {
            folders,
            search,
            running,
            ..
        } = self.arguments;
        let parts = &GivenParts::default();
        if let Some(number) = solution.number {
            return folders.catalogue().by_number(number, parts);
        }
        let given = function::given(parts, None, search, running);
        match function::target(&solution.path, None, given, running, &|_| {})? {
            Some(LocatedProblem::Files(parts)) if parts.samples.is_empty() => {
                Err(UsageError::NoStatement.into())
            }
            target => target.ok_or(UsageError::NoStatement.into()),
        }
    }

    fn check_if_changed(&self, solution: &NumberedFile) -> Result<Visited, Error> {
        let Scan {
            search,
            running,
            all,
            ..
        } = self.arguments;
        let running = RunOptions {
            sanitize: running.sanitize && solution.language.is_c_family(),
            ..running.clone()
        };
        let target = self.target(solution)?;
        let task = target.clone().open(&OpenOptions::new(&new_monitor()))?;
        let findings = PastFindings::of(task.about(), &solution.path);
        let pass = RememberedPass::of(&self.memo, solution, &target, search, &running, &findings);
        if !all && pass.as_ref().is_some_and(RememberedPass::is_remembered) {
            return Ok(Visited::Unchanged);
        }
        // The plan keeps the seed, but a seed must not hide what this file has failed on.
        let search = &SearchOptions {
            seed: search.seed.filter(|_| !findings.has_own()),
            ..search.clone()
        };
        let entry = self.check(solution, target, search, &running)?;
        if let Some(pass) = pass.filter(|_| !matches!(entry.conclusion, Conclusion::Interrupted)) {
            pass.record(entry.has_passed());
        }
        Ok(Visited::Checked(entry.into()))
    }

    fn check(
        &self,
        solution: &NumberedFile,
        target: LocatedProblem,
        search: &SearchOptions,
        running: &RunOptions,
    ) -> Result<Entry, Error> {
        let folders = &self.arguments.folders;
        let NumberedFile { path, number, .. } = solution;
        let again = match number {
            Some(number) => {
                Again::check(number.to_string().as_ref(), path).finding(&target, folders)
            }
            None => Again::stress(path),
        };
        Checker::open(target, search, running, self.plan.clone())?
            .in_bulk()
            .check(path, again, &news::show_progress)
    }
}
