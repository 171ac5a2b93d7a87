//! Adds tests to a folder, in one of three layouts. No file that is there is replaced.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::FormatError;
use super::pairs::{create, read_case_file, sorted_entries};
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
}

impl TestWriter {
    pub fn open(root: &Path, layout: Layout) -> Result<Self, Error> {
        let (folder, prefix, endings) = match layout {
            Layout::Pairs => (root.to_owned(), "", [".in", ".out", ".desc"]),
            Layout::Kattis => {
                let reason = if kattis::is_legacy(root)? {
                    ".desc"
                } else {
                    ".yaml"
                };
                (
                    kattis::group_for_new_tests(root)?,
                    "banrye-",
                    [".in", ".ans", reason],
                )
            }
            Layout::Polygon => (root.join("tests"), "", ["", ".a", ".desc"]),
        };
        let mut number = 0;
        // A generated test has its number even while it has no file.
        if layout == Layout::Polygon && root.join("problem.xml").exists() {
            let package = polygon::read(root, String::new())?;
            number = package.fixed.len() + package.single_generators.len();
        }
        fs::create_dir_all(&folder).map_err(cannot(format_args!("make {}", folder.display())))?;
        let entries = sorted_entries(&folder)?;
        if layout == Layout::Kattis && entries.iter().any(|it| it.join("test_group.yaml").exists())
        {
            return Err(FormatError::unsupported(
                &folder,
                "groups, beside which no test may stand",
            ));
        }
        Ok(Self {
            folder,
            prefix,
            endings,
            number,
            entries,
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
                && read_case_file(path).is_ok_and(|it| it == input)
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
        Ok((paths[0].clone(), true))
    }
}
