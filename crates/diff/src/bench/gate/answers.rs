//! Checks the answers on the inputs that are measured, since a wrong solver is often a fast one.

use serde::{Deserialize, Serialize};

use crate::bench::measured::Measured;
use crate::bench::workload::Class;
use crate::search::Conclusion;
use crate::search::report::{FailureKind, Origin};

/// Each is a message for the user.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Answers {
    pub wrong: Vec<String>,
    pub doubts: Vec<String>,
    /// What was not checked, through no fault of the code.
    pub notes: Vec<String>,
}

impl Answers {
    /// Inputs are made within today's ranges and filters, outside which a solver owes no answer.
    pub fn check(&mut self, diff: &Measured, classes: &[Class]) {
        let name = diff.name();
        if diff.0.settings.oracle.is_none() {
            return (self.notes).push(format!(
                "{name} has no oracle, so its answers were not checked."
            ));
        }
        let own = classes.iter().filter(|class| class.diff == name);
        let (usual, slowest): (Vec<_>, Vec<_>) = own.partition(|it| it.slowest_of.is_none());
        for (classes, is_slowest) in [(usual, false), (slowest, true)] {
            let recipes = classes.into_iter().flat_map(Class::recipes);
            let recipes = Vec::from_iter(recipes.filter(|it| diff.admits(it)));
            if recipes.is_empty() {
                continue;
            }
            let mut report = match diff.0.compare_on(recipes) {
                Conclusion::Passed(_) => continue,
                Conclusion::Error(error) => return self.doubts.push(format!("{name}: {error}")),
                Conclusion::Failed(report) => report,
            };
            report.origin = Origin::Gate;
            let symptom = &report.found.symptom;
            return if symptom.role.is_solver() {
                self.wrong.push(report.to_string());
            } else if is_slowest && symptom.kind == FailureKind::Hang {
                self.notes.push(format!(
                    "{name}: {} on a slowest input, so those answers were not checked.",
                    report.headline()
                ));
            } else {
                self.doubts.push(report.to_string());
            };
        }
    }
}
