//! A package's tests, and the arguments that its validators get for them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_yaml_ng::Value;

use crate::formats::error::FormatError;
use crate::formats::pairs::{PairFiles, find_pairs, sorted_entries};
use crate::formats::yaml;
use banrye_engine::Error;

const KEYS: &str = "args input_validator_args output_validator_args input_validator_flags \
    output_validator_flags static_validator_args input_visualizer_args output_visualizer_args";

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Arguments {
    #[serde(rename = "input_validator_args", alias = "input_validator_flags")]
    pub input: Value,
    #[serde(rename = "output_validator_args", alias = "output_validator_flags")]
    pub output: Value,
    #[serde(rename = "args")]
    submission: Value,
}

impl Arguments {
    fn overridden_by(self, file: &Path) -> Result<Self, Error> {
        let own: Self = yaml::read(file, KEYS)?;
        let or = |own: Value, inherited| if own.is_null() { inherited } else { own };
        Ok(Self {
            input: or(own.input, self.input),
            output: or(own.output, self.output),
            submission: or(own.submission, self.submission),
        })
    }
}

/// The words of a string, or the items of a list.
pub(super) fn words(value: &Value) -> Vec<String> {
    let item = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    };
    match value {
        Value::Sequence(items) => items.iter().filter_map(item).collect(),
        _ => item(value)
            .unwrap_or_default()
            .split_whitespace()
            .map(str::to_owned)
            .collect(),
    }
}

/// Arguments are for every validator, or in a map for those that it names.
pub(super) fn arguments_for(value: &Value, validator: &str) -> Vec<String> {
    let Value::Mapping(map) = value else {
        return words(value);
    };
    let path = Path::new(validator);
    let is_named = |name: &Value| {
        let name = name.as_str().map(std::ffi::OsStr::new);
        validator.is_empty() || name == path.file_name() || name == path.file_stem()
    };
    let own = match map.get("flags") {
        Some(flags) => map.get("name").is_none_or(is_named).then_some(flags),
        None => map.iter().find(|(name, _)| is_named(name)).map(|it| it.1),
    };
    own.map(words).unwrap_or_default()
}

fn of_group(
    folder: &Path,
    home: &Path,
    known: &mut HashMap<PathBuf, Arguments>,
) -> Result<Arguments, Error> {
    let Some(parent) = folder.parent().filter(|_| folder != home) else {
        return Ok(Arguments::default());
    };
    if !known.contains_key(folder) {
        let own = of_group(parent, home, known)?
            .overridden_by(&folder.join("testdata.yaml"))?
            .overridden_by(&folder.join("test_group.yaml"))?;
        known.insert(folder.into(), own);
    }
    Ok(known[folder].clone())
}

pub(super) struct TestData {
    pub pairs: Vec<PairFiles>,
    /// Those whose input is missing.
    pub lone_answers: Vec<PathBuf>,
    /// The group to which new inputs belong, and its arguments.
    pub widest: (PathBuf, Arguments),
    /// The tests whose input validators get other arguments than that group's.
    pub subtasks: Vec<(PathBuf, Value)>,
}

fn is_same(one: &Value, other: &Value) -> bool {
    one == other || (!one.is_mapping() && !other.is_mapping() && words(one) == words(other))
}

/// Each argument narrows a subtask, and by custom the last one has no further limits.
fn widest_group(
    pairs: &[PairFiles],
    secret: &Path,
    home: &Path,
    groups: &mut HashMap<PathBuf, Arguments>,
) -> Result<Option<PathBuf>, Error> {
    let parents = pairs.iter().filter_map(|it| it.input.parent());
    let mut folders = Vec::from_iter(
        parents
            .filter(|it| it.starts_with(secret))
            .map(PathBuf::from),
    );
    folders.dedup();
    if folders.is_empty() && secret.is_dir() {
        folders = sorted_entries(secret)?;
        folders.retain(|it| it.is_dir());
    }
    for folder in &folders {
        of_group(folder, home, groups)?;
    }
    Ok((folders.into_iter().rev()).min_by_key(|it| words(&groups[it].input).len()))
}

fn lone_answers<'a>(
    pairs: &[PairFiles],
    folders: impl Iterator<Item = &'a PathBuf>,
) -> Result<Vec<PathBuf>, Error> {
    let paired: HashSet<_> = pairs.iter().filter_map(|it| it.answer.as_ref()).collect();
    let mut files = Vec::new();
    for folder in folders.filter(|it| it.is_dir()) {
        files.extend(sorted_entries(folder)?);
    }
    files.retain(|it| it.extension().is_some_and(|it| it == "ans") && !paired.contains(it));
    Ok(files)
}

pub(super) fn read(home: &Path) -> Result<TestData, Error> {
    let [sample, secret] = ["sample", "secret"].map(|group| home.join("data").join(group));
    let pairs = [find_pairs(&sample, true)?, find_pairs(&secret, true)?].concat();
    let groups = &mut HashMap::new();
    let mut tests: Vec<(&Path, Arguments)> = Vec::new();
    for PairFiles { input, .. } in &pairs {
        let group = of_group(input.parent().unwrap_or(home), home, groups)?;
        let own = group.overridden_by(&input.with_extension("yaml"))?;
        if !words(&own.submission).is_empty() || input.with_extension("files").exists() {
            let what = "`args` or `.files` for the submission";
            return Err(FormatError::unsupported(input, what));
        }
        if let Some((first, _)) = (tests.first()).filter(|it| !is_same(&own.output, &it.1.output)) {
            let first = first.strip_prefix(home).unwrap_or(first).display();
            let what = format!("other output validator arguments than {first}");
            return Err(FormatError::unsupported(input, &what));
        }
        tests.push((input, own));
    }
    let folder = widest_group(&pairs, &secret, home, groups)?;
    let folder = folder.as_ref();
    let mut widest = of_group(folder.unwrap_or(&secret), home, groups)?;
    if let Some((_, own)) = tests.first() {
        widest.output = own.output.clone();
        if folder.is_none() && widest.input.is_null() {
            widest.input = own.input.clone();
        }
    }
    let subtasks = (tests
        .iter()
        .filter(|it| !is_same(&it.1.input, &widest.input)))
    .map(|(input, own)| (input.to_path_buf(), own.input.clone()))
    .collect();
    let widest = (folder.unwrap_or(&secret).to_owned(), widest);
    let lone_answers = lone_answers(&pairs, groups.keys())?;
    Ok(TestData {
        pairs,
        lone_answers,
        widest,
        subtasks,
    })
}
