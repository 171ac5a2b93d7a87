//! Checks one solution against an open problem, and decides what the search has earned.

mod cpython_or_pypy;
mod early_notice;
mod sanitizers;
mod search;
mod shortfall;

use std::path::Path;
use std::sync::Arc;

use super::args::{RunOptions, SearchOptions};
use super::report::{Again, Entry};
use banrye_check::task::{LocatedProblem, OpenOptions, Task};
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::input::Supply;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;
use banrye_run::limits::ProblemLimits;
use banrye_run::{BuildError, BuildOptions, Program, build};

#[derive(Clone)]
pub(super) struct Checking<'a> {
    task: Arc<dyn Task>,
    search: &'a SearchOptions,
    running: RunOptions,
    plan: Plan,
    monitor: Arc<Monitor>,
    /// Whether to show a finding before the slower checks on it are done.
    pub shows_early: bool,
}

impl<'a> Checking<'a> {
    pub fn open(
        target: LocatedProblem,
        search: &'a SearchOptions,
        running: &RunOptions,
        plan: Plan,
        monitor: Arc<Monitor>,
    ) -> Result<Self, Error> {
        let task = target.open(&OpenOptions {
            jobs: plan.jobs,
            corpus: search.corpus(),
            comparison: running.compare.map(|it| it.comparison()),
            tolerance: running.tolerance,
            fresh: running.fresh,
            ..OpenOptions::new(&monitor)
        })?;
        let Supply {
            stored,
            bulky,
            families,
            draws,
            ..
        } = task.inputs().supply();
        if stored + bulky == 0 && families.is_empty() && !draws && !running.names_a_case() {
            let (problem, has_reference) = (
                task.about().problem.clone(),
                task.about().reference.is_some(),
            );
            return Err(UsageError::NoInputs {
                problem,
                has_reference,
            }
            .into());
        }
        let longest = plan
            .time
            .or(plan.cases.is_none().then_some(Plan::DEFAULT_LONGEST));
        Ok(Self {
            task: task.into(),
            search,
            running: running.clone(),
            plan: Plan { longest, ..plan },
            monitor,
            shows_early: false,
        })
    }

    /// Prints nothing but news of remembered inputs, and an early sight of a finding.
    pub fn check(&self, path: &Path, again: Again) -> Result<Entry, Error> {
        self.check_under_best_runtime(path, &again)
    }

    fn build(&self, path: &Path, sanitize: bool) -> Result<Program, BuildError> {
        let running = &self.running;
        let options = BuildOptions {
            language: running.language,
            compiler: running.compiler.clone(),
            flags: running
                .flags
                .iter()
                .flat_map(|flags| flags.words.clone())
                .collect(),
            sanitize,
            testlib_folder: self.task.about().testlib_folder.clone(),
            warm: !running.fresh,
            ..BuildOptions::default()
        };
        build(path, &options)
    }

    fn limits(&self) -> ProblemLimits {
        ProblemLimits {
            time_override: self.running.time_limit,
            memory_override_mb: self.running.memory_limit,
            ..self.task.about().rules
        }
    }
}
