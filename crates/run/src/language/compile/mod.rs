//! The steps that languages build with, and whose fault it is when one fails.

mod built;
mod data_files;
mod local_imports;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub(crate) use built::{Built, Runtime};
pub(crate) use data_files::DataFiles;
pub use data_files::ProgramFolder;
pub(crate) use local_imports::{Imports, Neighbours};

use super::Language;
use crate::cache::{self, CachedFolder, Key};
use crate::error::EnvironmentError;
use crate::limits::MB;
use crate::sys::Access;
use crate::toolchain::{Tool, Version, run_tool};
use crate::{Harness, confinement, environment};
use banrye_engine::Error;

pub(crate) const LARGEST_SOURCE: u64 = 16 * MB;

/// How compilers and linkers say that the machine, or a flag, is at fault.
const CANNOT_WORK: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Killed signal terminated",
    "virtual memory exhausted",
    "out of memory allocating",
    "internal compiler error",
    "sorry, unimplemented",
    "cannot execute",
    "ld: cannot find",
    "linker `cc` not found",
    "linker `link.exe` not found",
    "m.lib",
    "xcrun: error",
    "unrecognized command-line option",
    "unrecognized command line option",
    "error: unknown argument",
    "' in '-std=",
    "argument for `--edition` must be",
    "Error occurred during initialization of VM",
    "failed to initialize build cache",
];
const REFUSED: &[&str] = &["ermission denied", "Operation not permitted"];

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    pub language: Option<Language>,
    pub compiler: Option<PathBuf>,
    pub flags: Vec<String>,
    pub sanitize: bool,
    /// Whether every uninitialised local of C or C++ holds a pattern.
    pub fills_locals: bool,
    /// Where `testlib.h` is, if not beside the source.
    pub testlib_folder: Option<PathBuf>,
    /// A folder that is searched for `testlib.h` before any other, the source's own included.
    pub include_first: Option<PathBuf>,
    /// The folder that is the program, if one is. Its files are the program's to read.
    pub folder: Option<ProgramFolder>,
    /// Whether to prepare a warm runner too.
    pub warm: bool,
    /// One of a problem's own programs, which may import its neighbours and must repeat itself.
    pub helper: bool,
    /// For [`build_draft`](crate::build_draft) to set.
    pub is_draft: bool,
    pub harness: Option<Arc<dyn Harness>>,
}

impl BuildOptions {
    /// The source inside its driver, if it only defines a function.
    pub(crate) fn driven_source(&self) -> Option<&str> {
        self.harness.as_ref()?.source()
    }
}

#[derive(Debug)]
pub enum BuildError {
    /// The source does not compile, in the compiler's words.
    Rejected(String),
    Error(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<EnvironmentError> for BuildError {
    fn from(environment_error: EnvironmentError) -> Self {
        Self::Error(environment_error.into())
    }
}

/// Words by which an old compiler refuses something that judges' compilers know.
#[derive(Debug)]
pub(crate) struct NewFeature {
    pub complaint: &'static str,
    pub since: Version,
}

/// One source file on its way to being built.
#[derive(Clone)]
pub(crate) struct BuildContext<'a> {
    pub path: &'a Path,
    pub source: &'a str,
    pub language: Language,
    pub tool: &'a Tool,
    pub options: &'a BuildOptions,
    pub data: &'a DataFiles,
    /// What the tool may reach beside the folder of the build.
    pub access: Access,
}

impl BuildContext<'_> {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    pub fn key(&self) -> Key {
        (self.tool.key(self.language.names[0]).with(self.source))
            .with_all(self.language.standards)
            .with_all(&self.options.flags)
            // What the tool may read can decide what it makes, or whether it works at all.
            .with(format!("{:?}", confinement::settings()))
    }

    fn neighbours(&self) -> Neighbours {
        let imports = self.language.rules.imports();
        imports.map_or_else(Neighbours::default, |it| {
            Neighbours::of(self.path, self.source, it)
        })
    }

    fn with_note_on(&self, neighbours: &Neighbours, mut built: Built) -> Built {
        if !self.options.helper {
            built.notes.push(one_file_note(&neighbours.names()));
        }
        built
    }

    /// Builds with the files that the source names. A solution is first tried alone, as at a judge,
    /// since the other solutions in its folder may have any names.
    pub fn with_neighbours(
        &self,
        copy_name: &str,
        build: impl Fn(&Neighbours) -> Result<Built, BuildError>,
    ) -> Result<Built, BuildError> {
        let neighbours = || self.neighbours().without(copy_name);
        if self.options.helper {
            return build(&neighbours());
        }
        match build(&Neighbours::default()) {
            Err(alone @ BuildError::Rejected(_)) => match neighbours() {
                none if none.is_empty() => Err(alone),
                found => Ok(self.with_note_on(&found, build(&found)?)),
            },
            done => done,
        }
    }

    /// The cached build, or a new one by `compile` in a folder that holds the copy. The target is
    /// that folder.
    pub fn cached(
        &self,
        key: Key,
        copy_name: &str,
        compile: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<Built, BuildError> {
        let key = self.data.add_to(key);
        let cached = CachedFolder::get(&key, |folder| {
            for (name, content) in &self.data.contents {
                cache::write(&folder.join(name), content)?;
            }
            cache::write(&folder.join(copy_name), self.source.as_bytes())?;
            compile(folder).map_err(|error| match error {
                BuildError::Rejected(message) => {
                    let own_name = self.path.file_name().unwrap_or_default().to_string_lossy();
                    let message = message.replace(&format!("{}/", folder.display()), "");
                    BuildError::Rejected(message.replace(copy_name, &own_name))
                }
                error => error,
            })
        })?;
        let built = Built::in_place(&cached.folder, key);
        Ok(Built {
            source_name: copy_name.into(),
            cached: Some(cached),
            ..built
        })
    }

    /// Builds for an interpreter, which only checks the syntax.
    pub fn script(&self, copy_name: &str, check: &[&str]) -> Result<Built, BuildError> {
        let flags = &self.options.flags;
        let built = self.cached(self.key().with(copy_name), copy_name, |folder| {
            let mut command = self.tool.command();
            command.args(flags).args(check).arg(copy_name);
            self.compile(command, folder)
        })?;
        Ok(Built {
            runtime: Some(Runtime {
                path: self.tool.path.clone(),
                options: flags.clone(),
            }),
            ..built.running(copy_name)
        })
    }

    /// Makes a script run where it lies if it imports a neighbour, which a solution does only if it
    /// `needs_more` than its runtime has, or if it is a helper with `signs` of looking around. Only
    /// a file in UTF-8 can.
    pub fn among_neighbours(&self, copy: Built, needs_more: bool, signs: &[&str]) -> Built {
        if (!needs_more && !self.options.helper) || self.options.driven_source().is_some() {
            return copy;
        }
        let neighbours = self.neighbours();
        let looks_around = self.options.helper && signs.iter().any(|it| self.source.contains(it));
        if (neighbours.is_empty() && !looks_around) || fs::read_to_string(self.path).is_err() {
            return copy;
        }
        let built = Built {
            runtime: copy.runtime,
            can_be_warm: copy.can_be_warm,
            notes: copy.notes,
            readable: [copy.readable, neighbours.paths(), neighbours.packages()].concat(),
            listable: neighbours.folders(),
            ..Built::in_place(self.path, neighbours.add_to(copy.key).with_path(self.path))
        };
        self.with_note_on(&neighbours, built)
    }

    /// Tries each standard of the language. The complaint with the fewest errors is reported.
    pub fn under_any_standard(
        &self,
        compile: impl Fn(&str) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let (mut complaints, mut unknown_standard) = (Vec::new(), None);
        for standard in self.language.standards {
            match compile(standard) {
                Err(BuildError::Rejected(complaint)) => complaints.push(complaint),
                Err(error) if error.names_standard(standard) => {
                    unknown_standard.get_or_insert(error);
                }
                done => return done,
            }
        }
        let errors = |complaint: &String| complaint.matches("error").count();
        let best = complaints.into_iter().min_by_key(errors);
        (best.map(BuildError::Rejected).or(unknown_standard)).map_or(Ok(()), Err)
    }

    /// Runs the language's tool on the copy of the source.
    pub fn compile(&self, command: Command, folder: &Path) -> Result<(), BuildError> {
        run_compiler(command, folder, self.source, &self.access).map_err(|error| match &error {
            BuildError::Rejected(complaint) => self.too_old(complaint).map_or(error, Into::into),
            BuildError::Error(_) => error,
        })
    }

    fn too_old(&self, complaint: &str) -> Option<EnvironmentError> {
        let complaint = complaint.replace(['‘', '’'], "'");
        let (feature, line) = self
            .language
            .rules
            .new_features()
            .iter()
            .find_map(|feature| {
                let mut lines = complaint.split_inclusive('\n');
                let line = lines.find(|line| line.contains(feature.complaint))?;
                (self.tool.is_older_than(feature.since)).then_some((feature, line))
            })?;
        Some(EnvironmentError::OldTool {
            file: self.path.into(),
            tool: self.tool.path.clone(),
            needed: feature.since.to_string(),
            said: line.rsplit("error: ").next()?.trim().into(),
        })
    }
}

pub(super) fn one_file_note(others: &str) -> String {
    format!("Judges take one file, so they would not find {others}.")
}

impl BuildError {
    /// For a complaint that is known not to be about the user's source.
    pub(crate) fn of_machine(tool: &Path, complaint: &str) -> Self {
        let words: Vec<_> = complaint.split_whitespace().take(60).collect();
        let said = match words.is_empty() {
            true => "it fails and prints no message".into(),
            false => words.join(" "),
        };
        let tool = tool.into();
        Self::from(match confinement::is_on() {
            true => EnvironmentError::ToolFailsConfined { tool, said },
            false => EnvironmentError::ToolCannotWork { tool, said },
        })
    }

    /// Whether the compiler refused this standard itself, being older than it.
    fn names_standard(&self, standard: &str) -> bool {
        matches!(self, Self::Error(error) if matches!(error.cause(),
            Some(EnvironmentError::ToolCannotWork { said, .. }) if said.contains(standard)))
    }
}

/// Runs a compiler on `source` in a build folder, which also takes its temporary files.
pub(crate) fn run_compiler(
    mut command: Command,
    folder: &Path,
    source: &str,
    access: &Access,
) -> Result<(), BuildError> {
    environment::work_in(&mut command, folder);
    let (tool, mut access) = (PathBuf::from(command.get_program()), access.clone());
    access.writable.push(folder.into());
    access.is_compiler = true;
    let run = run_tool(command, b"", Some(access))?;
    if run.succeeded() {
        return Ok(());
    }
    let message = format!("{}{}", String::from_utf8_lossy(&run.stdout), run.stderr);
    confinement::check_moves(&tool, &message)?;
    // Compilers quote the source and its headers, whose words prove nothing.
    let line_with = |signs: &[&str]| {
        let signs = || signs.iter().filter(|words| !source.contains(*words));
        let mut own_lines = message.lines().filter(|line| !line.contains(" | "));
        let line = own_lines.find(|line| signs().any(|words| line.contains(words)));
        line.map(|line| line.trim().to_owned())
    };
    Err(match (line_with(CANNOT_WORK), line_with(REFUSED)) {
        (Some(said), _) => EnvironmentError::ToolCannotWork { tool, said }.into(),
        (_, Some(said)) => EnvironmentError::ToolWasRefused { tool, said }.into(),
        _ => BuildError::Rejected(message),
    })
}
