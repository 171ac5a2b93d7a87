//! The command that repeats a finding, quoted for a shell.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use super::abbreviate::can_be_typed;
use super::quoting::quoted;
use crate::cli::args::{FolderOptions, PartOptions, RunOptions, SearchOptions};
use crate::cli::values::{TypedCase, name_of};
use banrye_check::formats::problem_program::SourceFile;
use banrye_check::task::LocatedProblem;
use banrye_engine::search::plan::Plan;
use banrye_run::confinement::{self, Settings};

#[derive(Clone, Default)]
pub(in crate::cli) struct Again {
    words: Vec<String>,
    /// The `--cases` that reaches the finding, for a command that cannot be given the input.
    cases: Option<u64>,
}

impl fmt::Display for Again {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { allowed, is_off } = confinement::settings();
        let allow = |again: Self, place: &PathBuf| again.word("--allow").path(place);
        let whole = (allowed.iter().fold(self.clone(), allow)).flag("--unconfined", *is_off);
        write!(formatter, "banrye {}", whole.words.join(" "))
    }
}

impl Again {
    pub fn check(problem: &OsStr, solution: &Path) -> Self {
        Self::default()
            .word("check")
            .path(problem.as_ref())
            .path(solution)
    }

    pub fn stress(solution: &Path) -> Self {
        Self::default().word("stress").path(solution)
    }

    /// The options by which the problem was found.
    pub fn finding(self, target: &LocatedProblem, folders: &FolderOptions) -> Self {
        match target {
            LocatedProblem::Files(_) => self.folders(folders),
            LocatedProblem::BuiltIn(_) => self,
        }
    }

    pub fn word(mut self, word: impl AsRef<OsStr>) -> Self {
        self.words.push(quoted(word.as_ref()));
        self
    }

    pub fn path(self, path: &Path) -> Self {
        match path.as_os_str().as_encoded_bytes().starts_with(b"-") {
            true => self.word(Path::new(".").join(path)),
            false => self.word(path),
        }
    }

    pub fn option(self, name: &str, value: Option<impl AsRef<OsStr>>) -> Self {
        match value {
            Some(value) => self.word(name).word(value),
            None => self,
        }
    }

    fn flag(self, name: &str, is_set: bool) -> Self {
        if is_set { self.word(name) } else { self }
    }

    pub fn then(mut self, more: &Self) -> Self {
        self.words.extend_from_slice(&more.words);
        self
    }

    pub fn folders(self, folders: &FolderOptions) -> Self {
        self.option("--archive", folders.archive.as_ref())
            .option("--testlib", folders.testlib.as_ref())
    }

    pub fn supplying(self, supplying: &PartOptions) -> Self {
        let with_arguments = |helper: &SourceFile| {
            let words = [&helper.name]
                .into_iter()
                .chain(&helper.arguments)
                .map(String::as_str);
            // A shell would want `{seed}` quoted, but only `shlex` splits these words again.
            let is_plain = |word: &str| {
                !word.is_empty()
                    && !word.contains(|it: char| it.is_whitespace() || "'\"\\#".contains(it))
            };
            let words = words.map(|word| {
                if is_plain(word) {
                    Some(word.into())
                } else {
                    shlex::try_quote(word).ok()
                }
            });
            let joined = words
                .collect::<Option<Vec<_>>>()
                .map(|words| words.join(" "))
                .filter(|_| !helper.arguments.is_empty());
            joined.map_or(helper.path.clone(), Into::into)
        };
        (supplying.given().helpers().into_iter())
            .fold(self, |again, (name, helper)| {
                again.option(name, helper.map(with_arguments))
            })
            .option("--input", supplying.input.as_ref())
            .option("--constraints", supplying.constraints.as_ref())
    }

    pub fn searching(self, search: &SearchOptions) -> Self {
        self.option("--corpus", search.corpus.as_ref())
            .option("--only", search.only.and_then(name_of))
            .option(
                "--shard",
                search
                    .shard
                    .map(|shard| format!("{}/{}", shard.index + 1, shard.count)),
            )
            .shrinking(search)
    }

    pub fn shrinking(self, search: &SearchOptions) -> Self {
        self.option(
            "--shrink-time",
            search
                .shrink_time
                .map(|time| format!("{}s", time.as_secs_f64())),
        )
    }

    pub fn running(self, running: &RunOptions) -> Self {
        self.option(
            "--language",
            running.language.map(|language| language.names[0]),
        )
        .option("--compiler", running.compiler.as_ref())
        .option("--flags", running.flags.as_ref().map(|flags| &flags.typed))
        .flag("--sanitize", running.sanitize)
        .flag("--no-sanitize", running.no_sanitize)
        .option("--compare", running.compare.and_then(name_of))
        .flag("--fresh", running.fresh)
        .option(
            "--time-limit",
            running
                .time_limit
                .map(|time| format!("{}s", time.as_secs_f64())),
        )
        .option(
            "--memory-limit",
            running.memory_limit.map(|megabytes| megabytes.to_string()),
        )
        .option(
            "--tolerance",
            running.tolerance.map(|error| format!("{error:e}")),
        )
    }

    /// Reaches the finding by searching again, as far as the `cases` that were tried.
    pub fn by_search(self, plan: &Plan, cases: u64) -> Self {
        let last = plan
            .shard
            .indexes(0..u64::MAX)
            .nth(cases.saturating_sub(1) as usize);
        Self {
            cases: last.map(|last| last + 1),
            ..self
        }
    }

    /// The whole command, for a finding whose input is typed in it or was saved in a file.
    pub(super) fn command(&self, seed: u64, input: &[u8], saved: Option<&Path>) -> String {
        let again = self.clone().option("--seed", Some(seed.to_string()));
        let again = match again.cases {
            Some(cases) => again.option("--cases", Some(cases.to_string())),
            None if can_be_typed(input) => again.option(
                "--case",
                Some(TypedCase::spelled(&String::from_utf8_lossy(input))),
            ),
            None => again.option("--case-file", saved),
        };
        again.to_string()
    }
}
