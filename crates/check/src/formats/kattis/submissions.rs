//! A package's submissions: their folders and `submissions.yaml` say what is expected of them.

use std::collections::BTreeMap;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_yaml_ng::Value;

use super::programs::{names_in, program};
use crate::formats::error::FormatError;
use crate::formats::submission::Grade::{self, Ac, Rte, Tle, Wa};
use crate::formats::submission::{Expectation, Submission, matches};
use crate::formats::yaml;
use banrye_engine::Error;
use banrye_run::language::Language;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Rule {
    permitted: Option<Vec<Grade>>,
    required: Option<Vec<Grade>>,
    language: Option<String>,
    entrypoint: Option<String>,
    use_for_time_limit: Value,
    /// The rules for groups of tests are among these.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Rule {
    fn over(&self, defaults: Expectation) -> Expectation {
        Expectation {
            permitted: self.permitted.clone().unwrap_or(defaults.permitted),
            required: self.required.clone().unwrap_or(defaults.required),
            ..defaults
        }
    }
}

fn by_folder(folder: &str, is_legacy: bool) -> Option<Expectation> {
    let (permitted, required): (&[Grade], &[Grade]) = match (folder, is_legacy) {
        ("accepted", _) => (&[Ac], Grade::ANY),
        ("wrong_answer", _) => (&[Ac, Wa], &[Wa]),
        ("time_limit_exceeded", true) => (&[Ac, Wa, Tle], &[Tle]),
        ("time_limit_exceeded", false) => (&[Ac, Tle], &[Tle]),
        ("run_time_error", true) => (Grade::ANY, &[Rte]),
        ("run_time_error", false) => (&[Ac, Rte], &[Rte]),
        ("rejected" | "partially_accepted", _) => (Grade::ANY, Grade::FAILURES),
        ("brute_force", _) => (&[Ac, Tle, Rte], &[Tle, Rte]),
        (_, false) => (Grade::ANY, Grade::ANY),
        (_, true) => return None,
    };
    Some(Expectation::new(permitted, required))
}

/// By its code in the format's table of languages.
fn language(code: &str) -> Result<Language, String> {
    Language::named(code.trim_end_matches("numpy")).map_err(|_| format!("banrye cannot run {code}"))
}

pub(super) fn read(
    home: &Path,
    is_legacy: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<Submission>, Error> {
    let (home, file) = (
        &home.join("submissions"),
        &home.join("submissions/submissions.yaml"),
    );
    let glob = |pattern: &str| -> Result<GlobMatcher, Error> {
        let pattern = pattern.replace(' ', "");
        let mut builder = GlobBuilder::new(pattern.trim_end_matches('/'));
        let glob = builder
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        Ok(glob
            .map_err(|error| FormatError::invalid(file, error))?
            .compile_matcher())
    };
    let written: BTreeMap<String, Option<Rule>> = yaml::read(file, "")?;
    let mut rules = Vec::new();
    for (pattern, rule) in written {
        let rule = rule.unwrap_or_default();
        let keys = rule.others.keys().map(String::as_str);
        yaml::check_keys(
            file,
            keys,
            "permitted required language entrypoint use_for_time_limit",
        )?;
        let mut for_groups = Vec::new();
        for (key, value) in &rule.others {
            if ["score", "message"].contains(&key.as_str()) {
                notes.push(format!(
                    "The `{key}` that is expected of {pattern} is not checked."
                ));
            } else if value.is_mapping() && key != "authors" {
                let group =
                    Rule::deserialize(value).map_err(|error| FormatError::invalid(file, error))?;
                let tests = Some(glob(key)?);
                for_groups.push(group.over(Expectation {
                    tests,
                    ..Expectation::new(Grade::ANY, Grade::ANY)
                }));
            }
        }
        rules.push((glob(&pattern)?, rule, for_groups));
    }

    let mut submissions = Vec::new();
    for folder in names_in(home, ".")? {
        let folder = folder.trim_start_matches("./");
        let Some(defaults) = by_folder(folder, is_legacy) else {
            continue;
        };
        for name in names_in(home, folder)? {
            let own: Vec<_> = rules
                .iter()
                .filter(|(glob, ..)| matches(glob, &name))
                .collect();
            let entry = own.iter().find_map(|it| it.1.entrypoint.as_deref());
            let Some(mut source) = program(home, &name, entry)? else {
                continue;
            };
            if let Some(code) = own.iter().find_map(|it| it.1.language.as_deref()) {
                source.language = language(code).map(Some);
            }
            // Kattis runs Python with PyPy.
            if let Ok(Some(language)) = &mut source.language {
                let faster = language.faster_dialect();
                *language = faster
                    .filter(|it| it.environment_error().is_none())
                    .unwrap_or(*language);
            }
            let mut expectations = vec![defaults.clone()];
            if folder == "partially_accepted" {
                expectations.push(Expectation {
                    tests: Some(glob("secret")?),
                    ..Expectation::new(Grade::ANY, &[Ac])
                });
            }
            for (glob, rule, for_groups) in &own {
                if glob.glob().glob() == folder {
                    expectations[0] = rule.over(defaults.clone());
                } else {
                    expectations.push(rule.over(Expectation::new(Grade::ANY, Grade::ANY)));
                }
                expectations.extend_from_slice(for_groups);
            }
            let is_in_time = |it: &Expectation| it.tests.is_none() && !it.permitted.contains(&Tle);
            let is_used = |how: Value| own.iter().any(|it| it.1.use_for_time_limit == how);
            let sets_time_limit = match is_legacy {
                true => folder == "accepted",
                false => {
                    is_used("lower".into())
                        || (expectations.iter().any(is_in_time) && !is_used(false.into()))
                }
            };
            submissions.push(Submission {
                source,
                expectations,
                sets_time_limit,
            });
        }
    }
    Ok(submissions)
}
