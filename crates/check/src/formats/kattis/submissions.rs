//! A package's submissions: their folders, their tags and `submissions.yaml` say what is expected
//! of them.

use std::ops::RangeInclusive;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use serde_yaml_ng::Value;

use super::Reader;
use super::programs::{names_in, program, source};
use crate::formats::ledger::{Bearing, Keys, is_inert};
use crate::formats::pairs::files_below;
use crate::formats::submission::Grade::{self, Ac, Rte, Tle, Wa};
use crate::formats::submission::{Expectation, Scope, Submission};
use crate::formats::yaml::{text, words};
use banrye_engine::Error;
use banrye_run::language::Language;

const FOLDERS: &str = "accepted wrong_answer time_limit_exceeded run_time_error \
    rejected brute_force partially_accepted";
/// DOMjudge's mark in a source, before the verdicts that it may get.
const TAG: &str = "@EXPECTED_RESULTS@:";

/// What `submissions.yaml` demands on all the tests, or on some.
struct Demands {
    permitted: Option<Vec<Grade>>,
    required: Option<Vec<Grade>>,
    score: Option<RangeInclusive<f64>>,
    use_for_time_limit: Value,
}

struct Rule {
    submissions: GlobMatcher,
    language: Option<String>,
    entrypoint: Option<String>,
    overall: Demands,
    for_groups: Vec<(GlobMatcher, Demands)>,
}

/// Whether a glob matches a path, or a folder that holds it.
fn matches(glob: &GlobMatcher, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.chain([path]).any(|path| glob.is_match(path))
}

fn glob(pattern: &str, keys: &Keys) -> Result<GlobMatcher, Error> {
    let pattern = pattern.replace(' ', "");
    let mut builder = GlobBuilder::new(pattern.trim_end_matches('/'));
    let glob = builder
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    Ok(glob.map_err(|error| keys.invalid(error))?.compile_matcher())
}

impl Demands {
    fn take(keys: &mut Keys, pattern: &str, reader: &mut Reader) -> Result<Self, Error> {
        let mut grades = |key| {
            let grades = serde_yaml_ng::from_value::<Option<Vec<Grade>>>(keys.take(key));
            let mut grades = grades.map_err(|error| keys.invalid(format!("`{key}`: {error}")))?;
            grades.iter_mut().for_each(|it| it.sort());
            Ok::<_, Error>(grades)
        };
        let (permitted, required) = (grades("permitted")?, grades("required")?);
        let bounds = words(&keys.take("score"))
            .into_iter()
            .map(|it| it.parse().ok());
        let score = match bounds.collect::<Option<Vec<f64>>>().as_deref() {
            Some([]) => None,
            Some(&[least, most] | &[least @ most]) => Some(least..=most),
            _ => return Err(keys.invalid("`score` must be a number, or a list of two")),
        };
        if !keys.take("message").is_null() {
            let part = format!("The `message` that is expected of {pattern}");
            (reader.ledger).leave(Bearing::Package, part, "banrye does not compare messages");
        }
        Ok(Self {
            use_for_time_limit: keys.take("use_for_time_limit"),
            permitted,
            required,
            score,
        })
    }

    fn over(&self, defaults: Expectation) -> Expectation {
        Expectation {
            permitted: self.permitted.clone().unwrap_or(defaults.permitted),
            required: self.required.clone().unwrap_or(defaults.required),
            ..defaults
        }
    }
}

fn anything() -> Expectation {
    Expectation::new(Grade::ANY, Grade::ANY)
}

fn rules(reader: &mut Reader) -> Result<Vec<Rule>, Error> {
    let mut file = reader.ledger.open("submissions/submissions.yaml")?;
    let mut rules = Vec::new();
    for (pattern, value) in file.take_sections() {
        let mut keys = Keys::new(&file.file, value)?;
        keys.ignore("authors model_solution");
        let overall = Demands::take(&mut keys, &pattern, reader)?;
        let mut for_groups = Vec::new();
        for (group, value) in keys.take_sections() {
            let mut keys = Keys::new(&file.file, value)?;
            for_groups.push((
                glob(&group, &keys)?,
                Demands::take(&mut keys, &pattern, reader)?,
            ));
            reader.ledger.settle(keys, Bearing::Package)?;
        }
        rules.push(Rule {
            submissions: glob(&pattern, &keys)?,
            language: text(&keys.take("language")),
            entrypoint: text(&keys.take("entrypoint")),
            overall,
            for_groups,
        });
        reader.ledger.settle(keys, Bearing::Package)?;
    }
    reader.ledger.settle(file, Bearing::Package)?;
    Ok(rules)
}

/// In the legacy format a folder names the verdict of the whole run, which its judge ends at the
/// first failure. In 2025-09 it speaks of every test.
fn by_folder(folder: &str, reader: &Reader) -> Option<Vec<Expectation>> {
    let failing = |grades: &[Grade]| {
        let expectation = Expectation::new(&[&[Ac], grades].concat(), grades);
        vec![if reader.is_legacy {
            expectation.on(Scope::Verdict)
        } else {
            expectation
        }]
    };
    Some(match folder {
        "accepted" => vec![Expectation::new(&[Ac], Grade::ANY)],
        "wrong_answer" => failing(&[Wa]),
        "time_limit_exceeded" => failing(&[Tle]),
        "run_time_error" => failing(&[Rte]),
        "rejected" => failing(Grade::FAILURES),
        "brute_force" => failing(&[Tle, Rte]),
        "partially_accepted" => {
            let passes = match reader.is_legacy {
                true => Expectation::new(&[Ac], Grade::ANY).on(Scope::Verdict),
                false => Expectation::new(Grade::ANY, &[Ac]).on(tests_named(
                    "secret",
                    |it| it.starts_with("secret/"),
                    reader,
                )),
            };
            vec![Expectation::new(Grade::ANY, Grade::FAILURES), passes]
        }
        _ => return None,
    })
}

fn tests_named(label: &str, is_meant: impl Fn(&str) -> bool, reader: &Reader) -> Scope {
    let names = reader.package.tests.iter().map(|it| it.name.clone());
    Scope::Tests(label.into(), names.filter(|it| is_meant(it)).collect())
}

/// The verdicts that a source's tag allows, or the word in it that is none.
fn tag_of(path: &Path) -> Result<Option<Result<Vec<Grade>, String>>, Error> {
    let after_tag = |file: &std::path::PathBuf| {
        let text = source(file).to_uppercase();
        Some(text.split_once(TAG)?.1.lines().next()?.to_owned())
    };
    let grade = |word: &str| {
        let word = word.split_whitespace().next().unwrap_or_default();
        match &*word.trim_end_matches(['*', '/']).replace('-', "_") {
            "CORRECT" | "ACCEPTED" => Ok(Ac),
            "WRONG_ANSWER" | "NO_OUTPUT" | "OUTPUT_LIMIT" => Ok(Wa),
            "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => Ok(Tle),
            "RUN_ERROR" | "RUN_TIME_ERROR" | "MEMORY_LIMIT" => Ok(Rte),
            _ => Err(word.to_owned()),
        }
    };
    let line = files_below(path)?
        .iter()
        .filter(|it| !is_inert(it))
        .find_map(after_tag);
    Ok(line.map(|line| line.split(',').map(grade).collect()))
}

/// By its code in the format's table of languages.
fn language(code: &str) -> Result<Language, String> {
    Language::named(code.trim_end_matches("numpy")).map_err(|_| format!("banrye cannot run {code}"))
}

/// What a submission's place and tag expect of it. `None` if no tool would run it.
fn expected_of(name: &str, reader: &mut Reader) -> Result<Option<Vec<Expectation>>, Error> {
    let folder = name.split_once('/').map(|it| it.0);
    let by_folder = folder.and_then(|it| by_folder(it, reader));
    let tag = tag_of(&reader.ledger.home.join("submissions").join(name))?;
    // DOMjudge and BAPCtools let these folders overrule a tag.
    let is_overruled = FOLDERS.split(' ').take(4).any(|it| Some(it) == folder);
    let part = format!("The tag {} in {name}", TAG.trim_end_matches(':'));
    Ok(match (tag, by_folder) {
        (Some(Ok(grades)), Some(own)) if is_overruled => {
            if !grades
                .iter()
                .any(|it| own[0].required.contains(it) && own[0].permitted.contains(it))
            {
                reader
                    .ledger
                    .leave(Bearing::Nothing, part, "its folder decides");
            }
            Some(own)
        }
        (Some(Ok(mut grades)), _) => {
            grades.sort();
            let mut permitted = [&[Ac], &grades[..]].concat();
            permitted.dedup();
            Some(vec![
                Expectation::new(&permitted, &grades).on(Scope::Verdict),
            ])
        }
        (Some(Err(word)), _) if !is_overruled => {
            let why = format!("banrye does not know the verdict `{word}`");
            reader.ledger.leave(Bearing::Package, part, why);
            None
        }
        (_, own) => own.or((folder.is_some() && !reader.is_legacy).then(|| vec![anything()])),
    })
}

fn submission(
    name: &str,
    rules: &[&Rule],
    reader: &mut Reader,
) -> Result<Option<Submission>, Error> {
    let Some(mut expectations) = expected_of(name, reader)? else {
        return Ok(None);
    };
    let entry = rules.iter().find_map(|it| it.entrypoint.as_deref());
    let Some(mut source) = program(&mut reader.ledger, &format!("submissions/{name}"), entry)?
    else {
        return Ok(None);
    };
    source.name = name.into();
    let code = rules.iter().find_map(|it| it.language.as_deref());
    if let Some(code) = code {
        source.language = language(code).map(Some);
    }
    // Kattis runs Python with PyPy.
    if let Ok(Some(language)) = &mut source.language
        && !name.ends_with(".cpy")
    {
        let faster = language.faster_dialect();
        *language = faster
            .filter(|it| it.environment_error().is_none())
            .unwrap_or(*language);
    }
    let (folder, mut scores) = (name.split('/').next().unwrap_or_default(), Vec::new());
    for Rule {
        submissions,
        overall,
        for_groups,
        ..
    } in rules
    {
        if submissions.glob().glob() == folder {
            expectations[0] = overall.over(expectations[0].clone());
        } else {
            expectations.push(overall.over(anything()));
        }
        scores.extend(overall.score.clone().map(|range| (String::new(), range)));
        for (glob, demands) in for_groups {
            let scope = tests_named(glob.glob().glob(), |it| matches(glob, it), reader);
            if matches!(&scope, Scope::Tests(_, names) if names.is_empty()) {
                let part = format!("What is expected of {name} on {}", glob.glob());
                reader
                    .ledger
                    .leave(Bearing::Package, part, "no test has such a name");
            }
            expectations.push(demands.over(anything()).on(scope));
            let groups = reader
                .package
                .groups
                .all()
                .into_iter()
                .filter(|it| glob.is_match(&it.name));
            scores.extend(groups.filter_map(|it| Some((it.name.clone(), demands.score.clone()?))));
        }
    }
    let is_in_time =
        |it: &Expectation| matches!(it.scope, Scope::EveryTest) && !it.permitted.contains(&Tle);
    let is_used = |how: Value| rules.iter().any(|it| it.overall.use_for_time_limit == how);
    let sets_time_limit = match reader.is_legacy {
        true => folder == "accepted",
        false => {
            is_used("lower".into())
                || (expectations.iter().any(is_in_time) && !is_used(false.into()))
        }
    };
    if is_used("upper".into()) {
        expectations.push(Expectation::new(Grade::ANY, &[Tle]));
    }
    Ok(Some(Submission {
        source,
        expectations,
        scores,
        sets_time_limit,
    }))
}

pub(super) fn read(reader: &mut Reader, most_code_bytes: u64) -> Result<Vec<Submission>, Error> {
    let (rules, home) = (rules(reader)?, &reader.ledger.home.join("submissions"));
    let mut names = Vec::new();
    for name in names_in(home, ".")? {
        let name = name.trim_start_matches("./");
        match home.join(name).is_dir() {
            true => names.extend(names_in(home, name)?),
            false => names.push(name.to_owned()),
        }
    }
    let mut submissions = Vec::new();
    for name in &names {
        let own = Vec::from_iter(rules.iter().filter(|it| matches(&it.submissions, name)));
        let Some(submission) = submission(name, &own, reader)? else {
            continue;
        };
        let files = files_below(&home.join(name))?;
        let bytes: u64 = files
            .iter()
            .flat_map(|it| it.metadata())
            .map(|it| it.len())
            .sum();
        if bytes > most_code_bytes {
            let flaw =
                format!("{name} has {bytes} bytes, and the limit `code` is {most_code_bytes}");
            reader.package.flaws.push(flaw);
        }
        submissions.push(submission);
    }
    for rule in &rules {
        let pattern = rule.submissions.glob().glob();
        if !is_default_folder(pattern) && !names.iter().any(|name| matches(&rule.submissions, name))
        {
            let part = format!("`{pattern}` in submissions/submissions.yaml");
            reader
                .ledger
                .leave(Bearing::Package, part, "no submission has such a name");
        }
    }
    Ok(submissions)
}

fn is_default_folder(name: &str) -> bool {
    FOLDERS.split_whitespace().any(|it| it == name)
}
