//! The file of saved findings. Each entry has an input to read, and the recipe that makes it.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use banrye_engine::input::case_seed;

use super::error::DefinitionError;
use super::sources::crate_of;
use crate::debug_text::{abbreviated, canonical};
use crate::recipe::Recipe;

const VERSION: &str = "1";
/// It adds choices that give a NaN its bits, and is written only before an entry that has one.
const VERSION_WITH_NANS: &str = "1.1";
/// It adds `stream`, likewise.
const VERSION_WITH_STREAMS: &str = "1.2";
const FOLDER: &str = "banrye-findings";
const LONGEST_INPUT: usize = 100_000;
const LONGEST_IN_A_WARNING: usize = 200;

pub(super) enum Folder {
    /// The crate that holds this source file.
    InCrateOf(&'static str),
    Given(PathBuf),
}

pub(super) struct Saved {
    pub recipe: Recipe,
    input: String,
    /// The file and line. `None` if it may be from another instance of a generic `Diff`.
    place: Option<String>,
}

/// An entry that is in no file.
impl From<Recipe> for Saved {
    fn from(recipe: Recipe) -> Self {
        Self {
            recipe,
            input: String::new(),
            place: None,
        }
    }
}

impl Saved {
    fn is_of(&self, input: &str) -> bool {
        canonical(&self.input) == canonical(abbreviated(input, LONGEST_INPUT).trim())
    }

    /// Takes the input that the recipe gives now.
    pub fn warning_if_stale(&self, now: Option<&str>) -> Option<String> {
        let short = |text| abbreviated(text, LONGEST_IN_A_WARNING);
        let place = self.place.as_ref()?;
        (!now.is_some_and(|now| self.is_of(now))).then(|| {
            format!(
                "the generator has changed, so the finding at {place} no longer tests {}; it now gives \
                 {}. Put that input in a test of its own, and delete the entry.",
                short(&self.input),
                now.map_or("no input".into(), short),
            )
        })
    }
}

/// The file `NAME.txt`, or `NAME@TYPES.txt` for an instance of a generic `Diff`.
pub(super) struct Findings {
    file: PathBuf,
    stem: String,
}

fn escaped(name: &str) -> String {
    let escape = |char: char| match char.is_alphanumeric() || "_-".contains(char) {
        true => char.into(),
        false => format!("%{:02X}", u32::from(char)),
    };
    name.chars().map(escape).collect()
}

/// Gives `@Vec-u8` for `tests::sorts<alloc::vec::Vec<u8>>::{{closure}}`.
fn suffix_of(instance: &str) -> String {
    const LONGEST: usize = 48;
    let Some((start, end)) = instance.find('<').zip(instance.rfind('>')) else {
        return String::new();
    };
    let paths =
        instance[start..end].split(|char: char| !char.is_alphanumeric() && !"_:".contains(char));
    let names = paths.filter_map(|path| path.rsplit(':').next().filter(|name| !name.is_empty()));
    let names = names.collect::<Vec<_>>().join("-");
    let digest = names
        .bytes()
        .fold(0, |digest, byte| case_seed(digest, byte.into()));
    match names.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("@{}-{:08x}", &names[..end], digest as u32),
        None => format!("@{names}"),
    }
}

fn read(file: &Path) -> Result<Vec<Saved>, DefinitionError> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match fs::read_to_string(file) {
        Ok(text) => parse(&text, file),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(Vec::new()),
        Err(error) => Err(DefinitionError::UnreadableFindings {
            file: file.into(),
            error,
        }),
    }
}

impl Findings {
    pub fn new(folder: &Folder, name: &str, instance: &str) -> Self {
        let (stem, suffix) = (escaped(name), suffix_of(instance));
        let folder = match folder {
            Folder::InCrateOf(source) => crate_of(source).join(FOLDER),
            Folder::Given(folder) => folder.clone(),
        };
        let file = folder.join(format!("{stem}{suffix}.txt"));
        Self { file, stem }
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Its own entries, and then those of the name's other files. Any choices give a valid input,
    /// and this way no finding is dropped when a type is renamed.
    pub fn load(&self) -> Result<Vec<Saved>, DefinitionError> {
        let is_of_the_name = |file: &PathBuf| {
            let name = file
                .file_name()
                .and_then(|name| name.to_str()?.strip_suffix(".txt"));
            name.and_then(|name| name.split('@').next()) == Some(&self.stem) && *file != self.file
        };
        let files = self
            .file
            .parent()
            .and_then(|folder| fs::read_dir(folder).ok());
        let files = files
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path());
        let mut others: Vec<_> = files.filter(is_of_the_name).collect();
        others.sort();
        let mut entries = read(&self.file)?;
        for file in others {
            entries.extend(read(&file)?.into_iter().map(|entry| Saved {
                place: None,
                ..entry
            }));
        }
        Ok(entries)
    }

    /// Adds an entry, unless it is there already.
    pub fn save(&self, input: &str, recipe: &Recipe, note: &str) -> io::Result<()> {
        let known = read(&self.file).unwrap_or_default();
        if known
            .iter()
            .any(|entry| entry.recipe == *recipe && entry.is_of(input))
        {
            return Ok(());
        }
        let mut text = String::new();
        if known.is_empty() {
            text += "# Inputs that once failed. Tests and the fuzzer run them first, so commit this file.\n";
            text += &format!("version {VERSION}\n");
        }
        if !recipe.unusual_nans().is_empty() {
            text += &format!("\nversion {VERSION_WITH_NANS}\n");
        } else if matches!(recipe, Recipe::Stream(..)) {
            text += &format!("\nversion {VERSION_WITH_STREAMS}\n");
        }
        let [note, input] = [note, input].map(|text| abbreviated(text, LONGEST_INPUT));
        text += &format!("\n# {note}\ninput {input}\n{recipe}\n");
        append(&self.file, &text)
    }
}

/// One write, so that entries from tests that run together do not mix.
fn append(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(file)?
        .write_all(text.as_bytes())
}

fn parse(text: &str, file: &Path) -> Result<Vec<Saved>, DefinitionError> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let damaged = |line, expected| DefinitionError::DamagedFindings {
        file: file.into(),
        line,
        expected,
    };
    let (mut entries, mut has_version) = (Vec::new(), false);
    while let Some((number, line)) = lines.next() {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (key.to_ascii_lowercase().as_str(), value.trim()) {
            ("version", VERSION | VERSION_WITH_NANS | VERSION_WITH_STREAMS) => has_version = true,
            ("version", version) => {
                let (file, version) = (file.into(), version.into());
                return Err(DefinitionError::NewerFindings { file, version });
            }
            _ if !has_version => return Err(damaged(number, "`version 1`")),
            ("input", input) => {
                let (next, line) = lines.next().unwrap_or((number + 1, ""));
                entries.push(Saved {
                    recipe: Recipe::parse(line)
                        .ok_or_else(|| damaged(next, "the line of choices that makes the input"))?,
                    input: input.into(),
                    place: Some(format!("{}:{number}", file.display())),
                });
            }
            _ => return Err(damaged(number, "a line that starts with `input`")),
        }
    }
    Ok(entries)
}
