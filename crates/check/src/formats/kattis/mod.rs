//! A Kattis (ICPC) problem package, in the legacy format or that of 2025-09.

mod programs;
mod submissions;
mod test_data;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_yaml_ng::Value;

use super::description::{Description, Format, Policy};
use super::error::FormatError;
use super::pairs::sorted_entries;
use super::submission::Timing;
use super::yaml;
use banrye_engine::Error;
use banrye_engine::judge::compare::{Comparison, KattisFlags};
use banrye_run::encoding::{decode, read_file};
use banrye_run::limits::{MB, ProblemLimits};
use programs::{program, programs_in};
use test_data::{arguments_for, words};

const POLICY: Policy = Policy {
    validators_say_42: true,
    requires_answers: true,
    ..Policy::PACKAGE
};

const KEYS: &str = "problem_format_version type name uuid version author credits source \
    source_url license rights_owner embargo_until limits validation validator_flags grading \
    scoring keywords languages allow_file_writing constants";
const LIMIT_KEYS: &str = "time_multiplier time_multipliers time_safety_margin time_limit \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes ac_to_time_limit time_limit_to_tle";
const DEFAULT_MEMORY_MB: f64 = 2048.0;
/// Stands for a time limit that has yet to be measured.
const UNMEASURED: f64 = 20.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    name: Value,
    limits: Option<BTreeMap<String, Value>>,
    validation: Value,
    validator_flags: Value,
    constants: Option<BTreeMap<String, Value>>,
}

fn settings(folder: &Path) -> Result<Settings, Error> {
    yaml::read(&folder.join("problem.yaml"), KEYS)
}

impl Settings {
    fn is_legacy(&self) -> bool {
        (self.problem_format_version.as_ref()).is_none_or(|it| it.starts_with("legacy"))
    }
}

/// A folder that is no package yet counts as one.
pub(super) fn is_legacy(folder: &Path) -> Result<bool, Error> {
    Ok(settings(folder)?.is_legacy())
}

/// Where new tests belong: beside other tests, and not in a subtask whose limits they would pass.
pub(super) fn group_for_new_tests(folder: &Path) -> Result<PathBuf, Error> {
    let data = test_data::read(folder)?;
    let (group, _) = data.widest;
    let has_settings = ["testdata.yaml", "test_group.yaml"].map(|it| group.join(it).exists());
    Ok(
        match has_settings.contains(&true) || !data.subtasks.is_empty() {
            true => group,
            false => folder.join("data").join("secret"),
        },
    )
}

pub(super) fn read(folder: &Path, name: String) -> Result<Description, Error> {
    let settings = settings(folder)?;
    let mut parts = Description::new(Format::Kattis, POLICY, name, folder);
    let home = &parts.home.clone();
    let unsupported = |what: &str| FormatError::unsupported(folder, what);
    let is_legacy = settings.is_legacy();
    let version = settings
        .problem_format_version
        .as_deref()
        .unwrap_or_default();
    if !is_legacy && !["2025-09", "2023-07"].contains(&version.trim_end_matches("-draft")) {
        return Err(unsupported(&format!("problem_format_version {version}")));
    }
    let kinds = [words(&settings.kind), words(&settings.validation)].concat();
    let is = |kind| kinds.iter().any(|it| it == kind);
    let known = ["pass-fail", "scoring", "default", "custom", "interactive"];
    if let Some(kind) = kinds.iter().find(|it| !known.contains(&it.as_str())) {
        return Err(unsupported(&format!("the type `{kind}`")));
    }
    if settings.constants.as_ref().is_some_and(|it| !it.is_empty()) {
        return Err(unsupported("`constants`"));
    }
    for name in ["include", "graders", "static_validator"] {
        if sorted_entries(&home.join(name)).is_ok_and(|it| !it.is_empty()) {
            return Err(unsupported(&format!("a folder `{name}`")));
        }
    }

    let name = settings
        .name
        .as_mapping()
        .and_then(|names| names.get("en").or(names.values().next()));
    parts.title = name.unwrap_or(&settings.name).as_str().map(str::to_owned);
    read_limits(&settings, folder, &mut parts)?;
    let data = test_data::read(home)?;
    let (group, arguments) = data.widest;
    parts.fixed = data.pairs;
    if let Some(first) = data.lone_answers.iter().min() {
        let first = first.strip_prefix(home).unwrap_or(first).display();
        let count = data.lone_answers.len();
        (parts.notes).push(format!(
            "Answers with no `.in` beside them are no tests: {first}, and {count} in all."
        ));
    }

    let mut validators = programs_in(home, "input_validators")?;
    validators.extend(programs_in(home, "input_format_validators")?);
    for validator in &mut validators {
        validator.arguments = arguments_for(&arguments.input, &validator.name);
    }
    for (test, own) in &data.subtasks {
        let of_each = (validators.iter()).map(|it| (it.name.clone(), arguments_for(own, &it.name)));
        (parts.subtask_arguments).insert(test.clone(), of_each.collect());
    }
    if !data.subtasks.is_empty() {
        let group = group.strip_prefix(home).unwrap_or(&group).display();
        (parts.notes).push(format!("New inputs keep to the limits of {group}."));
    }
    parts.set_validators(validators);

    let mut checkers =
        Vec::from_iter(program(home, "output_validator", None)?.filter(|_| !is_legacy));
    if checkers.is_empty() && (!is_legacy || is("custom")) {
        checkers = programs_in(home, "output_validators")?;
        checkers.extend(programs_in(home, "output_validator")?);
    }
    let flags = |name| {
        [
            words(&settings.validator_flags),
            arguments_for(&arguments.output, name),
        ]
        .concat()
    };
    let invalid = |why: String| FormatError::invalid(&folder.join("problem.yaml"), why);
    match &checkers[..] {
        [] if is("custom") || is("interactive") => {
            return Err(invalid(
                "there is no output validator for a custom or interactive problem".into(),
            ));
        }
        [] => {
            let flags = KattisFlags::parse(&flags("")).map_err(invalid)?;
            parts.comparison = Some(Comparison::Kattis(flags));
        }
        [_] if is("scoring") && !is_legacy => {
            return Err(unsupported("an output validator that gives scores"));
        }
        [interactor] if is("interactive") => {
            interactor.language()?;
            parts.interactor.insert(interactor.clone()).arguments = flags(&interactor.name);
        }
        [checker] => {
            checker.language()?;
            let files = ["{input}", "{answer}", "{feedback}"].map(str::to_owned);
            let checker = parts.checker.insert(checker.clone());
            checker.arguments = [files.into(), flags(&checkers[0].name)].concat();
        }
        _ => return Err(unsupported("several output validators")),
    }
    let submissions = submissions::read(home, is_legacy, &mut parts.notes)?;
    parts.set_submissions(submissions);
    Ok(parts)
}

fn read_limits(settings: &Settings, folder: &Path, parts: &mut Description) -> Result<(), Error> {
    let file = &folder.join("problem.yaml");
    let mut limits = settings.limits.clone().unwrap_or_default();
    if let Some(Value::Mapping(multipliers)) = limits.remove("time_multipliers") {
        let named = multipliers
            .into_iter()
            .map(|(key, value)| (words(&key).concat(), value));
        limits.extend(named);
    }
    yaml::check_keys(file, limits.keys().map(String::as_str), LIMIT_KEYS)?;
    // DOMjudge and BAPCtools keep a legacy package's limit there.
    let beside = folder.join(".timelimit");
    if beside.exists() && !limits.contains_key("time_limit") {
        limits.insert("time_limit".into(), decode(&read_file(&beside, MB)?).into());
    }
    let number = |key: &str, default: f64| match limits.get(key).filter(|it| !it.is_null()) {
        None => Ok(default),
        Some(value) => (words(value).concat().parse().ok())
            .filter(|number| (0.001..=1e6).contains(number))
            .ok_or_else(|| {
                FormatError::invalid(
                    file,
                    format!("`{key}` must be a number from 0.001 to 1000000"),
                )
            }),
    };
    let (above_accepted, below_slow) = match settings.is_legacy() {
        true => (
            number("time_multiplier", 5.0)?,
            number("time_safety_margin", 2.0)?,
        ),
        false => (
            number("ac_to_time_limit", 2.0)?,
            number("time_limit_to_tle", 1.5)?,
        ),
    };
    parts.timing = Some(Timing {
        is_stated: limits.get("time_limit").is_some_and(|it| !it.is_null()),
        above_accepted,
        below_slow: below_slow.max(1.0),
        resolution: number("time_resolution", 1.0)?,
    });
    let time = Duration::from_secs_f64(number("time_limit", UNMEASURED)?);
    parts.limits = ProblemLimits {
        has_allowances: false,
        ..ProblemLimits::new(time, number("memory", DEFAULT_MEMORY_MB)?.ceil() as u64)
    };
    Ok(())
}
