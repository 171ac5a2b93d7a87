//! What the benchmark program of each revision does for the gate. The steps hand on one file.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::answers::Answers;
use crate::bench::error::{GateError, cannot};
use crate::bench::measured::Measured;
use crate::bench::workload::{self, Class};
use crate::recipe::Recipe;

/// Two revisions may have two releases of banrye, so this names the version of the steps.
pub(in super::super) const FLAG: &str = "--banrye-step-1";
/// Chooses the inputs.
pub(super) const OFFER: &str = "offer";
/// Chooses only the slowest ones.
pub(super) const CLIMB: &str = "climb";
/// Drops the inputs that this revision cannot make.
pub(super) const ACCEPT: &str = "accept";
/// Compares the answers. Only the new side is asked, so the old one need not know this step.
pub(super) const CHECK: &str = "check";
/// Calls [`COUNTED_FUNCTION`] once for each entry that it adds to `counted`.
pub(super) const COUNT: &str = "count";
pub(super) const COUNTED_FUNCTION: &str = "banrye_counted_by_callgrind";

/// A randomly keyed hash map varies from call to call, which evens out over this many.
const FEWEST_CALLS: usize = 16;

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Exchange {
    /// The last step that was taken.
    pub step: String,
    pub classes: Vec<Class>,
    /// Each as the name of its `Diff` and its own.
    pub solvers: Vec<(String, String)>,
    pub counted: Vec<Label>,
    #[serde(default)]
    pub answers: Answers,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(super) struct Label {
    pub diff: String,
    pub solver: String,
    pub sizes: String,
}

impl Exchange {
    pub fn read(file: &Path) -> Result<Self, GateError> {
        let action = format!("read {}", file.display());
        serde_json::from_slice(&fs::read(file).map_err(cannot(&action))?).map_err(cannot(&action))
    }

    pub fn write(&self, file: &Path) -> Result<(), GateError> {
        let action = format!("write {}", file.display());
        fs::write(file, serde_json::to_vec(self).map_err(cannot(&action))?).map_err(cannot(&action))
    }
}

pub(in super::super) fn take(diffs: &[Measured], step: &str, file: &Path) -> Result<(), GateError> {
    let mut exchange = Exchange::read(file)?;
    (exchange.step, exchange.solvers, exchange.counted) = (step.into(), Vec::new(), Vec::new());
    for diff in diffs {
        let solvers = diff.solvers().into_iter();
        exchange
            .solvers
            .extend(solvers.map(|solver| (diff.name().into(), solver.into())));
        let own = exchange
            .classes
            .iter_mut()
            .filter(|class| class.diff == diff.name());
        match step {
            OFFER => exchange.classes.extend(workload::choose(diff)?),
            CLIMB => exchange.classes.extend(workload::slowest(diff)?),
            ACCEPT => own.for_each(|class| {
                let digest_here = |case: &str| diff.digest(&Recipe::parse(case)?);
                class
                    .inputs
                    .retain(|(case, digest)| digest_here(case) == Some(*digest));
            }),
            CHECK => exchange.answers.check(diff, &exchange.classes),
            COUNT => exchange
                .counted
                .extend(own.flat_map(|class| count(diff, class))),
            _ => return Err(GateError::Usage),
        }
    }
    exchange.write(file)
}

fn count(diff: &Measured, class: &Class) -> Vec<Label> {
    let mut labels = Vec::new();
    diff.with_passes(&class.recipes(), &mut |solver, pass| {
        let Some(solver) = solver.filter(|_| class.is_for(solver)) else {
            return;
        };
        // The first pass pays for feature detection, lazy tables and heap growth.
        pass();
        let passes = match class.slowest_of {
            Some(_) => FEWEST_CALLS / 8,
            None => FEWEST_CALLS.div_ceil(class.inputs.len()),
        };
        banrye_counted_by_callgrind(&|| (0..passes).for_each(|_| pass()));
        labels.push(Label {
            diff: class.diff.clone(),
            solver: solver.into(),
            sizes: class.sizes.clone(),
        });
    });
    labels
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
#[inline(never)]
fn banrye_counted_by_callgrind(work: &dyn Fn()) {
    black_box(work)();
    // Keeps the call from becoming a jump, after which callgrind would see no return.
    black_box(());
}
