//! A problem folder as the testcase-ac archive has them: a file's name gives its role.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::time::Duration;

use serde::Deserialize;

use super::description::{ConstraintsSource, Description, Format, Policy, testlib_around};
use super::ledger::{has_extension, is_inert};
use super::pairs::{PairFiles, file_names, sorted_entries};
use super::problem_program::SourceFile;
use super::submission::{Grade, Submission};
use super::{links, yaml};
use banrye_engine::Error;
use banrye_engine::judge::compare::Comparison;
use banrye_run::imported_files;
use banrye_run::language::Language;
use banrye_run::limits::ProblemLimits;

const CONSTRAINTS_FILE: &str = "constraints.txt";

const POLICY: Policy = Policy {
    comparison: Comparison::Spacing,
    trims_for_checker: true,
    caches_outputs: true,
    trusts_own_inputs: true,
    trusts_spacing_of_validator: false,
    requires_references: false,
    trusts_stored_answers: false,
    validators_say_42: false,
};

const METADATA_KEYS: &str =
    "title externalLink authors timeLimitMs memoryLimitMb isSpecialJudge outputOnly codes";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    title: Option<String>,
    time_limit_ms: Option<u32>,
    memory_limit_mb: Option<u32>,
    is_special_judge: Option<bool>,
    output_only: Option<bool>,
    codes: Option<BTreeMap<String, String>>,
}

/// The folder `testcase/TYPE` of an archive, if the problem lies below one.
fn archived_type(folder: &Path) -> Option<&Path> {
    folder.ancestors().skip(1).find(|kind| {
        let is_archived = kind.ends_with("koi")
            || kind.join("type_metadata.yaml").exists()
            || kind.with_file_name("boj").exists();
        kind.parent().is_some_and(|it| it.ends_with("testcase")) && is_archived
    })
}

pub(super) fn read(folder: &Path, name: String) -> Result<Description, Error> {
    let mut names = file_names(folder)?;
    names.retain(|name| !is_litter(name));
    let home = &folder.canonicalize().unwrap_or_else(|_| folder.into());
    for name in names.iter().filter(|name| may_be_read(name)) {
        links::require_inside(home, &folder.join(name))?;
    }
    // Of its subfolders, only what a program imports is read.
    if sorted_entries(folder)?.iter().any(|it| it.is_dir()) {
        let imported = names
            .iter()
            .flat_map(|name| imported_files(&home.join(name)));
        (imported.filter(|it| !it.components().any(|it| it == Component::ParentDir)))
            .try_for_each(|file| links::require_inside(home, &file))?;
    }
    let file_named = |wanted: &str| names.iter().find(|it| it.eq_ignore_ascii_case(wanted));
    let metadata: Metadata = match file_named("metadata.yaml").or(file_named("metadata.yml")) {
        Some(name) => yaml::read(&folder.join(name), METADATA_KEYS)?,
        None => Metadata::default(),
    };
    let mut parts = Description {
        title: metadata.title,
        output_only: metadata.output_only.unwrap_or(false),
        special_judge: metadata.is_special_judge.unwrap_or(false),
        testlib_folder: testlib_around(folder),
        references_are_fast: metadata.time_limit_ms.is_some(),
        ..Description::new(Format::Archive, POLICY, name, folder)
    };
    let archived_type = archived_type(&parts.home);
    parts.references_are_strangers = archived_type.is_some();
    // Some folders give a limit of 0 for one that is unknown.
    let given = |limit: Option<u32>| limit.filter(|&limit| limit > 0).map(u64::from);
    parts.limits = ProblemLimits {
        time: given(metadata.time_limit_ms).map_or(parts.limits.time, Duration::from_millis),
        memory_mb: given(metadata.memory_limit_mb).unwrap_or(parts.limits.memory_mb),
        // An archive gives slower languages more only on BOJ's problems.
        has_allowances: archived_type.is_none_or(|it| it.ends_with("boj")),
        ..parts.limits
    };
    parts.constraints =
        file_named(CONSTRAINTS_FILE).map(|name| ConstraintsSource::InFolder(folder.join(name)));
    let answer_of = |name: &str| {
        let mut answers = ["out", "ans"].into_iter().filter_map(|extension| {
            if name.starts_with("singlegen") {
                return Some(format!("{name}.{extension}"));
            }
            let at = input_mark(name)?;
            Some(format!("{}.{extension}{}", &name[..at], &name[at + 3..]))
        });
        answers.find_map(|answer| file_named(&answer).cloned())
    };
    let answers: std::collections::HashSet<String> =
        names.iter().filter_map(|name| answer_of(name)).collect();

    for name in names.iter().filter(|&name| !answers.contains(name)) {
        let path = folder.join(name);
        let answer = answer_of(name).map(|answer| folder.join(answer));
        let tag = metadata.codes.as_ref().and_then(|codes| codes.get(name));
        let language = match tag {
            Some(tag) => Some(Language::named(tag)),
            None if name.ends_with(".cs") => Some(Err("banrye does not run C#".into())),
            None => Language::by_extension(&path).map(|language| Ok(language.as_in_folders())),
        };
        // Anything else, such as a compiled helper or an editor's backup, plays no role.
        let Some(language) = language.filter(|_| !name.starts_with("testcase")) else {
            if input_mark(name).is_some() || (name.starts_with("testcase") && !is_answer(name)) {
                parts.fixed.push(PairFiles {
                    input: path,
                    answer,
                });
            }
            continue;
        };
        let source = SourceFile::new(name, path, language);
        match name.split('.').next().unwrap_or_default() {
            "validator" => parts.validator = parts.validator.or(Some(source)),
            "checker" => parts.checker = parts.checker.or(Some(source)),
            stem if stem.starts_with("correct") => parts.references.push(source),
            stem if stem.starts_with("rejected") => {
                parts
                    .submissions
                    .push(Submission::new(source, Grade::ANY, Grade::FAILURES))
            }
            stem if stem.starts_with("generator") => parts.generators.push(source),
            stem if stem.starts_with("singlegen") => parts.single_generators.push((source, answer)),
            _ => {}
        }
    }
    Ok(parts)
}

/// A document or a picture is not, unless its name gives it a role.
fn may_be_read(name: &str) -> bool {
    let roles = "testcase singlegen generator correct rejected validator checker";
    !is_inert(name.as_ref())
        || has_extension(name.as_ref(), "h hpp")
        || input_mark(name).is_some()
        || is_answer(name)
        || roles.split(' ').any(|role| name.starts_with(role))
}

/// What editors and version control leave beside a file.
fn is_litter(name: &str) -> bool {
    let endings = [
        "~",
        "#",
        ".bak",
        ".orig",
        ".rej",
        ".swp",
        ".tmp",
        ":Zone.Identifier",
    ];
    endings.iter().any(|ending| name.ends_with(ending))
}

/// Where a name has `.in` as a whole extension, as `a.in.txt` has and `limits.inc` has not.
fn input_mark(name: &str) -> Option<usize> {
    let lower = name.to_ascii_lowercase();
    let mut marks = lower.match_indices(".in").map(|(at, _)| at);
    marks.find(|at| !lower[at + 3..].starts_with(char::is_alphabetic))
}

fn is_answer(name: &str) -> bool {
    let mut extensions = name.split('.').skip(1);
    extensions.any(|it| it.eq_ignore_ascii_case("out") || it.eq_ignore_ascii_case("ans"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_boj_gives_slower_languages_more() {
        let root = tempfile::tempdir().unwrap();
        let seconds = |folder| {
            let folder = root.path().join(folder);
            std::fs::create_dir_all(&folder).unwrap();
            let limits = read(&folder, String::new()).unwrap().limits;
            let python = Language::named("python").unwrap();
            limits.for_language(&python, false).time.as_secs()
        };
        let folders = [
            "testcase/koi/2020/1",
            "testcase/boj/1000",
            "own/testcase/week/a",
        ];
        assert_eq!(folders.map(seconds), [2, 8, 8]);
    }
}
