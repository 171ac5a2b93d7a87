//! Runs a package's accepted submissions against each other, on new inputs.

use super::args::Verify;
use super::news;
use super::output::{counted, printable};
use super::report::{Again, Entry, Reporter};
use banrye_check::checking::{Author, Checking, Running};
use banrye_check::doubt::Doubt;
use banrye_check::formats::description::Description;
use banrye_check::formats::ledger::{Bearing, Unread};
use banrye_check::task::{LocatedProblem, OpenOptions};
use banrye_engine::Error;
use banrye_engine::search::plan::{CaseKind, Plan};

/// Searches for an input on which one accepted submission fails, by the answers of the quickest.
/// Gives a doubt if the search itself broke.
pub(super) fn compare_accepted(
    mut parts: Description,
    sound: &[String],
    opening: &OpenOptions,
    arguments: &Verify,
    plan: &Plan,
    reporter: &mut Reporter,
) -> Result<Option<Doubt>, Error> {
    let [first, others @ ..] = sound else {
        return Ok(None);
    };
    if others.is_empty() || plan.only == Some(CaseKind::Stored) {
        return Ok(None);
    }
    parts.choose_references(&sound[..1]);
    let submissions = parts.submissions.clone();
    let task = &*LocatedProblem::Files(parts.into()).open(opening)?;
    let supply = task.inputs().supply();
    if !supply.draws && supply.families.is_empty() {
        return Ok(None);
    }
    let checking = Checking {
        task,
        plan: Plan {
            time: plan.time.map(|time| time / others.len() as u32),
            only: (plan.only).or(supply.families.is_empty().then_some(CaseKind::Drawn)),
            ..plan.clone()
        },
        running: Running::default(),
        author: Author::Accepted,
        monitor: &opening.monitor,
        listener: &news::show_progress,
    };
    let sources = submissions.iter().map(|it| &it.source);
    for source in sources.filter(|it| others.contains(&it.name)) {
        let checked = match checking.check_source(source) {
            // The stored tests have had their say; it is only that no more can be made.
            Err(Error::Problem(error)) => {
                return Ok(Some(Doubt::UncheckedParts(vec![Unread {
                    part: "Whether the accepted submissions agree on new inputs".into(),
                    why: error.to_string(),
                    bearing: Bearing::Package,
                }])));
            }
            checked => checked?,
        };
        let again = Again::check(task.about().problem.as_ref(), &source.path)
            .supplying(&arguments.supplying);
        let mut entry = Entry::new(checked, task, again);
        if entry.has_passed() {
            let cases = counted(entry.outcome().cases, "new case");
            let line = format!("{} agrees with {first} on {cases}.", source.name);
            reporter.say(&format!("  {}", printable(&line)))?;
            continue;
        }
        // The problem's notes stand under the table already.
        entry.notes = Vec::from_iter(entry.finding().map(|_| {
            format!("The expected answer comes from {first}. Both are accepted, so add this input as a test, or make the validator refuse it.")
        }));
        reporter.add(entry)?;
    }
    Ok(None)
}
