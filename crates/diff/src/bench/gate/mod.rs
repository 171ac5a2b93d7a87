//! The speed gate. Timings on a shared machine vary by more than the slowdowns worth catching, so
//! it builds two revisions alike and has callgrind count their instructions on the same inputs.

mod answers;
mod checkout;
mod compare;
mod manifests;
mod side;
pub(super) mod step;

use std::path::Path;
use std::process::{Command, Stdio};

use super::Bench;
use super::error::{GateError, cannot};
use checkout::Checkout;
use side::{Package, Side};
use step::Exchange;

pub(super) fn run(bench: &Bench, revision: &str) -> Result<(), GateError> {
    output_of(side::valgrind().arg("--version")).map_err(|_| GateError::NoValgrind)?;
    let folder = Path::new(bench.crate_folder);
    let package = Package::read(folder, folder)?;
    let checkout = Checkout::new(folder, &package.workspace, revision)?;
    // The old side is first, so that what cargo leaves in the target folder is the new one's.
    let old = Side::old(&package, bench.target, &checkout, revision)?;
    let new = Side::new(&package, bench.target, &checkout)?;

    let offer = old.take(step::OFFER, &Exchange::default())?;
    let mut shared = new.take(step::ACCEPT, &offer)?;
    let mut doubts = compare::renamed(&offer.solvers, &shared.solvers);
    for (offered, accepted) in offer.classes.iter().zip(&shared.classes) {
        if offered.slowest_of.is_none() && 2 * accepted.inputs.len() < offered.inputs.len() {
            doubts.push(format!(
                "the generator of {} no longer makes the inputs that it made at {revision}; commit \
                 that edit alone, and compare with that commit",
                offered.diff
            ));
        }
    }
    // First, since the climb would stop at a solver that crashes.
    let mut notes = check_answers(&new, &shared, &mut doubts)?;
    // A new worst case is not among the old inputs. An older release of banrye has no climb.
    if offer.classes.iter().any(|class| class.slowest_of.is_some()) {
        let slowest = new.take(step::CLIMB, &Exchange::default())?;
        notes.extend(check_answers(&new, &slowest, &mut doubts)?);
        for mut class in old.take(step::ACCEPT, &slowest)?.classes {
            class.sizes += " now";
            shared.classes.push(class);
        }
    }
    shared.classes.retain(|class| !class.inputs.is_empty());

    let slower = compare::compare(&old.count(&shared)?, &new.count(&shared)?, revision);
    compare::note_unmatched(&offer.solvers, &shared.solvers, revision);
    for lines in [&mut notes, &mut doubts] {
        lines.sort();
        lines.dedup();
    }
    notes.iter().for_each(|note| println!("{note}"));
    if !slower.is_empty() {
        return Err(GateError::Slower(slower));
    }
    if !doubts.is_empty() {
        return Err(GateError::Incomparable(doubts));
    }
    println!("No solver is slower than at {revision}.");
    Ok(())
}

/// Tells what could not be checked.
fn check_answers(
    side: &Side,
    inputs: &Exchange,
    doubts: &mut Vec<String>,
) -> Result<Vec<String>, GateError> {
    let answers = side.take(step::CHECK, inputs)?.answers;
    if !answers.wrong.is_empty() {
        return Err(GateError::Wrong(answers.wrong));
    }
    doubts.extend(answers.doubts);
    Ok(answers.notes)
}

fn output_of(command: &mut Command) -> Result<String, GateError> {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(cannot(format!("run {program}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim_end().into());
    }
    let first = command.get_args().next().unwrap_or_default();
    Err(GateError::Failed {
        command: format!("{program} {}", first.display()),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    })
}
