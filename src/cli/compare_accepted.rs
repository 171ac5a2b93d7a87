//! Runs a package's accepted submissions against each other, on new inputs.

use super::args::Verify;
use super::output::{NOTICE, counted, paint, printable};
use super::progress;
use super::report::{Again, Entry, Reporter};
use banrye_check::formats::description::Description;
use banrye_check::submissions::grid::build_solution;
use banrye_check::task::{LocatedProblem, OpenOptions};
use banrye_engine::Error;
use banrye_engine::search::plan::{CaseKind, Plan};
use banrye_run::warm_search::{self, Setting};

/// Searches for an input on which one accepted submission fails, by the answers of the quickest.
pub(super) fn compare_accepted(
    mut parts: Description,
    sound: &[String],
    opening: &OpenOptions,
    arguments: &Verify,
    plan: &Plan,
    reporter: &mut Reporter,
) -> Result<(), Error> {
    let [first, others @ ..] = sound else {
        return Ok(());
    };
    parts.choose_references(&sound[..1]);
    let (submissions, monitor) = (parts.submissions.clone(), &opening.monitor);
    let task = &*LocatedProblem::Files(parts.into()).open(opening)?;
    let supply = task.inputs().supply();
    if others.is_empty()
        || plan.only == Some(CaseKind::Stored)
        || (!supply.draws && supply.families.is_empty())
    {
        return Ok(());
    }
    let time = arguments.search.time.map(|time| time / others.len() as u32);
    let plan = &Plan {
        time: time.or(plan.cases.is_none().then_some(Plan::DEFAULT_TIME)),
        only: plan
            .only
            .or(supply.families.is_empty().then_some(CaseKind::Drawn)),
        ..plan.clone()
    };
    for source in submissions
        .iter()
        .map(|it| &it.source)
        .filter(|it| others.contains(&it.name))
    {
        progress::begin(&source.name, plan, monitor);
        let Ok(solution) = &build_solution(task, source, None, true, monitor) else {
            continue;
        };
        let setting = Setting {
            inputs: task.inputs(),
            judge: task.judge(),
            solution,
            shortcuts: task.shortcuts(),
            observer: &|_| Ok(()),
        };
        let outcome = match warm_search::check(setting, plan, monitor) {
            // The stored tests have had their say; it is only that no more can be made.
            Err(Error::Problem(error)) => {
                let note = format!(
                    "The accepted submissions could not be compared on new inputs: {error}"
                );
                return reporter.say(&format!("  {}", paint(NOTICE, printable(&note))));
            }
            checked => checked?.outcome,
        };
        let again = Again::check(task.about().problem.as_ref(), &source.path)
            .supplying(&arguments.supplying);
        let mut entry = Entry::new(task.about(), source.name.clone(), plan);
        if outcome.found.is_some() || outcome.interrupted {
            entry.notes = vec![format!(
                "The answer is that of {first}. Both are accepted, so the tests lack such an input, or the validator should refuse it."
            )];
            entry.inconclusive = (outcome.found.as_ref().filter(|_| !outcome.interrupted))
                .and_then(|found| task.doubt_of_rules(&found.input, &found.failure));
            entry.record(task, &outcome, again)?;
            reporter.add(entry)?;
        } else {
            let line = format!(
                "{} agrees with {first} on {}.",
                source.name,
                counted(outcome.cases, "new case")
            );
            reporter.say(&format!("  {}", printable(&line)))?;
        }
    }
    Ok(())
}
