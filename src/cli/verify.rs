//! `banrye verify`.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use super::args::Verify;
use super::report::{Again, Entry, Reporter};
use super::verify_package::verify_package;
use super::{Status, new_monitor, news, progress};
use crate::problems::as_task::BUILT_IN;
use banrye_check::checking::{Author, Checked, Checking, Running};
use banrye_check::conclude::Conclusion;
use banrye_check::formats::problem_program::SourceFile;
use banrye_check::jury::error::FileError;
use banrye_check::record::Record;
use banrye_check::task::{LocatedProblem, OpenOptions, Task};
use banrye_engine::Error;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::{CaseKind, Plan};

struct Verifying<'a> {
    arguments: &'a Verify,
    reporter: &'a mut Reporter,
    monitor: Arc<Monitor>,
}

/// The plan for one of `parts` searches that share its time.
fn shared(plan: &Plan, parts: usize) -> Plan {
    Plan {
        time: plan.search_time().map(|time| time / parts as u32),
        ..plan.clone()
    }
}

pub(super) fn run(arguments: &Verify) -> Result<Status, Error> {
    Reporter::run(&arguments.search, |reporter| {
        let all: Vec<OsString> = BUILT_IN.iter().map(|listing| listing.id.into()).collect();
        let problems = if arguments.problems.is_empty() {
            &all
        } else {
            &arguments.problems
        };
        let (catalogue, given) = (arguments.folders.catalogue(), arguments.supplying.given());
        let targets = problems
            .iter()
            .map(|problem| catalogue.locate(problem, &given));
        let targets: Vec<LocatedProblem> = targets.collect::<Result<_, _>>()?;
        let plan = shared(&arguments.search.plan(), targets.len());
        reporter.saves_in_subfolders = targets.len() > 1;
        let mut verifying = Verifying {
            arguments,
            reporter,
            monitor: new_monitor(),
        };
        targets
            .into_iter()
            .try_for_each(|target| verifying.problem(target, &plan))
    })
}

impl Verifying<'_> {
    fn problem(&mut self, target: LocatedProblem, plan: &Plan) -> Result<(), Error> {
        let Verify {
            search,
            folders,
            supplying,
            exhaustive,
            ..
        } = self.arguments;
        if let LocatedProblem::Files(parts) = &target
            && let Some(timing) = parts.timing
        {
            return verify_package(
                *parts.clone(),
                timing,
                self.arguments,
                self.reporter,
                &self.monitor,
            );
        }
        let mut options = Again::default();
        if matches!(target, LocatedProblem::Files(_)) {
            options = options.folders(folders).supplying(supplying);
        }
        let opening = OpenOptions {
            jobs: plan.jobs,
            corpus: search.corpus(),
            strict: true,
            ..OpenOptions::new(&self.monitor)
        };
        let task = &*target.open(&opening)?;
        let about = task.about();
        let plan = &shared(plan, 1 + about.rejected.len());
        let again = Again::default()
            .word("verify")
            .path(about.problem.as_ref())
            .then(&options)
            .searching(search);
        let audit = |plan: &Plan| {
            progress::begin(&about.problem, plan, &self.monitor);
            task.audit(plan)
        };

        let mut outcomes = audit(plan)?;
        let mut agains = vec![again.clone(); outcomes.len()];
        if *exhaustive && !self.monitor.is_interrupted() {
            let sweep = Plan {
                only: Some(CaseKind::Sweep),
                cases: None,
                time: None,
                ..plan.clone()
            };
            for (at, (_, swept)) in audit(&sweep)?.into_iter().enumerate() {
                if outcomes[at].1.found.is_none() {
                    outcomes[at].1.continue_with(swept);
                    agains[at] = again.clone().word("--exhaustive");
                }
            }
        }
        let mut entries = Vec::new();
        for ((name, outcome), again) in outcomes.into_iter().zip(agains) {
            let again = again.by_search(plan, outcome.cases);
            let record = Record::new(task, plan).with_outcome(outcome)?;
            let mut entry = Entry::new(Checked::of_solver(name, record), task, again);
            if !about.can_validate && !about.output_only {
                entry
                    .notes
                    .push("There is no validator, so the inputs were not validated.".into());
            }
            entries.push(entry);
        }
        self.reporter.add_solvers(entries)?;

        if let Some((count, last)) = task.catch_known_faults()? {
            self.reporter.note(
                "known faults",
                &format!("all {count} caught, the last by generated case {last}"),
            )?;
        }
        // Catching is enough: nobody needs the smallest input for a solution known to be wrong.
        let plan = Plan {
            shrink_time: Duration::ZERO,
            ..plan.clone()
        };
        about
            .rejected
            .iter()
            .try_for_each(|rejected| self.catch(task, rejected, &plan, &again))
    }

    fn catch(
        &mut self,
        task: &dyn Task,
        rejected: &SourceFile,
        plan: &Plan,
        again: &Again,
    ) -> Result<(), Error> {
        let checking = Checking {
            task,
            plan: plan.clone(),
            running: Running::default(),
            author: Author::Rejected,
            monitor: &self.monitor,
            listener: &news::show_progress,
        };
        let checked = checking.check_source(rejected)?;
        let (file, cases, seed) = (
            rejected.name.clone(),
            checked.record.outcome.cases,
            plan.seed,
        );
        let entry = Entry::new(checked, task, again.clone().by_search(plan, cases));
        match entry.conclusion {
            Conclusion::DoesNotCompile(message) => {
                Err(FileError::DoesNotCompile { file, message }.into())
            }
            Conclusion::Unsure(_, None) => Err(FileError::NotCaught { file, cases, seed }.into()),
            Conclusion::Unsure(..) => self.reporter.add(entry),
            _ => self.reporter.add_caught(entry),
        }
    }
}
