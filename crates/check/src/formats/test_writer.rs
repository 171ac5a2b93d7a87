//! Adds tests to a folder, in one of three layouts. No test that is there is replaced.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::error::FormatError;
use super::pairs::{create, sorted_entries};
use super::{kattis, polygon};
use banrye_engine::Error;
use banrye_run::cannot;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Pairs,
    Kattis,
    Polygon,
}

pub struct TestWriter {
    folder: PathBuf,
    prefix: &'static str,
    /// The endings of an input, its answer and its reason.
    endings: [&'static str; 3],
    /// The last that was given out, or that a package has for its own.
    number: usize,
    entries: Vec<PathBuf>,
    /// The `generators.yaml` that must list each test, and the group under which.
    rules: Option<(PathBuf, String)>,
}

/// BAPCtools deletes from `data` whatever `generators.yaml` does not list. So such a package's new
/// tests go to this folder of `generators`, with a rule that copies each.
const BESIDE_GENERATORS: &str = "banrye";

/// The text of `generators.yaml` with a rule for this test.
fn with_rule(file: &Path, group: &str, stem: &str) -> Result<String, Error> {
    let text = fs::read_to_string(file).map_err(cannot(format_args!("read {}", file.display())))?;
    let entry = format!("{stem}: {{copy: {BESIDE_GENERATORS}/{stem}}}");
    kattis::add_rule(&text, group, &entry).ok_or_else(|| {
        let what = format!("no block of `data:` for {group} with an entry on each line, a layout");
        FormatError::unsupported(file, &what)
    })
}

/// The file is whole at every moment, and keeps its permissions.
fn replace(file: &Path, text: &str) -> std::io::Result<()> {
    let file = &file.canonicalize()?;
    let mut new = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    new.write_all(text.as_bytes())?;
    new.as_file()
        .set_permissions(file.metadata()?.permissions())?;
    Ok(new.persist(file).map(drop)?)
}

impl TestWriter {
    pub fn open(root: &Path, layout: Layout) -> Result<Self, Error> {
        let mut rules = None;
        let (folder, prefix, endings) = match layout {
            Layout::Pairs => (root.to_owned(), "", [".in", ".out", ".desc"]),
            Layout::Kattis => {
                let (is_legacy, group) = kattis::place_for_new_tests(root)?;
                let (file, mut folder) = (
                    root.join(kattis::GENERATORS_FILE),
                    root.join("data").join(&group),
                );
                if file.exists() {
                    // Better to refuse now than after the search.
                    with_rule(&file, &group, "banrye")?;
                    folder = file.with_file_name(BESIDE_GENERATORS);
                    rules = Some((file, group));
                }
                let reason = if is_legacy { ".desc" } else { ".yaml" };
                (folder, "banrye-", [".in", ".ans", reason])
            }
            Layout::Polygon => (root.join("tests"), "", ["", ".a", ".desc"]),
        };
        let mut number = 0;
        // A generated test has its number even while it has no file.
        if layout == Layout::Polygon && root.join("problem.xml").exists() {
            let package = polygon::read(root, String::new())?.package;
            let tests = package.iter().flat_map(|it| &it.tests);
            number = tests.filter(|it| it.name.starts_with("tests/")).count();
        }
        fs::create_dir_all(&folder).map_err(cannot(format_args!("make {}", folder.display())))?;
        let entries = sorted_entries(&folder)?;
        if layout == Layout::Kattis && entries.iter().any(|it| it.join("test_group.yaml").exists())
        {
            return Err(FormatError::unsupported(
                &folder,
                "groups, and the format allows no test beside them",
            ));
        }
        Ok(Self {
            folder,
            prefix,
            endings,
            number,
            entries,
            rules,
        })
    }

    /// The input's file, and whether it is new: the folder may have that input already.
    pub fn add(
        &mut self,
        input: &[u8],
        answer: &[u8],
        reason: &str,
    ) -> Result<(PathBuf, bool), Error> {
        let name = |path: &Path| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
        };
        let is_same = |path: &&PathBuf| {
            name(path)
                .find('.')
                .map_or("".into(), |dot| name(path)[dot..].to_owned())
                == self.endings[0]
                && path
                    .metadata()
                    .is_ok_and(|it| it.len() == input.len() as u64)
                && fs::read(path).is_ok_and(|it| it == input)
        };
        if let Some(same) = self.entries.iter().find(is_same) {
            return Ok((same.clone(), false));
        }
        let stem_of = |path: &PathBuf| name(path).split('.').next().unwrap_or_default().to_owned();
        let taken: HashSet<String> = self.entries.iter().map(stem_of).collect();
        let stem = loop {
            self.number += 1;
            let stem = format!("{}{:02}", self.prefix, self.number);
            if !taken.contains(&stem) {
                break stem;
            }
        };
        let rules = (self.rules.as_ref())
            .map(|(file, group)| with_rule(file, group, &stem).map(|text| (file, text)))
            .transpose()?;
        let reason = match self.endings[2] {
            ".yaml" => format!("description: {}\n", serde_json::Value::from(reason)),
            _ => format!("{reason}\n"),
        };
        let paths = self
            .endings
            .map(|ending| self.folder.join(format!("{stem}{ending}")));
        // The input goes last, since it makes the rest a test.
        for (path, content) in paths.iter().zip([input, answer, reason.as_bytes()]).rev() {
            let action = format!("write {}", path.display());
            if !create(path, content).map_err(cannot(&action))? {
                return Err(cannot(action)("another file has just taken that name"));
            }
        }
        if let Some((file, text)) = rules {
            replace(file, &text).map_err(cannot(format_args!("write {}", file.display())))?;
        }
        Ok((paths[0].clone(), true))
    }
}
