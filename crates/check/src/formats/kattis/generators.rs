//! BAPCtools' `generators.yaml`: the tests that it describes and `data` does not have yet.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use serde_yaml_ng::{Mapping, Value};

use super::Reader;
use super::data_folder::{CaseFiles, DataFolder, GROUP_FILES, is_known};
use super::programs::program;
use super::rule_names::{
    counts, entries, is_test, numbered, numbered_tests, on_disk, seed_of, with_plain_seed,
};
use crate::formats::error::FormatError;
use crate::formats::ledger::{Bearing, Keys};
use crate::formats::links::{named_file, require_all_inside};
use crate::formats::package::Recipe;
use crate::formats::problem_program::SourceFile;
use crate::formats::yaml::{text, words};
use banrye_engine::Error;
use banrye_run::cannot;

pub(in crate::formats) const GENERATORS_FILE: &str = "generators/generators.yaml";
/// What is only shown to teams, or only gives a warning.
const DESCRIPTIVE_KEYS: &str = "in.statement ans.statement in.download ans.download interaction \
    hint desc match";
/// What `{name}` stands for.
const BASE_NAME: &str = "testcase";

#[derive(Clone)]
struct Inherited {
    solution: Option<SourceFile>,
    salt: String,
    tries: u32,
}

struct Rules<'a> {
    reader: &'a mut Reader,
    file: PathBuf,
    /// The files of each generator that is made of several. The first is its entry point.
    declared: Value,
    /// Tests in lists are numbered through the whole file.
    last_number: usize,
    digits: usize,
    /// What `include` may name: the tests of each key, with their names.
    by_key: HashMap<String, Vec<(String, CaseFiles)>>,
    seeded: Vec<SourceFile>,
}

impl Rules<'_> {
    /// A path is from `generators`, or with a leading slash from the package's folder.
    fn path(&self, written: &str) -> Result<PathBuf, Error> {
        let name = written
            .strip_prefix('/')
            .map_or(format!("generators/{written}"), str::to_owned);
        named_file(&self.reader.ledger.home, &self.file, &name)
    }

    fn program(&mut self, written: &str) -> Result<SourceFile, Error> {
        let entry_point = words(&self.declared[written]).into_iter().next();
        let path = self.path(entry_point.as_deref().unwrap_or(written))?;
        require_all_inside(&self.reader.ledger.home, vec![path.clone()])?;
        let name = self.reader.ledger.name_of(&path);
        let why = if path.exists() {
            "banrye cannot tell its language"
        } else {
            "there is no such file"
        };
        let found = program(&mut self.reader.ledger, &name, None)?;
        Ok(found.unwrap_or_else(|| SourceFile::new(&name, path, Err(why.into()))))
    }

    fn inherit(&mut self, keys: &mut Keys, mut inherited: Inherited) -> Result<Inherited, Error> {
        if keys.has("solution") {
            let solution = words(&keys.take("solution")).into_iter().next();
            inherited.solution = solution.map(|it| self.program(&it)).transpose()?;
        }
        inherited.salt = text(&keys.take("random_salt")).unwrap_or(inherited.salt);
        let tries = keys
            .take("retries")
            .as_u64()
            .and_then(|it| it.try_into().ok());
        inherited.tries = tries.unwrap_or(inherited.tries).max(1);
        keys.ignore("visualizer");
        Ok(inherited)
    }

    /// Returns the tests in the group and below it.
    fn group(
        &mut self,
        path: &str,
        mut keys: Keys,
        folder: &mut DataFolder,
        inherited: Inherited,
    ) -> Result<Vec<(String, CaseFiles)>, Error> {
        let inherited = self.inherit(&mut keys, inherited)?;
        for settings in GROUP_FILES.map(|name| keys.take(name)) {
            if !settings.is_null() && folder.settings.is_empty() {
                folder.settings.push(Keys::new(&self.file, settings)?);
            }
        }
        let mut tests = Vec::new();
        for key in words(&keys.take("include")) {
            let unknown =
                || keys.invalid(format!("{path} includes `{key}`, which is not above it"));
            tests.extend(self.by_key.get(&key).ok_or_else(unknown)?.clone());
        }
        for (name, files) in &tests {
            folder
                .cases
                .entry(name.clone())
                .or_insert_with(|| files.clone());
        }
        let data = keys.take("data");
        let is_listed = |it: &Vec<Value>| it.iter().all(Value::is_mapping);
        if !(data.is_null() || data.is_mapping() || data.as_sequence().is_some_and(is_listed)) {
            return Err(keys.invalid(format!("the `data` of {path} must be `name: rule` entries")));
        }
        let entries = entries(&data, path == "data");
        let groups = entries.iter().filter(|it| !is_test(it.1)).count();
        let mut group_number = 0;
        for (key, rule) in entries {
            let own = if path == "data" && (is_test(rule) || !is_known(&key)) {
                let is_aside = ["fuzz", "testing_tool_test"].contains(&&*key) || rule.is_null();
                let bearing = if is_aside {
                    Bearing::Nothing
                } else {
                    Bearing::Package
                };
                let part = format!("data/{key} in {GENERATORS_FILE}");
                self.reader
                    .ledger
                    .leave(bearing, part, "banrye knows no such group");
                continue;
            } else if is_test(rule) {
                self.tests(path, (&key, data.is_sequence()), rule, folder, &inherited)?
            } else {
                group_number += 1;
                let name = match data.is_sequence() {
                    true => on_disk(
                        numbered(group_number, groups.to_string().len(), &key),
                        folder.folders.keys(),
                    ),
                    false => key.clone(),
                };
                let (path, keys) = (
                    format!("{path}/{name}"),
                    Keys::new(&self.file, rule.clone())?,
                );
                self.group(
                    &path,
                    keys,
                    folder.folders.entry(name).or_default(),
                    inherited.clone(),
                )?
            };
            tests.extend_from_slice(&own);
            self.by_key.insert(key, own);
        }
        keys.ignore("type");
        self.reader.ledger.settle(keys, Bearing::Package)?;
        Ok(tests)
    }

    /// The tests of one rule.
    fn tests(
        &mut self,
        path: &str,
        (key, is_numbered): (&str, bool),
        rule: &Value,
        folder: &mut DataFolder,
        inherited: &Inherited,
    ) -> Result<Vec<(String, CaseFiles)>, Error> {
        let rule = match text(rule) {
            Some(command) => {
                Value::Mapping(Mapping::from_iter([match command.strip_suffix(".in") {
                    Some(base) if !base.contains(' ') => ("copy".into(), base.into()),
                    _ => ("generate".into(), command.into()),
                }]))
            }
            None => rule.clone(),
        };
        let mut keys = Keys::new(&self.file, rule)?;
        let inherited = self.inherit(&mut keys, inherited.clone())?;
        let count = keys.take("count");
        let values = counts(&count).ok_or_else(|| {
            keys.invalid(format!("the `count` of {key} must give 1 to 100 numbers"))
        })?;
        let is_run = values
            .windows(2)
            .all(|it| it[0].checked_add(1) == Some(it[1]));
        let digits = values
            .iter()
            .map(|it| it.to_string().len())
            .max()
            .filter(|_| is_run);
        // `input` is the older word.
        let command = text(&keys.take("generate")).or(text(&keys.take("input")));
        let is_only_shown = keys.has("in.statement")
            || keys.has("interaction")
            || self.copies_what_is_shown(&keys)?;
        let written = self.written_files(&format!("{path}/{key}"), &mut keys)?;
        keys.ignore(DESCRIPTIVE_KEYS);
        self.reader.ledger.settle(keys, Bearing::Package)?;

        let mut tests = Vec::new();
        for value in values {
            self.last_number += usize::from(is_numbered);
            let mut name = if is_numbered {
                numbered(self.last_number, self.digits, key)
            } else {
                key.into()
            };
            if !count.is_null() {
                name += &format!("-{value:0width$}", width = digits.unwrap_or(0));
            }
            if is_numbered {
                name = on_disk(name, folder.cases.keys());
            }
            let place = format!("{path}/{name}");
            let mut files = CaseFiles {
                solution: inherited.solution.clone(),
                is_listed: true,
                ..written.clone()
            };
            if let Some(command) = command.as_ref().filter(|_| files.input.is_none()) {
                files.input = Some(self.reader.package.made_path(&place, "in"));
                files.recipe = Some(self.recipe(&place, command, value, &inherited)?);
            }
            let stored = folder.cases.entry(name.clone()).or_default();
            self.merge(&place, files, stored);
            if stored.input.is_none() && !is_only_shown {
                let flaw = format!("{GENERATORS_FILE} lists {place}, but nothing gives its input");
                self.reader.package.flaws.push(flaw);
            }
            tests.push((name, stored.clone()));
        }
        Ok(tests)
    }

    /// What is in `data` already is not generated again.
    fn merge(&mut self, place: &str, listed: CaseFiles, stored: &mut CaseFiles) {
        let content = |files: &CaseFiles| fs::read(files.input.as_ref()?).ok();
        let is_stale = listed.recipe.is_none()
            && content(&listed).is_some_and(|it| content(stored).is_some_and(|own| own != it));
        if is_stale {
            let why =
                format!("{GENERATORS_FILE} now gives another input, which is run in its place");
            self.reader
                .ledger
                .leave(Bearing::Package, format!("{place}.in"), why);
        }
        let old = if is_stale {
            CaseFiles::default()
        } else {
            std::mem::take(stored)
        };
        *stored = CaseFiles {
            recipe: listed.recipe.filter(|_| old.input.is_none()),
            input: old.input.or(listed.input),
            answer: old.answer.or(listed.answer),
            output: old.output.or(listed.output),
            settings: old.settings.or(listed.settings),
            has_files: old.has_files,
            is_shown_otherwise: old.is_shown_otherwise || listed.is_shown_otherwise,
            ..listed
        };
    }

    /// Whether a rule copies a sample that is for the statement alone.
    fn copies_what_is_shown(&self, keys: &Keys) -> Result<bool, Error> {
        let base = text(&keys.clone().take("copy")).unwrap_or_default();
        let files = ["in.statement", "interaction"].map(|it| self.path(&format!("{base}.{it}")));
        (files.into_iter()).try_fold(false, |any, file| Ok(any || file?.exists()))
    }

    /// The files that a rule copies, or spells out.
    fn written_files(&mut self, place: &str, keys: &mut Keys) -> Result<CaseFiles, Error> {
        let base = text(&keys.take("copy"));
        let mut file = |extension: &'static str| -> Result<Option<PathBuf>, Error> {
            let Some(mut content) = text(&keys.take(extension)) else {
                let copied = base
                    .as_ref()
                    .map(|base| self.path(&format!("{base}.{extension}")));
                return Ok(copied.transpose()?.filter(|it| it.is_file()));
            };
            content.extend((!content.is_empty() && !content.ends_with('\n')).then_some('\n'));
            let file = self
                .reader
                .package
                .made_path(format!("{place} {content}"), extension);
            fs::write(&file, content).map_err(cannot("write a test to the cache"))?;
            Ok(Some(file))
        };
        let [input, answer, output] = [file("in")?, file("ans")?, file("out")?];
        let copied = |extension| {
            base.as_ref()
                .map(|base| self.path(&format!("{base}.{extension}")))
        };
        let settings = copied("yaml").transpose()?;
        let settings = match keys.take("yaml") {
            Value::Null => settings.map(|it| self.reader.ledger.open(it)),
            Value::String(text) => Some(match serde_yaml_ng::from_str(&text) {
                Ok(value) => Keys::new(&self.file, value),
                Err(error) => Err(keys.invalid(error)),
            }),
            value => Some(Keys::new(&self.file, value)),
        };
        Ok(CaseFiles {
            input,
            answer,
            output,
            settings: settings.transpose()?,
            is_shown_otherwise: keys.has("ans.statement"),
            ..CaseFiles::default()
        })
    }

    fn recipe(
        &mut self,
        place: &str,
        command: &str,
        count: i64,
        inherited: &Inherited,
    ) -> Result<Recipe, Error> {
        let command = command.replace("{count}", &count.to_string());
        let words = shlex::split(&command).unwrap_or_default();
        let Some((program, arguments)) = words.split_first() else {
            let why = format!("`{command}` is not a valid command for {place}");
            return Err(FormatError::invalid(&self.file, why));
        };
        let arguments = arguments
            .iter()
            .map(|it| with_plain_seed(it).replace("{name}", BASE_NAME));
        let generator = SourceFile {
            arguments: arguments.collect(),
            ..self.program(program)?
        };
        let writes_files = command.contains("{name}");
        let is_new =
            |it: &SourceFile| (&it.path, &it.arguments) != (&generator.path, &generator.arguments);
        if generator.arguments.iter().any(|it| it.contains("{seed}"))
            && !writes_files
            && place.starts_with("data/s")
            && self.seeded.iter().all(is_new)
        {
            self.seeded.push(SourceFile {
                name: format!("{} {}", generator.name, generator.arguments.join(" ")),
                ..generator.clone()
            });
        }
        Ok(Recipe {
            seed: seed_of(&inherited.salt, count, &command),
            tries: inherited.tries,
            file: Some(format!("{BASE_NAME}.in")),
            generator,
            writes_files,
        })
    }
}

/// Adds the file's tests, and returns its commands that take a seed.
pub(super) fn add_to(data: &mut DataFolder, reader: &mut Reader) -> Result<Vec<SourceFile>, Error> {
    let mut keys = reader.ledger.open(GENERATORS_FILE)?;
    // Whatever else is there only documents how the tests were made.
    reader.ledger.claim("generators");
    keys.ignore("version gitignore_generated parallel");
    let mut rules = Rules {
        file: keys.file.clone(),
        declared: keys.take("generators"),
        last_number: 0,
        digits: numbered_tests(&keys.clone().take("data")).to_string().len(),
        by_key: HashMap::new(),
        seeded: Vec::new(),
        reader,
    };
    let inherited = Inherited {
        solution: None,
        salt: String::new(),
        tries: 1,
    };
    rules.group("data", keys, data, inherited)?;
    Ok(rules.seeded)
}
