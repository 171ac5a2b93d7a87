//! A Kattis (ICPC) problem package, in the legacy format or that of 2025-09, with what DOMjudge and
//! BAPCtools add to them.

mod add_rule;
mod data_folder;
mod generators;
mod limits;
mod programs;
mod rule_names;
mod scoring;
mod submissions;
mod test_data;

use std::path::Path;

use serde_yaml_ng::Value;

use super::description::{Description, Format, Policy};
use super::error::FormatError;
use super::ledger::{Bearing, Keys, Ledger, has_extension};
use super::links;
use super::package::{Package, checker_call};
use super::pairs::sorted_entries;
use super::problem_program::SourceFile;
use super::yaml::{self, words};
pub(super) use add_rule::add_rule;
use banrye_engine::Error;
use banrye_engine::judge::compare::{Comparison, KattisFlags};
use banrye_run::Protocol;
pub(super) use generators::GENERATORS_FILE;
use programs::{program, programs_in};
use test_data::TestData;

const POLICY: Policy = Policy {
    validators_say_42: true,
    ..Policy::PACKAGE
};

/// What no verdict depends on.
const DESCRIPTIVE_KEYS: &str = "uuid version author credits source source_url license \
    rights_owner embargo_until keywords languages allow_file_writing ans_is_output";
const DESCRIPTIVE_FOLDERS: &str = "statement problem_statement problem_slide solution attachments \
    input_visualizer output_visualizer";
const FOLDERS_OF_PROGRAMS: &str = "submissions input_validators input_format_validators \
    answer_validators output_format_validators output_validator output_validators";

/// A package that is being read.
struct Reader {
    ledger: Ledger,
    package: Package,
    is_legacy: bool,
    is_interactive: bool,
}

impl Reader {
    fn unsupported(&self, what: &str) -> Error {
        FormatError::unsupported(&self.ledger.home, what)
    }
}

/// Also returns the keys of `problem.yaml` that are left, and the words for the problem's kind.
fn open(folder: &Path) -> Result<(Reader, Keys, Vec<String>), Error> {
    let home = &folder.canonicalize().unwrap_or_else(|_| folder.into());
    let mut ledger = Ledger::new(home);
    let mut entries = sorted_entries(home)?;
    for name in DESCRIPTIVE_FOLDERS.split_whitespace() {
        entries.retain(|it| !it.ends_with(name));
        ledger.claim(name);
    }
    entries.push(home.join(".timelimit"));
    links::require_all_inside(home, entries)?;

    let mut keys = ledger.open("problem.yaml")?;
    let version = yaml::text(&keys.take("problem_format_version"));
    let is_legacy = version.as_ref().is_none_or(|it| it.starts_with("legacy"));
    let mut package = Package::new(home)?;
    // The tools of the drafts' time still took these.
    for key in ["validation", "validator_flags"]
        .into_iter()
        .filter(|it| keys.has(it))
    {
        let flaw = format!("`{key}` in problem.yaml is a key of the legacy format only");
        package
            .flaws
            .extend((version.as_deref() == Some("2025-09")).then_some(flaw));
    }
    let mut kinds = words(&keys.take("type"));
    kinds.extend(match keys.take("validation") {
        // As an early draft had it.
        Value::Mapping(kinds) => (kinds.iter().filter(|it| *it.1 != Value::Bool(false)))
            .flat_map(|it| words(it.0))
            .collect(),
        kinds => words(&kinds),
    });
    package.is_scored = kinds.iter().any(|it| it == "scoring");
    if package.is_scored && kinds.iter().any(|it| it == "pass-fail") {
        return Err(keys.invalid("its `type` cannot be both `pass-fail` and `scoring`"));
    }
    let reader = Reader {
        package,
        is_interactive: kinds.iter().any(|it| it == "interactive"),
        ledger,
        is_legacy,
    };
    if let Some(version) = version.filter(|_| !is_legacy)
        && !["2025-09", "2023-07"].contains(&version.trim_end_matches("-draft"))
    {
        return Err(reader.unsupported(&format!("problem_format_version {version}")));
    }
    Ok((reader, keys, kinds))
}

/// Whether the package is of the legacy format, and the group in which new tests belong: beside
/// other tests, and not in a subtask whose limits they would pass. It need not exist yet.
pub(super) fn place_for_new_tests(folder: &Path) -> Result<(bool, String), Error> {
    if !folder.exists() {
        return Ok((true, "secret".into()));
    }
    let (mut reader, ..) = open(folder)?;
    let data = test_data::read(&mut reader, &[], &[], &[])?;
    let group = if data.has_subtasks {
        data.widest
    } else {
        "secret".into()
    };
    Ok((reader.is_legacy, group))
}

pub(super) fn read(folder: &Path, name: String) -> Result<Description, Error> {
    let mut parts = Description::new(Format::Kattis, POLICY, name, folder);
    let (mut reader, mut keys, kinds) = open(folder)?;
    refuse_what_is_unsupported(&reader, &mut keys, &kinds)?;
    let name = keys.take("name");
    let in_english = (name.as_mapping()).and_then(|it| it.get("en").or(it.values().next()));
    parts.title = yaml::text(in_english.unwrap_or(&name));
    let most_code_bytes = limits::read(&mut reader, keys.take_keys("limits")?, &mut parts)?;
    for key in ["grading", "scoring"] {
        let mut grading = keys.take_keys(key)?;
        grading.ignore("objective show_test_data_groups");
        reader.ledger.settle(grading, Bearing::Package)?;
    }
    let flags = words(&keys.take("validator_flags"));
    keys.ignore(DESCRIPTIVE_KEYS);
    reader.ledger.settle(keys, Bearing::Solutions)?;

    let mut programs = |folders: [&str; 2]| {
        let found = folders.map(|folder| programs_in(&mut reader.ledger, folder));
        Ok::<_, Error>(found.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    };
    let validators = programs(["input_validators", "input_format_validators"])?;
    let answer_validators = programs(["answer_validators", "output_format_validators"])?;
    let data = test_data::read(&mut reader, &validators, &answer_validators, &flags)?;
    reader.package.answer_validators = answer_validators;
    set_validators(&mut reader, validators, &data, &mut parts);
    let is_custom = kinds.iter().any(|it| it == "custom");
    set_checker(&mut reader, is_custom, data.checker_arguments, &mut parts)?;
    parts.generators = data.generators;
    parts.set_submissions(submissions::read(&mut reader, most_code_bytes)?);

    let home = parts.home.clone();
    let Reader {
        ledger,
        mut package,
        ..
    } = reader;
    // The judge knows a test with arguments of its own by its answer file, so it must have one.
    let tests = (package.tests.iter_mut()).chain(package.self_tests.iter_mut().map(|it| &mut it.0));
    for test in tests.filter(|it| it.checker_arguments.is_some() && it.solution.is_none()) {
        test.solution = parts.references.first().cloned();
    }
    package.unread = ledger.close(|file| bearing_of(&home, file))?;
    parts.package = Some(package);
    Ok(parts)
}

fn refuse_what_is_unsupported(
    reader: &Reader,
    keys: &mut Keys,
    kinds: &[String],
) -> Result<(), Error> {
    let known = ["pass-fail", "scoring", "default", "custom", "interactive"];
    if let Some(kind) = kinds.iter().find(|it| !known.contains(&it.as_str())) {
        return Err(reader.unsupported(&format!("the type `{kind}`")));
    }
    if (keys.take("constants").as_mapping()).is_some_and(|it| !it.is_empty()) {
        return Err(reader.unsupported("`constants`"));
    }
    for name in ["include", "graders", "static_validator"] {
        if sorted_entries(&reader.ledger.home.join(name)).is_ok_and(|it| !it.is_empty()) {
            return Err(reader.unsupported(&format!("a folder `{name}`")));
        }
    }
    if reader.is_interactive && reader.package.is_scored && !reader.is_legacy {
        return Err(reader.unsupported("an interactor that may give scores"));
    }
    Ok(())
}

/// New inputs are held to the validators of the widest group, with its arguments.
fn set_validators(
    reader: &mut Reader,
    validators: Vec<SourceFile>,
    data: &TestData,
    parts: &mut Description,
) {
    // DOMjudge asks for none.
    if validators.is_empty() && !reader.ledger.home.join(limits::DOMJUDGE_FILE).exists() {
        let why = "there is no program in input_validators";
        reader
            .ledger
            .leave(Bearing::Package, "The validity of the tests", why);
    }
    let mut for_new_inputs = Vec::new();
    for validator in validators {
        match data.widest_arguments.get(&validator.name).cloned() {
            Some(arguments) => for_new_inputs.push(SourceFile {
                arguments,
                ..validator
            }),
            None => reader.package.group_validators.push(validator),
        }
    }
    parts.set_validators(for_new_inputs);
    if data.has_other_limits {
        (parts.notes).push(format!(
            "New inputs keep to the limits of data/{}.",
            data.widest
        ));
    }
}

fn set_checker(
    reader: &mut Reader,
    is_custom: bool,
    flags: Vec<String>,
    parts: &mut Description,
) -> Result<(), Error> {
    let ledger = &mut reader.ledger;
    let mut checkers = match reader.is_legacy {
        true => Vec::new(),
        false => Vec::from_iter(program(ledger, "output_validator", None)?),
    };
    if checkers.is_empty() {
        checkers = programs_in(ledger, "output_validators")?;
        checkers.extend(programs_in(ledger, "output_validator")?);
    }
    if reader.is_legacy && !is_custom && !reader.is_interactive {
        let unused = checkers.drain(..).map(|it| it.name);
        (reader.package.flaws).extend(unused.map(|name| {
            format!("{name} is not used, since problem.yaml does not say `validation: custom`")
        }));
    }
    let invalid = |why: &str| FormatError::invalid(&parts.home.join("problem.yaml"), why);
    let Some(mut checker) = checkers.pop() else {
        if is_custom || reader.is_interactive {
            return Err(invalid(
                "there is no output validator for a custom or interactive problem",
            ));
        }
        let of_tests = reader
            .package
            .all_tests()
            .filter_map(|it| it.checker_arguments.as_ref());
        of_tests
            .map(|it| KattisFlags::parse(it))
            .try_for_each(|it| it.map(drop).map_err(|why| invalid(&why)))?;
        let flags = KattisFlags::parse(&flags).map_err(|why| invalid(&why))?;
        parts.comparison = Some(Comparison::Kattis(flags));
        return Ok(());
    };
    if !checkers.is_empty() {
        return Err(reader.unsupported("several output validators"));
    }
    checker.language()?;
    checker.protocol = Some(Protocol::Kattis);
    if reader.is_interactive {
        checker.arguments = flags;
        parts.interactor = Some(checker);
    } else {
        checker.arguments = checker_call(&flags);
        parts.checker = Some(checker);
    }
    Ok(())
}

/// For a file that nothing has claimed. The format's tools pass over most such files, so one counts
/// only if it looks meant as a test, as settings, or as a program that is to be run.
fn bearing_of(home: &Path, file: &Path) -> Bearing {
    let parts = Vec::from_iter(file.iter().map(|it| it.to_string_lossy().to_lowercase()));
    let (top, name) = (&*parts[0], &parts[parts.len() - 1]);
    let is_test =
        (name.split('.').skip(1)).any(|it| ["in", "ans", "input", "answer"].contains(&it));
    let is_settings = has_extension(file, "yaml yml ini");
    let may_be_program = match file.extension() {
        Some(_) => !has_extension(file, "txt out in ans json csv"),
        None => programs::source(&home.join(file)).starts_with("#!"),
    };
    let counts = match parts.len() {
        1 => {
            let files = "problem.yaml problem.yml domjudge-problem.ini timelimit";
            return if is_like(top, files) && top != "problem.xml" {
                Bearing::Solutions
            } else {
                Bearing::Nothing
            };
        }
        _ if top == "data" && (is_test || is_settings) => return Bearing::Solutions,
        2 if top == "submissions" => is_settings,
        _ if top == "submissions" => may_be_program,
        _ => {
            let is_for_judging =
                ["valid", "check", "interact", "grader"].map(|it| top.contains(it));
            let is_for_programs =
                is_like(top, FOLDERS_OF_PROGRAMS) || is_for_judging.contains(&true);
            (is_for_programs && may_be_program) || (is_test && top != "generators")
        }
    };
    if counts {
        Bearing::Package
    } else {
        Bearing::Nothing
    }
}

fn is_like(name: &str, known: &str) -> bool {
    known.split_whitespace().any(|it| it == name) || yaml::near_miss(name, known).is_some()
}
