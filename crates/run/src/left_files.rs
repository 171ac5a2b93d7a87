//! The files that a program writes in its scratch folder, for those that are called to write some.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::encoding::read_file;
use crate::fresh::run_fresh;
use crate::limits::{Limits, MOST_BYTES};
use crate::runner::Job;
use crate::sys::Launch;
use crate::warm_or_fresh::WarmOrFresh;
use crate::{Run, cannot};
use banrye_engine::Error;

/// By their names.
pub type LeftFiles = BTreeMap<String, Vec<u8>>;

pub(crate) fn scratch_of(launch: &Launch<'_>) -> Option<PathBuf> {
    launch.command.get_current_dir().map(PathBuf::from)
}

/// Call it once the program has ended. Files that the job put there are left out.
pub(crate) fn collect(scratch: Option<&Path>, job: Job<'_>) -> Result<LeftFiles, Error> {
    let entries = scratch.map(fs::read_dir).transpose();
    let entries = entries.map_err(cannot("read a scratch folder"))?;
    let mut files = LeftFiles::new();
    for entry in entries.into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        // It is read with banrye's rights, so it must not be a link.
        if entry.file_type().is_ok_and(|it| it.is_file()) && job.files.iter().all(|it| it.0 != name)
        {
            files.insert(name, read_file(&entry.path(), MOST_BYTES)?);
        }
    }
    Ok(files)
}

impl WarmOrFresh {
    /// One fresh run, and the files that it leaves.
    pub fn run_for_files(&self, job: Job<'_>, limits: &Limits) -> Result<(Run, LeftFiles), Error> {
        self.runner.with_launch(job, limits, |launch| {
            let scratch = scratch_of(&launch);
            let run = run_fresh(launch, job.input, &self.program().watched(limits))?;
            Ok((run, collect(scratch.as_deref(), job)?))
        })
    }
}
