//! The command that repeats a finding, quoted for a shell.

use std::ffi::OsStr;
use std::path::Path;

use crate::cli::args::{Folders, Running, Searching};
use crate::cli::output::printable;

#[derive(Clone, Default)]
pub(in crate::cli) struct Again(Vec<String>);

fn quoted(word: &OsStr) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-+./:,@".contains(letter);
    match word.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.into(),
        Some(text) if printable(text) == text && !text.contains('\n') => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        // Only this form of quoting can spell a control character without printing it.
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

impl Again {
    pub fn word(mut self, word: impl AsRef<OsStr>) -> Self {
        self.0.push(quoted(word.as_ref()));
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
        self.0.extend_from_slice(&more.0);
        self
    }

    pub fn folders(self, folders: &Folders) -> Self {
        self.option("--archive", folders.archive.as_ref())
            .option("--testlib", folders.testlib.as_ref())
    }

    pub fn searching(self, search: &Searching) -> Self {
        self.option("--corpus", search.corpus.as_ref())
            .option("--only", search.only.map(|only| only.name()))
            .option(
                "--shard",
                search
                    .shard
                    .map(|shard| format!("{}/{}", shard.index + 1, shard.count)),
            )
            .option(
                "--shrink-time",
                search
                    .shrink_time
                    .map(|time| format!("{}s", time.as_secs_f64())),
            )
    }

    pub fn running(self, running: &Running) -> Self {
        self.option(
            "--language",
            running.language.map(|language| language.names[0]),
        )
        .option("--compiler", running.compiler.as_ref())
        .option("--flags", running.flags.as_ref().map(|flags| &flags.typed))
        .flag("--sanitize", running.sanitize)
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

    pub fn command(&self, seed: u64, cases: u64) -> String {
        format!("banrye {} --seed {seed} --cases {cases}", self.0.join(" "))
    }
}
