//! The languages. Each has a file that holds all its rules, and a line in `LANGUAGES`.

pub(crate) mod build_aids;
mod c;
mod c_family;
pub(crate) mod compile;
mod cpp;
mod crates;
mod executable;
mod few_headers;
mod go;
mod headers;
mod java;
mod java_source;
mod javascript;
mod jvm;
mod kotlin;
mod portability;
mod precompiled;
mod python;
mod rust;
pub(crate) mod shim;

use std::fmt::Debug;
use std::path::Path;
use std::process::Command;

use crate::Run;
use crate::cache::Key;
use crate::error::EnvironmentError;
use crate::limits::{Allowance, Limits, ProblemLimits};
use crate::toolchain::{Tool, Toolchain};
use banrye_engine::Error;
use compile::{BuildContext, BuildError, BuildOptions, Built, Imports, NewFeature};
use shim::Shim;

pub(crate) use executable::EXECUTABLE;
pub(crate) use headers::EXTENSIONS as HEADER_EXTENSIONS;
pub use headers::share_include_folders;

/// Of the dialects that share an extension, the first is the default.
const LANGUAGES: &[&[Language]] = &[
    c::DIALECTS,
    cpp::DIALECTS,
    python::DIALECTS,
    java::DIALECTS,
    kotlin::DIALECTS,
    javascript::DIALECTS,
    rust::DIALECTS,
    go::DIALECTS,
    &[EXECUTABLE],
];

/// A language in one dialect, such as C++20 or PyPy.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    /// What users call it, and the tags of problem folders.
    pub names: &'static [&'static str],
    pub extensions: &'static [&'static str],
    pub(super) toolchain: Toolchain,
    /// Language standards, tried in turn until one compiles.
    pub(super) standards: &'static [&'static str],
    /// A source that no working toolchain refuses.
    pub(super) empty_program: &'static str,
    pub(super) allowance: Allowance,
    pub(super) rules: &'static dyn LanguageRules,
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        (self.names, self.standards) == (other.names, other.standards)
    }
}

impl Eq for Language {}

/// How a language is built and run, and how it speaks of its faults.
pub(super) trait LanguageRules: Debug + Sync {
    /// The dialect that a chosen tool stands for, if that is another than the file's.
    fn dialect_for(&self, _tool: &Path) -> Option<Language> {
        None
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Built, BuildError>;

    /// Whether `build` may make a draft of this source. Where it makes none, it rejects it.
    fn may_have_draft(&self, _source: &[u8]) -> bool {
        false
    }

    /// How a source names other files, where that is usual.
    fn imports(&self) -> Option<&'static Imports> {
        None
    }

    fn new_features(&self) -> &'static [NewFeature] {
        &[]
    }

    /// The likely cause of a compile error, where that is plain.
    fn rejection_hint(&self, _source: &str, _complaint: &str) -> Option<String> {
        None
    }

    /// The warm runner, if the language has one, or why it could not be built.
    fn prepare_shim(&self, _tool: &Tool) -> Option<Result<Shim, String>> {
        None
    }

    /// Adds the options and variables that fresh and warm runs have in common.
    fn configure(&self, _command: &mut Command, _options: &BuildOptions, _limits: &Limits) {}

    /// Tells the runtime what to run.
    fn name_target(&self, command: &mut Command, built: &Built) {
        if built.runtime.is_some() {
            command.arg(&built.target);
        }
    }

    /// Resident bytes that are the runtime's own, and are not held against the program.
    fn free_memory(&self) -> u64 {
        0
    }

    /// Whether the executable brings its stack with it, and so needs none from the system.
    fn links_stack(&self) -> bool {
        false
    }

    /// The line of standard error that names the fault, and what it says.
    fn error_line(&self, lines: &[&str]) -> Option<(usize, String)>;

    /// What follows the source's name in the innermost call of a trace: first, a line number.
    fn position<'a>(&self, stderr: &'a str, name: &str) -> Option<&'a str> {
        Some(stderr.split_once(&format!("{name}:"))?.1)
    }

    /// Whether an exception has ended a thread.
    fn has_lost_a_thread(&self, _stderr: &str) -> bool {
        false
    }

    /// The package that a failed run could not import, and how to install it.
    fn missing_package(&self, _stderr: &str, _runtime: &Path) -> Option<(String, String)> {
        None
    }

    /// What the runtime prints when it is refused memory.
    fn out_of_memory(&self) -> Option<&'static str> {
        None
    }

    /// Advice on a failed run that only this language calls for.
    fn hint(&self, _source: &str, _run: &Run) -> Option<String> {
        None
    }

    fn is_c_family(&self) -> bool {
        false
    }

    fn is_jvm(&self) -> bool {
        false
    }
}

/// The first line in which `read` finds something, with its number.
fn first_line(lines: &[&str], read: impl Fn(&str) -> Option<String>) -> Option<(usize, String)> {
    (lines.iter().enumerate()).find_map(|(at, line)| Some((at, read(line)?)))
}

fn text_after<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    Some(line.split_once(marker)?.1.trim())
}

/// The last line that starts with the name of an exception, as interpreters print it.
fn last_exception(lines: &[&str]) -> Option<(usize, String)> {
    let names_one = |line: &&str| {
        let name = line.split([':', ' ']).next().unwrap_or_default();
        (["Error", "Exception", "StopIteration"].iter()).any(|ending| name.ends_with(ending))
    };
    let at = lines.iter().rposition(names_one)?;
    Some((at, lines[at].to_owned()))
}

impl Language {
    pub fn all() -> impl Iterator<Item = Self> {
        LANGUAGES.iter().copied().flatten().copied()
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let has_name =
            |language: &Self| (language.names.iter()).any(|known| known.eq_ignore_ascii_case(name));
        Self::all().find(has_name).ok_or_else(|| {
            let known: Vec<_> = Self::all().map(|language| language.names[0]).collect();
            format!("the language {name:?} is not one of {}", known.join(", "))
        })
    }

    pub fn by_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        Self::all().find(|language| language.extensions.contains(&extension.as_str()))
    }

    /// Why this machine cannot build the language, if that is plain without trying.
    pub fn environment_error(&self) -> Option<EnvironmentError> {
        self.toolchain
            .locate()
            .err()
            .filter(|_| *self != EXECUTABLE)
    }

    /// Changes with the compiler that would build the language.
    pub fn tool_key(&self, chosen: Option<&Path>) -> Result<Key, Error> {
        Ok(Tool::find(&self.toolchain, chosen)?.key(self.names[0]))
    }

    /// The language as a problem folder means it.
    pub fn as_in_folders(self) -> Self {
        if self == cpp::CPP {
            cpp::IN_FOLDERS
        } else {
            self
        }
    }

    /// Another dialect that judges offer for the same files, and that often runs them faster.
    pub fn faster_dialect(self) -> Option<Self> {
        (self == python::CPYTHON).then_some(python::PYPY)
    }

    pub fn is_c_family(&self) -> bool {
        self.rules.is_c_family()
    }

    pub fn is_jvm(&self) -> bool {
        self.rules.is_jvm()
    }
}

impl ProblemLimits {
    pub fn for_language(&self, language: &Language, sanitized: bool) -> Limits {
        self.with_allowance(language.allowance, sanitized)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::limits::MB;

    #[test]
    fn only_the_jvm_is_spared_a_tight_memory_limit() {
        let given = |name, limit| {
            let (rules, language) = (
                ProblemLimits::new(Duration::ZERO, limit),
                Language::named(name),
            );
            rules.for_language(&language.unwrap(), false).memory / MB
        };
        assert_eq!([given("java", 8), given("java", 128)], [512, 272]);
        assert_eq!(given("cpp", 8), 24);
    }
}
