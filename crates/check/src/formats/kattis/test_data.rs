//! A package's tests in their groups, and the arguments that its validators get for them.

use std::cmp::Reverse;
use std::path::Path;

use serde_yaml_ng::Value;

use super::data_folder::{self, CaseFiles, DataFolder};
use super::scoring::{Aggregation, Grader, KEYS_OF_SCORES};
use super::{Reader, generators};
use crate::formats::error::FormatError;
use crate::formats::groups::{Group, Member};
use crate::formats::ledger::{Bearing, Keys};
use crate::formats::package::{Demand, Test, ValidatorArguments};
use crate::formats::problem_program::SourceFile;
use crate::formats::yaml::words;
use banrye_engine::Error;

const DESCRIPTIVE_KEYS: &str = "hint description full_feedback input_visualizer_args \
    output_visualizer_args static_validator_args static_validation_score";

/// What a test inherits from the groups around it.
#[derive(Clone, Default)]
struct Arguments {
    input: Value,
    answer: Value,
    output: Value,
    submission: Value,
}

impl Arguments {
    fn update(&mut self, keys: &mut Keys) {
        for (inherited, names) in [
            (
                &mut self.input,
                "input_validator_args input_validator_flags",
            ),
            (&mut self.answer, "answer_validator_args"),
            (
                &mut self.output,
                "output_validator_args output_validator_flags",
            ),
            (&mut self.submission, "args"),
        ] {
            for own in names.split(' ').map(|name| keys.take(name)) {
                if !own.is_null() {
                    *inherited = own;
                }
            }
        }
        keys.ignore(DESCRIPTIVE_KEYS);
    }
}

fn is_called(validator: &SourceFile, name: &Value) -> bool {
    let (path, name) = (
        Path::new(&validator.name),
        name.as_str().map(std::ffi::OsStr::new),
    );
    name == path.file_name() || name == path.file_stem()
}

/// Arguments are for every program, or in a map for those that it names.
fn arguments_for(value: &Value, is_meant: impl Fn(&Value) -> bool) -> Vec<String> {
    let Value::Mapping(map) = value else {
        return words(value);
    };
    let own = match map.get("flags") {
        Some(flags) => map.get("name").is_none_or(is_meant).then_some(flags),
        None => map
            .iter()
            .find(|(name, _)| *name != "name" && is_meant(name))
            .map(|it| it.1),
    };
    own.map(words).unwrap_or_default()
}

/// In bytes, among the tests of this folder.
fn largest_test(tests: &[Test], folder: &str) -> u64 {
    let own = (tests.iter()).filter(|it| Path::new(&it.name).starts_with(folder));
    let sizes = own.filter_map(|it| Some(it.input.metadata().ok()?.len()));
    sizes.max().unwrap_or(0)
}

/// Orders groups from the widest on. Each argument of a validator narrows a subtask, and its
/// numbers are mostly upper limits.
fn narrowness(arguments: &[String], has_large_test: bool) -> impl Ord + use<> {
    let pieces = arguments.iter().flat_map(|it| it.split('='));
    let limits = Vec::from_iter(pieces.filter_map(|it| Some(it.parse::<f64>().ok()? as i128)));
    (
        !arguments.is_empty(),
        !has_large_test,
        arguments.len(),
        Reverse(limits),
    )
}

pub(super) struct TestData {
    /// The group to which new inputs belong, such as `secret/group3`.
    pub widest: String,
    pub widest_arguments: ValidatorArguments,
    /// Whether the validators of some test get other arguments than those.
    pub has_other_limits: bool,
    /// That, or whether the widest group has settings of its own.
    pub has_subtasks: bool,
    pub checker_arguments: Vec<String>,
    /// The commands of `generators.yaml` that take a seed.
    pub generators: Vec<SourceFile>,
}

struct Walk<'a> {
    reader: &'a mut Reader,
    /// Those of the package's tests, and of the tests of its validators.
    of_tests: Vec<Arguments>,
    of_self_tests: Vec<Arguments>,
    /// Each secret folder that has tests or could take them, and whether it has settings.
    places: Vec<(String, Arguments, bool, bool)>,
}

impl Walk<'_> {
    fn group(
        &mut self,
        name: String,
        folder: DataFolder,
        (mut arguments, mut grader): (Arguments, Grader),
    ) -> Result<Group, Error> {
        let (mut own, has_settings) = (Aggregation::default(), !folder.settings.is_empty());
        for mut keys in folder.settings {
            let Reader {
                package, ledger, ..
            } = &mut *self.reader;
            if let Some(key) = KEYS_OF_SCORES
                .iter()
                .find(|it| keys.has(it) && !package.is_scored)
            {
                let file = ledger.name_of(&keys.file);
                package.flaws.push(format!(
                    "{file} has `{key}`, but the problem's `type` is not `scoring`"
                ));
            }
            arguments.update(&mut keys);
            grader.update(&mut keys, &mut own)?;
            self.reader.ledger.settle(keys, Bearing::Solutions)?;
        }
        let below = |part: &str| format!("{name}/{part}").trim_start_matches('/').to_owned();
        if name.starts_with("secret") && (folder.folders.is_empty() || !folder.cases.is_empty()) {
            let has_tests = !folder.cases.is_empty();
            self.places
                .push((name.clone(), arguments.clone(), has_settings, has_tests));
        }
        // A judge takes tests and groups together, in the order of their files' names.
        let cases =
            (folder.cases.into_iter()).map(|(name, it)| (format!("{name}.ans"), name, Ok(it)));
        let folders = (folder.folders.into_iter()).map(|(name, it)| (name.clone(), name, Err(it)));
        let mut entries = Vec::from_iter(cases.chain(folders));
        entries.sort_by(|one, other| one.0.cmp(&other.0));

        let mut group = Group::new(name.clone());
        for (_, part, entry) in entries {
            let (name, first) = (below(&part), self.reader.package.tests.len());
            let folder = match entry {
                Ok(files) => {
                    let at = self.case(name, files, arguments.clone())?;
                    group.members.extend(at.map(|at| Member::Test {
                        at,
                        points: [0.0; 2],
                    }));
                    continue;
                }
                Err(folder) => folder,
            };
            let is_group = !name.contains('/')
                || !folder.settings.is_empty()
                || grader.makes_every_folder_a_group();
            let mut inner = self.group(name, folder, (arguments.clone(), grader.clone()))?;
            inner.is_ignored = inner.name == "sample" && grader.ignores_sample();
            let tests = &mut self.reader.package.tests[first..];
            tests
                .iter_mut()
                .for_each(|test| test.is_ignored |= inner.is_ignored);
            if inner.members.is_empty() {
                let flaw = format!("data/{} has no test", inner.name);
                let is_flaw = inner.name.starts_with("secret/")
                    && self
                        .reader
                        .ledger
                        .home
                        .join("data")
                        .join(&inner.name)
                        .exists();
                self.reader.package.flaws.extend(is_flaw.then_some(flaw));
            } else if is_group {
                group.members.push(Member::Group(inner));
            } else {
                group.members.append(&mut inner.members);
            }
        }
        grader.apply(own, &mut group);
        Ok(group)
    }

    /// Returns its place among the tests, if submissions are run on it.
    fn case(
        &mut self,
        name: String,
        files: CaseFiles,
        mut arguments: Arguments,
    ) -> Result<Option<usize>, Error> {
        if let Some(mut keys) = files.settings {
            arguments.update(&mut keys);
            self.reader.ledger.settle(keys, Bearing::Solutions)?;
        }
        if !words(&arguments.submission).is_empty() || files.has_files {
            let what = format!("`args` or `.files` for the submission on {name}");
            return Err(self.reader.unsupported(&what));
        }
        let package = &mut self.reader.package;
        let Some(input) = files.input else {
            let flaw = |_| format!("data/{name}.ans has no `.in` beside it");
            package.flaws.extend(files.answer.map(flaw));
            return Ok(None);
        };
        let kind = name
            .split('/')
            .next()
            .unwrap_or_default()
            .trim_end_matches('s');
        let mut test = Test {
            recipe: files.recipe,
            solution: files.solution,
            ..Test::new(name.clone(), input, files.answer.clone())
        };
        let is_run = ["sample", "secret"].contains(&kind);
        let demand = match (kind, files.output.clone()) {
            ("sample" | "secret", _) if self.reader.is_interactive => None,
            ("sample", None) if files.is_shown_otherwise => None,
            // Teams take a sample's answer for an output.
            ("sample", output) => output.or(files.answer.clone()).map(Demand::RightOutput),
            ("secret", _) => None,
            ("bad", _) if files.answer.is_none() => Some(Demand::InvalidInput),
            ("invalid_input", _) => Some(Demand::InvalidInput),
            ("bad" | "invalid_answer", _) => Some(Demand::InvalidAnswer),
            ("invalid_output", Some(output)) => Some(Demand::WrongOutput(output)),
            (_, Some(output)) => Some(Demand::RightOutput(output)),
            (_, None) => {
                package
                    .flaws
                    .push(format!("data/{name} has no `.out` file"));
                None
            }
        };
        if is_run && test.answer.is_none() && !files.is_listed {
            let flaw = format!("{name} has no `.ans` file; `banrye solve` prints the answer");
            package.flaws.push(flaw);
            test.answer = files.output;
        }
        if let Some(demand) = demand {
            package.self_tests.push((test.clone(), demand));
            self.of_self_tests.push(arguments.clone());
        }
        if !is_run {
            return Ok(None);
        }
        package.tests.push(test);
        self.of_tests.push(arguments);
        Ok(Some(package.tests.len() - 1))
    }
}

/// Fills in the package's tests, groups and tests of validators. The output validator gets `flags`
/// on every test.
pub(super) fn read(
    reader: &mut Reader,
    validators: &[SourceFile],
    answer_validators: &[SourceFile],
    flags: &[String],
) -> Result<TestData, Error> {
    let mut data = data_folder::read(&mut reader.ledger)?;
    let generators = generators::add_to(&mut data, reader)?;
    let inherited = (Arguments::default(), Grader::new(reader.is_legacy));
    let mut walk = Walk {
        reader,
        of_tests: Vec::new(),
        of_self_tests: Vec::new(),
        places: Vec::new(),
    };
    let groups = walk.group(String::new(), data, inherited)?;
    let Walk {
        reader,
        of_tests,
        of_self_tests,
        mut places,
    } = walk;
    reader.package.groups = groups;
    if !reader
        .package
        .tests
        .iter()
        .any(|it| it.name.starts_with("secret/"))
    {
        reader.package.flaws.push("data/secret has no test".into());
    }

    // A group may choose its validator by `name`. One that no group chooses runs on them all.
    let choices = Vec::from_iter(of_tests.iter().filter_map(|it| it.input.get("name")));
    let of_inputs = |value: &Value| -> ValidatorArguments {
        let is_run = |it: &&SourceFile| {
            value.get("name").is_none_or(|name| is_called(it, name))
                || !choices.iter().any(|name| is_called(it, name))
        };
        let own = |it: &SourceFile| {
            (
                it.name.clone(),
                arguments_for(value, |name| is_called(it, name)),
            )
        };
        validators.iter().filter(is_run).map(own).collect()
    };
    let of_all = |arguments: &Arguments| {
        let mut all = of_inputs(&arguments.input);
        all.extend(answer_validators.iter().map(|it| {
            (
                it.name.clone(),
                arguments_for(&arguments.answer, |name| is_called(it, name)),
            )
        }));
        all
    };
    for name in choices
        .iter()
        .filter(|name| !validators.iter().any(|it| is_called(it, name)))
    {
        let part = format!("The input validator `{}`", words(name).join(" "));
        reader.ledger.leave(
            Bearing::Package,
            part,
            "a group names it, but there is none",
        );
    }

    if places.iter().any(|it| it.3) {
        places.retain(|it| it.3);
    }
    let largest = largest_test(&reader.package.tests, "secret");
    // By custom the last subtask has no further limits.
    let widest = places
        .into_iter()
        .rev()
        .min_by_key(|(name, arguments, ..)| {
            let has_large = 2 * largest_test(&reader.package.tests, name) >= largest;
            narrowness(&words(&arguments.input), has_large)
        });
    let usual = of_tests.first().cloned().unwrap_or_default();
    let (widest, arguments, has_settings, _) =
        widest.unwrap_or(("secret".into(), usual, false, false));
    let of_checker = |it: &Arguments| [flags, &arguments_for(&it.output, |_| true)].concat();
    let checker_arguments = of_checker(&arguments);
    let Reader {
        package,
        ledger,
        is_interactive,
        ..
    } = reader;
    let self_tests = package
        .self_tests
        .iter_mut()
        .map(|it| &mut it.0)
        .zip(&of_self_tests);
    for (test, own) in package.tests.iter_mut().zip(&of_tests).chain(self_tests) {
        test.validators = of_all(own);
        test.checker_arguments = Some(of_checker(own)).filter(|it| *it != checker_arguments);
        if test.checker_arguments.is_some() && *is_interactive && test.name.starts_with('s') {
            let what = format!(
                "other arguments for the interactor on {} than on {widest}",
                test.name
            );
            return Err(FormatError::unsupported(&ledger.home, &what));
        }
    }
    if *is_interactive {
        let is_of_output = |it: &mut (Test, Demand)| !matches!(it.1, Demand::InvalidInput);
        for (test, _) in package.self_tests.extract_if(.., is_of_output) {
            ledger.leave(
                Bearing::Package,
                format!("data/{}", test.name),
                "an interactor reads no file of output",
            );
        }
    }
    let is_other = |it: &Arguments| {
        let is_map = it.input.is_mapping() || arguments.input.is_mapping();
        words(&it.input) != words(&arguments.input) || (is_map && it.input != arguments.input)
    };
    let has_other_limits = of_tests.iter().any(is_other);
    Ok(TestData {
        widest,
        widest_arguments: of_inputs(&arguments.input),
        has_other_limits,
        has_subtasks: has_other_limits || has_settings,
        checker_arguments,
        generators,
    })
}
