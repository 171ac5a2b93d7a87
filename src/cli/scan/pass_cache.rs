//! Remembers which files have passed, so that a scan repeats no work and can be resumed.

use std::path::Path;

use ignore::WalkBuilder;

use super::walk::NumberedFile;
use crate::cli::args::{RunOptions, SearchOptions};
use crate::cli::report::Again;
use banrye_check::past_findings::PastFindings;
use banrye_check::task::LocatedProblem;
use banrye_run::{Key, Memo, imported_files};

/// One file's place in the memory.
pub(super) struct RememberedPass<'a> {
    memo: &'a Memo,
    key: blake3::Hash,
}

fn with_folder(key: Key, folder: &Path) -> Option<Key> {
    let mut walk = WalkBuilder::new(folder);
    let entries = walk
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .build();
    let mut files = entries.flatten().filter(|entry| entry.path().is_file());
    files.try_fold(key, |key, file| {
        let name = file.path().strip_prefix(folder).ok()?;
        key.with_path(name).with_file(file.path()).ok()
    })
}

impl<'a> RememberedPass<'a> {
    /// A pass holds for the same source, compiler, problem and options, wherever the file lies,
    /// until there is a new finding for the problem.
    pub fn of(
        memo: &'a Memo,
        solution: &NumberedFile,
        target: &LocatedProblem,
        search: &SearchOptions,
        running: &RunOptions,
        findings: &PastFindings,
    ) -> Option<Self> {
        let compiler = running.compiler.as_deref();
        let budget = (search.time, search.cases, search.plan().only, search.seed);
        let mut key = (solution.language.tool_key(compiler).ok()?)
            .with("pass-4")
            .with(findings.fingerprint().as_bytes())
            .with(solution.number.unwrap_or(0).to_le_bytes())
            .with(format!("{budget:?}"))
            .with(Again::default().running(running).to_string());
        for file in [solution.path.clone()]
            .iter()
            .chain(&imported_files(&solution.path))
        {
            key = key.with_file(file).ok()?;
        }
        if let LocatedProblem::Files(parts) = target {
            key = with_folder(key, &parts.home)?;
            if let Some(function) = &parts.function {
                key = key
                    .with(&function.rules)
                    .with(format!("{:?}", function.examples));
            }
        }
        if let Some(corpus) = &search.corpus {
            key = with_folder(key, corpus)?;
        }
        let key = key.hash();
        Some(Self { memo, key })
    }

    pub fn is_remembered(&self) -> bool {
        self.memo.get(&self.key).is_some_and(|it| it == [1])
    }

    pub fn record(&self, has_passed: bool) {
        self.memo.put(&self.key, &[u8::from(has_passed)]);
    }
}
