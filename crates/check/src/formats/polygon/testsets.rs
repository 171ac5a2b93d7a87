//! A Polygon package's testsets: those for solutions, and those for its validators and its checker.

use std::path::PathBuf;
use std::time::Duration;

use roxmltree::Node;

use super::{Reader, all};
use crate::formats::description::Description;
use crate::formats::groups::{Group, Member, Total};
use crate::formats::ledger::Bearing;
use crate::formats::package::{Demand, Recipe, Test, ValidatorArguments};
use crate::formats::problem_program::SourceFile;
use crate::formats::submission::Timing;
use banrye_engine::Error;
use banrye_run::limits::{MB, ProblemLimits};

const MAIN_TESTSET: &str = "tests";
/// Polygon warns of a solution that is within a factor of two of the limit.
const TIMING: Timing = Timing {
    is_stated: true,
    demands_margin: false,
    above_accepted: 2.0,
    below_slow: 2.0,
    resolution: 0.25,
};

/// Where a test stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub testset: &'a str,
    pub group: Option<&'a str>,
}

impl<'a> Place<'a> {
    fn of(test: Node<'a, 'a>, testset: Option<&'a str>) -> Self {
        Self {
            testset: testset.filter(|it| !it.is_empty()).unwrap_or(MAIN_TESTSET),
            group: test.attribute("group").filter(|it| !it.is_empty()),
        }
    }

    fn arguments(self) -> Vec<String> {
        let group = self.group.into_iter().flat_map(|it| ["--group", it]);
        ["--testset", self.testset]
            .into_iter()
            .chain(group)
            .map(str::to_owned)
            .collect()
    }

    fn for_each(self, validators: &[SourceFile]) -> ValidatorArguments {
        validators
            .iter()
            .map(|it| (it.name.clone(), self.arguments()))
            .collect()
    }
}

fn field<'a>(testset: Node<'a, 'a>, tag: &str) -> &'a str {
    (all(testset, tag).pop().and_then(|it| it.text()))
        .unwrap_or_default()
        .trim()
}

/// Fills a pattern such as `tests/%02d`.
fn numbered<'a>(testset: Node<'a, 'a>, tag: &str, number: usize) -> Option<String> {
    let (before, rest) = field(testset, tag).split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
    Some(format!("{before}{number:0width$}{after}"))
}

fn points_of(node: Node<'_, '_>) -> Option<f64> {
    node.attribute("points")?.parse().ok()
}

impl Reader {
    /// The file of this number, if it exists.
    fn numbered_file<'a>(
        &mut self,
        testset: Node<'a, 'a>,
        tag: &str,
        number: usize,
    ) -> Result<Option<PathBuf>, Error> {
        let path = numbered(testset, tag, number).map(|name| self.named(&name));
        Ok(path.transpose()?.filter(|it| it.is_file()))
    }

    fn test<'a>(&mut self, testset: Node<'a, 'a>, number: usize) -> Result<Test, Error> {
        let name = numbered(testset, "input-path-pattern", number);
        let name = name.ok_or_else(|| self.lacks("<input-path-pattern>"))?;
        let answer = self.numbered_file(testset, "answer-path-pattern", number)?;
        Ok(Test::new(name.clone(), self.named(&name)?, answer))
    }

    fn limits<'a>(&self, testset: Node<'a, 'a>) -> Result<[u64; 2], Error> {
        let limit = |tag| {
            let number = field(testset, tag)
                .parse()
                .ok()
                .filter(|it| (1..1 << 40).contains(it));
            number.ok_or_else(|| self.lacks(&format!("a positive <{tag}>")))
        };
        Ok([limit("time-limit")?, limit("memory-limit")?])
    }

    fn recipe(
        &self,
        test: Node<'_, '_>,
        name: &str,
        generators: &[SourceFile],
    ) -> Result<Recipe, Error> {
        let mut words = test.attribute("cmd").unwrap_or_default().split_whitespace();
        let program = words.next().map(|it| it.trim_end_matches(".exe").as_ref());
        let generator = generators
            .iter()
            .find(|it| program.is_some() && it.path.file_stem() == program);
        let generator =
            generator.ok_or_else(|| self.lacks(&format!("a file or a generator for {name}")))?;
        Ok(Recipe {
            generator: SourceFile {
                arguments: words.map(str::to_owned).collect(),
                ..generator.clone()
            },
            seed: 0,
            tries: 1,
            writes_files: test.has_attribute("from-file"),
            file: test.attribute("from-file").map(str::to_owned),
        })
    }

    /// The tests that a validator or the checker has for itself.
    fn add_self_tests<'a>(
        &mut self,
        program: Node<'a, 'a>,
        validators: &[SourceFile],
    ) -> Result<(), Error> {
        let Some(testset) = all(program, "testset").pop() else {
            return Ok(());
        };
        for (node, number) in all(testset, "tests/test").into_iter().zip(1..) {
            let mut test = self.test(testset, number)?;
            test.validators = Place::of(node, node.attribute("testset")).for_each(validators);
            let output = self.numbered_file(testset, "output-path-pattern", number)?;
            let verdict = node.attribute("verdict").unwrap_or_default();
            let demand = match &*verdict.to_lowercase().replace('_', "-") {
                "valid" => Some(Demand::ValidInput),
                "invalid" => Some(Demand::InvalidInput),
                "ok" => output.map(Demand::RightOutput),
                "wrong-answer" | "presentation-error" => output.map(Demand::WrongOutput),
                _ => None,
            };
            match demand.filter(|_| test.input.is_file()) {
                Some(demand) => self.package.self_tests.push((test, demand)),
                None => {
                    let why = format!("it lacks a file, or banrye cannot test for `{verdict}`");
                    self.ledger.leave(Bearing::Package, test.name, why);
                }
            }
        }
        Ok(())
    }
}

/// Puts each test, given with its place among all and its element, in its group.
fn grouped<'a>(testset: Node<'a, 'a>, tests: &[(usize, Node<'a, 'a>)]) -> Group {
    let own = testset.attribute("name").unwrap_or_default();
    let full_name = |name: &str| {
        if own == MAIN_TESTSET {
            name.into()
        } else {
            format!("{own}/{name}")
        }
    };
    let member = |&(at, test): &(usize, Node<'_, '_>)| Member::Test {
        at,
        points: [points_of(test).unwrap_or(0.0), 0.0],
    };
    let (mut whole, mut seen) = (Group::new(own.into()), Vec::new());
    for test in tests {
        let Some(name) = test.1.attribute("group").filter(|it| !it.is_empty()) else {
            whole.members.push(member(test));
            continue;
        };
        if seen.contains(&name) {
            continue;
        }
        seen.push(name);
        let within = tests
            .iter()
            .filter(|it| it.1.attribute("group") == Some(name));
        let mut group = Group {
            members: within.clone().map(member).collect(),
            ..Group::new(full_name(name))
        };
        for rules in all(testset, "groups/group")
            .into_iter()
            .filter(|it| it.attribute("name") == Some(name))
        {
            if rules.attribute("points-policy") == Some("complete-group") {
                let of_tests = within.clone().filter_map(|it| points_of(it.1)).sum();
                group.total = Total::AllOrNothing(points_of(rules).unwrap_or(of_tests));
            }
            let needed = all(rules, "dependencies/dependency").into_iter();
            group
                .requires
                .extend(needed.filter_map(|it| it.attribute("group")).map(full_name));
        }
        whole.members.push(Member::Group(group));
    }
    whole
}

/// Fills in the limits, the tests and the validators. Returns the place of each test.
pub(super) fn read<'a>(
    problem: Node<'a, 'a>,
    judging: Node<'a, 'a>,
    reader: &mut Reader,
    parts: &mut Description,
) -> Result<Vec<Place<'a>>, Error> {
    let mut testsets = all(judging, "testset");
    testsets.sort_by_key(|it| it.attribute("name") != Some(MAIN_TESTSET));
    let main = *testsets
        .first()
        .ok_or_else(|| reader.lacks("a <testset>"))?;
    let limits @ [milliseconds, bytes] = reader.limits(main)?;
    parts.timing = Some(TIMING);
    parts.limits = ProblemLimits {
        has_allowances: false,
        ..ProblemLimits::new(Duration::from_millis(milliseconds), bytes.div_ceil(MB))
    };
    let generators = reader.sources(problem, "files/executables/executable")?;
    let mut validators = reader.sources(problem, "assets/validators/validator")?;
    for (node, validator) in all(problem, "assets/validators/validator")
        .into_iter()
        .zip(&validators)
    {
        reader.add_self_tests(node, std::slice::from_ref(validator))?;
    }
    for checker in all(problem, "assets/checker") {
        reader.add_self_tests(checker, &[])?;
    }

    let mut places = Vec::new();
    for testset in testsets {
        let (name, nodes) = (testset.attribute("name"), all(testset, "tests/test"));
        let count = field(testset, "test-count").parse().unwrap_or(nodes.len());
        let part = format!("The testset `{}`", name.unwrap_or_default());
        if count > nodes.len() {
            let why = format!(
                "it counts {count} tests, and lists only the {} that are run",
                nodes.len()
            );
            reader
                .ledger
                .leave(Bearing::Solutions, format!("{part} in full"), why);
        }
        if !nodes.is_empty() && reader.limits(testset)? != limits {
            reader
                .ledger
                .leave(Bearing::Solutions, part, "it has limits of its own");
            continue;
        }
        let mut tests = Vec::new();
        for (node, number) in nodes.into_iter().zip(1..) {
            let (mut test, place) = (reader.test(testset, number)?, Place::of(node, name));
            if !test.input.is_file() {
                test.recipe = Some(reader.recipe(node, &test.name, &generators)?);
                test.input = reader.package.made_path(&test.name, "in");
            }
            test.validators = place.for_each(&validators);
            reader.package.is_scored |= points_of(node).is_some();
            tests.push((places.len(), node));
            reader.package.tests.push(test);
            places.push(place);
        }
        reader.package.is_scored |= all(testset, "groups/group")
            .into_iter()
            .any(|it| points_of(it).is_some());
        reader
            .package
            .groups
            .members
            .push(Member::Group(grouped(testset, &tests)));
    }
    // Pretests repeat some of the tests, and their points.
    reader.package.groups.total = Total::Most;

    // By custom the last group has no further limits.
    let testset = main.attribute("name").unwrap_or(MAIN_TESTSET);
    let last = places.iter().rfind(|it| it.testset == testset);
    let widest = last.copied().unwrap_or(Place {
        testset,
        group: None,
    });
    validators
        .iter_mut()
        .for_each(|it| it.arguments = widest.arguments());
    if let Some(group) = widest.group.filter(|_| !validators.is_empty()) {
        parts.notes.push(format!(
            "New inputs keep to the limits of the group {group}."
        ));
    }
    parts.set_validators(validators);
    Ok(places)
}
