//! The files of a package's `data`, by group and by test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::formats::ledger::{Keys, Ledger};
use crate::formats::package::Recipe;
use crate::formats::pairs::{DEEPEST, sorted_entries};
use crate::formats::problem_program::SourceFile;
use banrye_engine::Error;

pub(super) const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
/// What is only shown in the statement, or offered to teams.
const SHOWN: [&str; 2] = [".statement", ".download"];

/// The files that share a base name.
#[derive(Clone, Default)]
pub(super) struct CaseFiles {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub settings: Option<Keys>,
    pub has_files: bool,
    /// Whether the statement shows something else in the answer's place.
    pub is_shown_otherwise: bool,
    pub recipe: Option<Recipe>,
    pub solution: Option<SourceFile>,
    /// Whether `generators.yaml` has it, which makes an answer where there is none.
    pub is_listed: bool,
}

#[derive(Default)]
pub(super) struct DataFolder {
    pub settings: Vec<Keys>,
    pub cases: BTreeMap<String, CaseFiles>,
    pub folders: BTreeMap<String, DataFolder>,
}

/// The folders of `data` that hold tests.
pub(super) fn is_known(name: &str) -> bool {
    let known = "sample secret bad invalid_input invalid_answer invalid_output valid_output";
    (known.split(' ')).any(|it| name == it || (it.contains('_') && name == format!("{it}s")))
}

pub(super) fn read(ledger: &mut Ledger) -> Result<DataFolder, Error> {
    let data = ledger.home.join("data");
    read_below(ledger, &data, 0)
}

fn read_below(ledger: &mut Ledger, path: &Path, depth: usize) -> Result<DataFolder, Error> {
    let mut folder = DataFolder::default();
    if !path.is_dir() {
        return Ok(folder);
    }
    for entry in sorted_entries(path)?.into_iter().filter(|it| it.exists()) {
        let name = entry
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        if GROUP_FILES.contains(&&*name) {
            folder.settings.push(ledger.open(&entry)?);
        } else if entry.is_dir() && extension != "files" {
            if (depth > 0 || is_known(&name)) && depth <= DEEPEST {
                folder
                    .folders
                    .insert(name, read_below(ledger, &entry, depth + 1)?);
            }
        } else if let Some(shown) = SHOWN.iter().find_map(|it| name.strip_suffix(it)) {
            if let Some(stem) = shown.strip_suffix(".ans") {
                folder
                    .cases
                    .entry(stem.into())
                    .or_default()
                    .is_shown_otherwise = true;
            }
            ledger.claim(&entry);
        } else if depth > 0 && ["in", "ans", "out", "yaml", "files"].contains(&extension) {
            // Settings or an output with no input are left for the ledger to name.
            if !["in", "ans"].contains(&extension) && !entry.with_extension("in").exists() {
                continue;
            }
            ledger.claim(&entry);
            let case = folder.cases.entry(stem.into()).or_default();
            match extension {
                "in" => case.input = Some(entry),
                "ans" => case.answer = Some(entry),
                "out" => case.output = Some(entry),
                "yaml" => case.settings = Some(ledger.open(&entry)?),
                _ => case.has_files = true,
            }
        }
    }
    Ok(folder)
}
