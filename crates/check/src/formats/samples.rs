//! The samples that contestants' tools save beside a solution.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use super::error::FormatError;
use super::pairs::{PairFiles, file_names};
use banrye_engine::Error;
use banrye_run::cannot;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MOST_BYTES;

/// The names of an input and of its answer, where `*` is the solution's and `#` a number.
const OWN_NAMES: [[&str; 2]; 2] = [
    ["*_#.in", "*_#.ans"],             // CP Editor
    ["*_input#.txt", "*_output#.txt"], // CompetiTest
];
/// The same for tools that give each problem a folder.
const SHARED_NAMES: [[&str; 2]; 4] = [
    ["in_#.txt", "out_#.txt"], // atcoder-tools
    ["in#.txt", "ans#.txt"],   // cf-tool
    ["sample_#.in", "sample_#.out"],
    ["sample-#.in", "sample-#.out"],
];
/// Of oj and acc.
const SHARED_FOLDERS: [&str; 2] = ["test", "tests"];

#[derive(Default)]
pub struct Samples {
    pub pairs: Vec<PairFiles>,
    /// The file or folder that has them.
    pub place: PathBuf,
    pub time_limit: Option<Duration>,
    pub memory_limit_mb: Option<u64>,
    pub tolerance: Option<f64>,
    /// Holds those that a tool keeps in one file.
    _unpacked: Option<TempDir>,
}

pub enum Found {
    Samples(Samples),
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
        return Ok(Found::Samples(own));
    }
    Ok(match (in_folder(folder)?, neighbour(solution, helpers)) {
        (None, _) => Found::Nothing,
        (Some(samples), None) => Found::Samples(samples),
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
        return Ok(Some(Samples {
            time_limit: milliseconds(&problem["timeLimit"]),
            memory_limit_mb: problem["memoryLimit"].as_u64().filter(|&it| it > 0),
            ..unpack(file, &problem["tests"], ["input", "output"])?
        })
        .filter(|it| !it.pairs.is_empty()));
    }
    let bin = std::path::absolute(folder).unwrap_or_default();
    let suite = folder.join(format!("../../testcases/{own}.yml"));
    if bin.ends_with("src/bin") && suite.is_file() {
        let read = |text: &str| serde_yaml_ng::from_str(text).map_err(|it| it.to_string());
        let problem = parsed(&suite, read)?;
        let errors =
            ["absolute_error", "relative_error"].map(|it| problem["match"]["Float"][it].as_f64());
        let time_limit = problem["timelimit"].as_str().map(humantime::parse_duration);
        return Ok(Some(Samples {
            time_limit: time_limit.and_then(Result::ok),
            tolerance: errors.into_iter().flatten().reduce(f64::max),
            ..unpack(suite, &problem["cases"], ["in", "out"])?
        })
        .filter(|it| !it.pairs.is_empty()));
    }
    let patterns = OWN_NAMES.map(|pair| pair.map(|it| it.replace('#', "/").replace('*', &own)));
    let mut pairs = numbered(folder, names, &patterns);
    // `a_1.in` beside `a_1.cpp` is that solution's.
    pairs.retain(|pair| !sources(names).any(|name| stem(name) == stem(&pair.input)));
    Ok(Samples::of(folder, pairs))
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
    let patterns = SHARED_NAMES.map(|pair| pair.map(|it| it.replace('#', "/")));
    let names = file_names(folder).unwrap_or_default();
    let Some(mut samples) = Samples::of(folder, numbered(folder, &names, &patterns)) else {
        return Ok(SHARED_FOLDERS
            .iter()
            .find_map(|name| pairs_in(&folder.join(name))));
    };
    let metadata = folder.join("metadata.json");
    if metadata.is_file() {
        let problem = parsed(&metadata, |text| {
            serde_json::from_str(text).map_err(|it| it.to_string())
        })?;
        samples.time_limit = milliseconds(&problem["timeout_ms"]);
        let is_decimal = problem["judge"]["judge_type"] == "decimal";
        samples.tolerance = problem["judge"]["diff"].as_f64().filter(|_| is_decimal);
    }
    Ok(Some(samples))
}

/// Every `NAME.in` right in a folder, since those further down may be other problems'.
pub fn pairs_in(folder: &Path) -> Option<Samples> {
    let names = file_names(folder).ok()?;
    let pairs = names.iter().filter_map(|name| {
        let answers = ["out", "ans"]
            .map(|it| Some(folder.join(format!("{}.{it}", name.strip_suffix(".in")?))));
        name.ends_with(".in").then(|| PairFiles {
            input: folder.join(name),
            answer: answers.into_iter().flatten().find(|it| has_text(it)),
        })
    });
    Samples::of(folder, pairs.collect())
}

/// Tools save an empty answer for a case that the user added and has not worked out.
fn has_text(file: &Path) -> bool {
    read_file(file, MOST_BYTES).is_ok_and(|it| !it.trim_ascii().is_empty())
}

/// A `/` in a pattern stands for the number.
fn numbered(folder: &Path, names: &[String], patterns: &[[String; 2]]) -> Vec<PairFiles> {
    let pair = |name: &String| {
        patterns.iter().find_map(|[input, answer]| {
            let (before, after) = input.split_once('/')?;
            let number = name.strip_prefix(before)?.strip_suffix(after)?;
            number.parse::<u32>().ok().map(|_| PairFiles {
                input: folder.join(name),
                answer: Some(folder.join(answer.replace('/', number))).filter(|it| has_text(it)),
            })
        })
    };
    names.iter().filter_map(pair).collect()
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

fn milliseconds(value: &Value) -> Option<Duration> {
    let time = Duration::try_from_secs_f64(value.as_f64()? / 1000.0);
    time.ok().filter(|it| !it.is_zero())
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
    fn of(place: &Path, mut pairs: Vec<PairFiles>) -> Option<Self> {
        pairs.retain(|pair| has_text(&pair.input));
        (!pairs.is_empty()).then(|| Self {
            pairs,
            place: place.into(),
            ..Self::default()
        })
    }
}
