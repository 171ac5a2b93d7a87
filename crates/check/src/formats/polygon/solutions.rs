//! A Polygon package's solutions, whose tags say what is expected of them.

use std::collections::HashSet;

use roxmltree::Node;

use super::testsets::Place;
use super::{Reader, all};
use crate::formats::ledger::Bearing;
use crate::formats::submission::Grade::{self, Ac, Rte, Tle, Wa};
use crate::formats::submission::{Expectation, Scope, Submission};
use banrye_engine::Error;

const NOT_RUN: &str = "do-not-run";

fn expectation_of(tag: &str) -> Option<Expectation> {
    let (permitted, required): (&[Grade], &[Grade]) = match tag {
        "main" | "accepted" => (&[Ac], Grade::ANY),
        "wrong-answer" | "presentation-error" => (&[Ac, Wa], &[Wa]),
        "time-limit-exceeded" => (&[Ac, Tle], &[Tle]),
        "memory-limit-exceeded" => (&[Ac, Rte], &[Rte]),
        "time-limit-exceeded-or-accepted" => (&[Ac, Tle], Grade::ANY),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Ac, Tle, Rte], &[Tle, Rte]),
        "rejected" | "failed" => (Grade::ANY, Grade::FAILURES),
        _ => return None,
    };
    Some(Expectation::new(permitted, required))
}

/// A tag for a group or a testset takes the place of the solution's own on those tests.
fn add_extra_tags<'a>(
    solution: Node<'a, 'a>,
    places: &[Place<'_>],
    submission: &mut Submission,
    reader: &mut Reader,
) {
    let names = || reader.package.tests.iter().map(|it| it.name.clone());
    let mut others: HashSet<String> = names().collect();
    let own = submission.expectations[0].clone();
    for extra in all(solution, "extra-tags/extra-tag") {
        let [testset, group, tag] = ["testset", "group", "tag"].map(|key| extra.attribute(key));
        let is_meant = |place: &Place<'_>| {
            testset.is_none_or(|it| it == place.testset)
                && (group.is_none() || group == place.group)
        };
        let meant = names().zip(places).filter(|it| is_meant(it.1));
        let meant: HashSet<String> = meant.map(|it| it.0).collect();
        let label = match group {
            Some(group) => format!("the group {group}"),
            None => format!("the testset {}", testset.unwrap_or_default()),
        };
        let (tag, expectation) = (tag.unwrap_or_default(), tag.and_then(expectation_of));
        if expectation.as_ref().is_none_or(|it| it.permitted != [Ac]) {
            others.retain(|name| !meant.contains(name));
        }
        match expectation.filter(|_| !meant.is_empty()) {
            Some(expectation) => submission
                .expectations
                .push(expectation.on(Scope::Tests(label, meant))),
            None if tag == NOT_RUN => {}
            None => {
                let part = format!("The tag `{tag}` of {} on {label}", submission.source.name);
                reader.ledger.leave(
                    Bearing::Package,
                    part,
                    "banrye knows no such tag, or no such tests",
                );
            }
        }
    }
    if others.len() < places.len() {
        let on_others = Expectation::new(&own.permitted, Grade::ANY);
        submission.expectations[0] = Expectation::new(Grade::ANY, &own.required);
        submission
            .expectations
            .push(on_others.on(Scope::Tests("the others".into(), others)));
        submission.sets_time_limit = false;
    }
}

/// The main solution comes first.
pub(super) fn read<'a>(
    problem: Node<'a, 'a>,
    places: &[Place<'_>],
    reader: &mut Reader,
) -> Result<Vec<Submission>, Error> {
    let mut solutions = all(problem, "assets/solutions/solution");
    solutions.sort_by_key(|it| it.attribute("tag") != Some("main"));
    let mut submissions = Vec::new();
    for solution in solutions {
        let (source, tag) = (
            reader.source(solution)?,
            solution.attribute("tag").unwrap_or_default(),
        );
        let Some(Expectation {
            permitted,
            required,
            ..
        }) = expectation_of(tag)
        else {
            let bearing = if tag == NOT_RUN {
                Bearing::Nothing
            } else {
                Bearing::Package
            };
            reader
                .ledger
                .leave(bearing, source.name, format!("its tag is `{tag}`"));
            continue;
        };
        let mut submission = Submission::new(source, &permitted, &required);
        add_extra_tags(solution, places, &mut submission, reader);
        submissions.push(submission);
    }
    Ok(submissions)
}
