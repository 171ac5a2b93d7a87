//! The samples that contestants' tools save beside a solution.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use super::error::FormatError;
use super::pairs::{PairFiles, create, file_names};
use super::tool_settings::ToolSettings;
use banrye_engine::Error;
use banrye_run::cannot;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MOST_BYTES;

/// The names of samples, where `*` is the solution's, `#` a number and `@` a word, with the word
/// that makes one an input.
const OWN_NAMES: [[&str; 2]; 2] = [
    ["*_#.@", "in"],       // CP Editor
    ["*_@#.txt", "input"], // CompetiTest
];
/// The same for tools that give each problem a folder.
const SHARED_NAMES: [[&str; 2]; 4] = [
    ["@_#.txt", "in"], // atcoder-tools
    ["@#.txt", "in"],  // cf-tool
    ["sample_#.@", "in"],
    ["sample-#.@", "in"],
];
/// The words that make one an answer, the likeliest first.
const ANSWER_WORDS: [&str; 5] = ["ans", "out", "answer", "output", "expected"];
/// Of oj and acc.
const SHARED_FOLDERS: [&str; 2] = ["test", "tests"];

#[derive(Default)]
pub struct Samples {
    pub pairs: Vec<PairFiles>,
    /// The file or folder that has them.
    pub place: PathBuf,
    pub settings: ToolSettings,
    /// Files that look like answers, but belong to no input or to one that has an answer already.
    pub unused: Vec<String>,
    /// Holds those that a tool keeps in one file.
    _unpacked: Option<TempDir>,
}

pub enum Found {
    Samples(Box<Samples>),
    /// The folder has samples, but also a solution to another problem, whose they may be.
    Contested {
        place: PathBuf,
        neighbour: String,
    },
    Nothing,
}

/// `helpers` are the solution's brute force and the like, which are no neighbours.
pub fn find(solution: &Path, helpers: &[&Path]) -> Result<Found, Error> {
    let folder = folder_of(solution);
    // A folder that cannot be listed has no samples to offer.
    let names = file_names(folder).unwrap_or_default();
    if let Some(own) = by_name(solution, &names)? {
        return Ok(Found::Samples(own.into()));
    }
    Ok(match (in_folder(folder)?, neighbour(solution, helpers)) {
        (None, _) => Found::Nothing,
        (Some(samples), None) => Found::Samples(samples.into()),
        (Some(Samples { place, .. }), Some(neighbour)) => Found::Contested { place, neighbour },
    })
}

pub fn folder_of(solution: &Path) -> &Path {
    let folder = solution.parent().filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn by_name(solution: &Path, names: &[String]) -> Result<Option<Samples>, Error> {
    let (folder, own) = (folder_of(solution), stem(solution));
    if let Some(file) = cph_file(solution) {
        let problem = parsed(&file, |text| {
            serde_json::from_str(text).map_err(|it| it.to_string())
        })?;
        let samples = unpack(file, &problem["tests"], ["input", "output"])?;
        return Ok(samples.with(ToolSettings::of_cph(&problem, folder)));
    }
    let bin = std::path::absolute(folder).unwrap_or_default();
    let suite = folder.join(format!("../../testcases/{own}.yml"));
    if bin.ends_with("src/bin") && suite.is_file() {
        let read = |text: &str| serde_yaml_ng::from_str(text).map_err(|it| it.to_string());
        let problem = parsed(&suite, read)?;
        let samples = unpack(suite, &problem["cases"], ["in", "out"])?;
        return Ok(samples.with(ToolSettings::of_cargo_compete(
            &problem,
            &folder.join("../.."),
        )));
    }
    // `a_1.in` beside `a_1.cpp` is that solution's.
    let is_anothers = |name: &&String| sources(names).any(|it| stem(it) == stem(Path::new(name)));
    let names = Vec::from_iter(names.iter().filter(|it| !is_anothers(it)).cloned());
    Ok(numbered(folder, &names, &OWN_NAMES, &own))
}

/// cph names its file after the solution and a hash of its path, which a moved folder has lost.
fn cph_file(solution: &Path) -> Option<PathBuf> {
    let prefix = format!(".{}_", solution.file_name()?.to_str()?);
    let entries = fs::read_dir(folder_of(solution).join(".cph")).ok()?;
    let files = entries.flatten().filter(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let hash = name
            .strip_prefix(&prefix)
            .and_then(|it| it.strip_suffix(".prob"));
        hash.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()))
    });
    let is_current = |file: &Path| {
        let problem: Value =
            serde_json::from_str(&decode(&read_file(file, MOST_BYTES).ok()?)).ok()?;
        Some(
            Path::new(problem["srcPath"].as_str()?)
                .canonicalize()
                .ok()?
                == solution.canonicalize().ok()?,
        )
    };
    let rank = |file: &PathBuf| {
        (
            is_current(file),
            file.metadata().and_then(|it| it.modified()).ok(),
        )
    };
    files.map(|entry| entry.path()).max_by_key(rank)
}

/// The samples of a folder that holds one problem.
pub fn in_folder(folder: &Path) -> Result<Option<Samples>, Error> {
    let names = file_names(folder).unwrap_or_default();
    let Some(mut samples) = numbered(folder, &names, &SHARED_NAMES, "") else {
        return Ok(SHARED_FOLDERS
            .iter()
            .find_map(|name| pairs_in(&folder.join(name))));
    };
    let metadata = folder.join("metadata.json");
    if metadata.is_file() {
        let problem = parsed(&metadata, |text| {
            serde_json::from_str(text).map_err(|it| it.to_string())
        })?;
        samples.settings = ToolSettings::of_atcoder_tools(&problem);
    }
    Ok(Some(samples))
}

/// Every `NAME.in` right in a folder, since those further down may be other problems'.
pub fn pairs_in(folder: &Path) -> Option<Samples> {
    let names = file_names(folder).ok()?;
    let part = |name: &str| {
        let (case, word) = name.rsplit_once('.')?;
        Some((case.to_owned(), word.to_ascii_lowercase()))
    };
    paired(folder, &names, part)
}

/// Tools save an empty answer for a case that the user added and has not worked out.
fn has_text(file: &Path) -> bool {
    read_file(file, MOST_BYTES).is_ok_and(|it| !it.trim_ascii().is_empty())
}

/// The samples whose names fit one of the patterns, in any letter case.
fn numbered(
    folder: &Path,
    names: &[String],
    patterns: &[[&str; 2]],
    solution: &str,
) -> Option<Samples> {
    let fit = |name: &str, [pattern, input]: [&str; 2], word: &str| {
        let (before, after) = pattern.split_once('#')?;
        let [before, after] =
            [before, after].map(|it| it.replace('@', word).replace('*', solution).to_lowercase());
        let number: u32 = name
            .strip_prefix(&before)?
            .strip_suffix(&after)?
            .parse()
            .ok()?;
        let word = if word == input { "in" } else { word };
        Some((format!("{pattern}{number}"), word.to_owned()))
    };
    paired(folder, names, |name| {
        let name = name.to_lowercase();
        patterns.iter().find_map(|&pattern| {
            let mut words = [pattern[1]].into_iter().chain(ANSWER_WORDS);
            words.find_map(|word| fit(&name, pattern, word))
        })
    })
}

/// `part` gives the case that a file belongs to, and its word: "in", or one for an answer.
fn paired(
    folder: &Path,
    names: &[String],
    part: impl Fn(&str) -> Option<(String, String)>,
) -> Option<Samples> {
    let parts = Vec::from_iter(names.iter().filter_map(|name| Some((part(name)?, name))));
    let rank = |word: &str| ANSWER_WORDS.iter().position(|it| *it == word);
    let mut answers = Vec::from_iter(
        (parts.iter())
            .filter(|((_, word), name)| rank(word).is_some() && has_text(&folder.join(name))),
    );
    answers.sort_by_key(|((_, word), _)| rank(word));
    let mut pairs = Vec::new();
    for ((case, word), name) in &parts {
        if word == "in" && has_text(&folder.join(name)) {
            let answer = answers.iter().position(|((other, _), _)| other == case);
            pairs.push(PairFiles {
                input: folder.join(name),
                answer: answer.map(|at| folder.join(answers.remove(at).1)),
            });
        }
    }
    // Such as `a_1.txt` beside an `a_1.in` that has no answer.
    let is_namesake = |name: &&String| {
        let is_beside =
            |it: &PairFiles| it.answer.is_none() && stem(&it.input) == stem(Path::new(name));
        parts
            .iter()
            .all(|it| it.1 != *name || (it.0.1 != "in" && rank(&it.0.1).is_none()))
            && pairs.iter().any(is_beside)
    };
    let unused = answers
        .iter()
        .map(|it| it.1)
        .chain(names.iter().filter(is_namesake));
    let unused = unused.cloned().collect();
    (!pairs.is_empty()).then(|| Samples {
        pairs,
        place: folder.into(),
        unused,
        ..Samples::default()
    })
}

fn sources(names: &[String]) -> impl Iterator<Item = &Path> {
    let paths = names.iter().map(Path::new);
    paths.filter(|it| Language::by_extension(it).is_some())
}

/// The problem that a name such as `a`, `D2`, `b_slow`, `1912C` or `abc300_e` stands for.
fn problem_of(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let is_label = |word: &&str| {
        let digits = word.matches(|it: char| it.is_ascii_digit()).count();
        digits >= 3 || (word.len() == digits + 1 && word.starts_with(char::is_alphabetic))
    };
    let words = name.split(|it: char| !it.is_ascii_alphanumeric());
    let labels = String::from_iter(words.filter(is_label));
    Some(labels).filter(|it| !it.is_empty())
}

/// A file beside the solution whose name says that the folder holds several problems.
pub fn neighbour(solution: &Path, helpers: &[&Path]) -> Option<String> {
    let (folder, own) = (folder_of(solution), problem_of(&stem(solution)));
    let folder_name = folder
        .canonicalize()
        .ok()
        .and_then(|it| problem_of(&stem(&it)));
    if own.is_some() && own == folder_name {
        return None;
    }
    let names = file_names(folder).ok()?;
    let is_helper = |name: &Path| {
        helpers
            .iter()
            .any(|it| it.canonicalize().ok() == folder.join(name).canonicalize().ok())
    };
    let mut problems = BTreeSet::from_iter(own);
    let second = sources(&names).filter(|it| !is_helper(it)).find(|name| {
        let problem = problem_of(&stem(name));
        // `a2` beside `a` is a second attempt.
        let is_attempt = |it: &String| {
            problems.contains(it.trim_end_matches(char::is_numeric))
                || problems
                    .iter()
                    .any(|known| known.trim_end_matches(char::is_numeric) == it)
        };
        let problem = problem.filter(|it| !is_attempt(it));
        problems.extend(problem);
        problems.len() > 1
    });
    second.map(|name| name.display().to_string())
}

fn parsed(file: &Path, parse: impl Fn(&str) -> Result<Value, String>) -> Result<Value, Error> {
    let file = file.to_owned();
    let problem = parse(&decode(&read_file(&file, MOST_BYTES)?));
    problem.map_err(|why| FormatError::InvalidSamples { file, why }.into())
}

/// Writes a list of cases out as pairs, which is how the rest of banrye takes them.
fn unpack(place: PathBuf, cases: &Value, [input, answer]: [&str; 2]) -> Result<Samples, Error> {
    let write = || {
        let folder = tempfile::Builder::new()
            .prefix("banrye-samples-")
            .tempdir()?;
        for (nth, case) in cases.as_array().into_iter().flatten().enumerate() {
            for (key, extension) in [(input, "in"), (answer, "out")] {
                let text = case[key].as_str().map_or_else(
                    || {
                        case[key]
                            .as_number()
                            .map_or(String::new(), ToString::to_string)
                    },
                    String::from,
                );
                fs::write(
                    folder
                        .path()
                        .join(format!("sample-{}.{extension}", nth + 1)),
                    text,
                )?;
            }
        }
        std::io::Result::Ok(folder)
    };
    let folder = write().map_err(cannot(format_args!("unpack {}", place.display())))?;
    Ok(Samples {
        pairs: pairs_in(folder.path()).map_or(Vec::new(), |it| it.pairs),
        place,
        _unpacked: Some(folder),
        ..Samples::default()
    })
}

impl Samples {
    /// `None` if the tool has saved nothing of use.
    fn with(self, settings: ToolSettings) -> Option<Self> {
        (!self.pairs.is_empty() || settings.is_interactive).then(|| Self { settings, ..self })
    }
}

/// Writes a new file of rules, whole or not at all. Tells whether there was none before.
pub fn save_rules(path: &Path, rules: &str) -> Result<bool, Error> {
    let saved =
        || std::io::Result::Ok(path.symlink_metadata().is_err() && create(path, rules.as_bytes())?);
    saved().map_err(cannot(format_args!("write {}", path.display())))
}
