//! Accounts for the whole of a package. A reader claims each file and takes each key that it
//! understands, and whatever is left over is named in the report.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use serde_yaml_ng::{Mapping, Value};

use super::error::FormatError;
use super::pairs::{files_below, sorted_entries};
use super::yaml;
use banrye_engine::Error;

/// Documents, pictures, headers, and what compilers and editors leave behind.
const INERT_EXTENSIONS: &str = "bak class cls css desc disabled eps exe gif h hint hpp html \
    interaction jpeg jpg log md o orig pdf png pyc rej sty svg swp template tex tmp";
const INERT_NAMES: [&str; 4] = ["readme", "license", "licence", "makefile"];

/// Which verdicts a part could change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    Nothing,
    /// Whether the package is sound.
    Package,
    /// That, and whether a solution is right.
    Solutions,
}

/// A part of a package that banrye did not check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    pub part: String,
    pub why: String,
    pub bearing: Bearing,
}

impl fmt::Display for Unread {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} is not checked: {}.", self.part, self.why)
    }
}

/// The keys of a file, or of a part of one, that have not been taken yet.
#[derive(Clone, Debug)]
pub(super) struct Keys {
    pub file: PathBuf,
    left: Mapping,
    known: Vec<&'static str>,
}

impl Keys {
    pub fn new(file: &Path, value: Value) -> Result<Self, Error> {
        let left = match value {
            Value::Mapping(keys) => keys,
            Value::Null => Mapping::new(),
            other => {
                let why = format!(
                    "`{}` is a single value where keys were expected",
                    yaml::words(&other).join(" ")
                );
                return Err(FormatError::invalid(file, why));
            }
        };
        Ok(Self {
            file: file.into(),
            left,
            known: Vec::new(),
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.left.contains_key(key)
    }

    /// `Null` if it is absent.
    pub fn take(&mut self, key: &'static str) -> Value {
        self.known.push(key);
        self.left.shift_remove(key).unwrap_or_default()
    }

    /// The keys below this one, which must be settled too.
    pub fn take_keys(&mut self, key: &'static str) -> Result<Self, Error> {
        let value = self.take(key);
        Self::new(&self.file, value)
    }

    /// Takes the keys, named by the user, whose values have keys of their own.
    pub fn take_sections(&mut self) -> Vec<(String, Value)> {
        let (sections, others) = std::mem::take(&mut self.left)
            .into_iter()
            .partition::<Vec<_>, _>(|(_, value)| value.is_mapping());
        self.left = others.into_iter().collect();
        let named = |(key, value)| (yaml::text(&key).unwrap_or_default(), value);
        sections.into_iter().map(named).collect()
    }

    /// Takes keys that have no bearing on any verdict.
    pub fn ignore(&mut self, keys: &'static str) {
        keys.split_whitespace().for_each(|key| drop(self.take(key)));
    }

    pub fn invalid(&self, why: impl ToString) -> Error {
        FormatError::invalid(&self.file, why)
    }
}

pub(super) struct Ledger {
    pub home: PathBuf,
    claimed: HashSet<PathBuf>,
    /// The folders above those.
    entered: HashSet<PathBuf>,
    unread: Vec<Unread>,
}

impl Ledger {
    pub fn new(home: &Path) -> Self {
        Self {
            home: home.into(),
            claimed: HashSet::new(),
            entered: HashSet::new(),
            unread: Vec::new(),
        }
    }

    /// A path from the package's folder, as reports show it.
    pub fn name_of(&self, path: &Path) -> String {
        let name = path.strip_prefix(&self.home).unwrap_or(path);
        name.to_string_lossy().replace('\\', "/")
    }

    /// Marks a file, or a folder with all that is in it, as used or as known to have no bearing.
    pub fn claim(&mut self, path: impl AsRef<Path>) {
        let path = self.home.join(path);
        self.entered
            .extend(path.ancestors().skip(1).map(PathBuf::from));
        self.claimed.insert(path);
    }

    pub fn leave(&mut self, bearing: Bearing, part: impl ToString, why: impl ToString) {
        let unread = Unread {
            part: part.to_string(),
            why: why.to_string(),
            bearing,
        };
        if !self.unread.contains(&unread) {
            self.unread.push(unread);
        }
    }

    /// Claims a file of settings. One that does not exist has no keys.
    pub fn open(&mut self, path: impl AsRef<Path>) -> Result<Keys, Error> {
        let file = self.home.join(path);
        self.claim(&file);
        let mut value: Value = yaml::read(&file, "")?;
        (value.apply_merge()).map_err(|error| FormatError::invalid(&file, error))?;
        Keys::new(&file, value)
    }

    /// Names the keys that were not taken. One that is a slip from a known key is an error.
    pub fn settle(&mut self, keys: Keys, bearing: Bearing) -> Result<(), Error> {
        let left = Vec::from_iter(keys.left.keys().map(|key| yaml::words(key).join(" ")));
        yaml::check_keys(
            &keys.file,
            left.iter().map(String::as_str),
            &keys.known.join(" "),
        )?;
        for key in left {
            let part = format!("`{key}` in {}", self.name_of(&keys.file));
            self.leave(bearing, part, "banrye does not know that key");
        }
        Ok(())
    }

    /// Names the files that were not claimed. `bearing_of` gets a path from the package's folder.
    pub fn close(mut self, bearing_of: impl Fn(&Path) -> Bearing) -> Result<Vec<Unread>, Error> {
        let mut pending = sorted_entries(&self.home)?;
        pending.reverse();
        while let Some(path) = pending.pop() {
            if self.claimed.contains(&path) {
                continue;
            } else if self.entered.contains(&path) && path.is_dir() {
                pending.extend(sorted_entries(&path)?.into_iter().rev());
                continue;
            }
            let files = files_below(&path)?.into_iter().filter(|it| !is_inert(it));
            let bearings = files.map(|it| bearing_of(it.strip_prefix(&self.home).unwrap_or(&it)));
            if let Some(bearing) = bearings.max() {
                let why = match path.exists() {
                    true => "banrye does not expect such a file there",
                    false => "it is a link to nothing",
                };
                self.leave(bearing, self.name_of(&path), why);
            }
        }
        Ok(self.unread)
    }
}

pub(super) fn has_extension(path: &Path, extensions: &str) -> bool {
    let own = path.extension().unwrap_or_default();
    (extensions.split_whitespace()).any(|it| own.eq_ignore_ascii_case(it))
}

/// Whether a file is of a kind that no format runs, or reads as a test.
pub(super) fn is_inert(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    has_extension(path, INERT_EXTENSIONS)
        || path.to_string_lossy().ends_with('~')
        || (INERT_NAMES.iter().any(|it| stem.eq_ignore_ascii_case(it))
            && (path.extension().is_none() || has_extension(path, "txt")))
}
