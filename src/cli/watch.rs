//! `--watch`: runs a command again whenever one of its files is saved.
//!
//! It polls by name, which sees an editor that saves by renaming, on any file system.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use super::args::{PartOptions, RunOptions};
use super::output::{self, FAINT, counted, paint};
use super::{Status, conclude, progress};
use banrye_check::task::beside_solution::RULES_FILE;
use banrye_check::task::function::statement_file;
use banrye_engine::Error;
use banrye_run::language::Language;
use banrye_run::sys::INTERRUPTED;
use banrye_run::{Worth, cannot, imported_files};

const POLL: Duration = Duration::from_millis(20);
/// How many polls an editor may take between moving a file away and writing the new one.
const LONGEST_GAP: u32 = 50;
const CASE_EXTENSIONS: [&str; 5] = ["ans", "in", "out", "txt", "yaml"];

type Stamp = Option<(SystemTime, u64)>;

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |file: &PathBuf| {
        let file = file.metadata().ok()?;
        Some((file.modified().ok()?, file.len()))
    };
    files.iter().map(stamp).collect()
}

/// The named files with what they import, and the parts of a named problem folder.
fn files_of(named: &[&Path]) -> Vec<PathBuf> {
    let is_part = |file: &PathBuf| {
        let extension = file.extension().unwrap_or_default();
        Language::by_extension(file).is_some() || CASE_EXTENSIONS.iter().any(|it| extension == *it)
    };
    let mut files = Vec::new();
    for &path in named {
        match fs::read_dir(path) {
            Ok(entries) => files.extend(entries.flatten().map(|it| it.path()).filter(is_part)),
            Err(_) => files.push(path.into()),
        }
    }
    let imported: Vec<_> = files.iter().flat_map(|file| imported_files(file)).collect();
    // A function's examples and rules lie beside it.
    let statements = Vec::from_iter(named.iter().filter_map(|it| statement_file(it)));
    let rules = statements.iter().map(|it| it.with_file_name(RULES_FILE));
    files.extend(rules.filter(|it| it.is_file()));
    files.extend(imported.into_iter().chain(statements));
    files.sort();
    files.dedup();
    files
}

/// Waits until the files are written and back in place.
fn settle(files: &[PathBuf], before: &[Stamp]) {
    let mut last = stamps(files);
    for _ in 0..LONGEST_GAP {
        thread::sleep(POLL);
        let now = stamps(files);
        let is_back = (before.iter().zip(&now)).all(|(old, new)| old.is_none() || new.is_some());
        if is_back && now == last {
            return;
        }
        last = now;
    }
}

/// Runs until interrupted. A save in the middle of a run cuts that run short.
pub(super) fn run(
    named: &[PathBuf],
    supplying: &PartOptions,
    running: &RunOptions,
    command: impl Fn() -> Result<Status, Error>,
) -> Result<Status, Error> {
    let supplying = supplying.given();
    let helpers = (supplying.helpers().into_iter()).filter_map(|(_, helper)| Some(&helper?.path));
    let options = helpers
        .chain(&supplying.constraints)
        .chain(&running.case_file);
    let named: Vec<&Path> = named.iter().chain(options).map(PathBuf::as_path).collect();
    loop {
        let files = files_of(&named);
        let before = stamps(&files);
        let was_saved = AtomicBool::new(false);
        thread::scope(|scope| {
            let polling = thread::Builder::new().spawn_scoped(scope, || {
                while !INTERRUPTED.load(Relaxed) {
                    thread::sleep(POLL);
                    if stamps(&files) != before {
                        was_saved.store(true, Relaxed);
                        INTERRUPTED.store(true, Relaxed);
                    }
                }
            });
            polling.map_err(cannot("start a thread"))?;
            let result = command();
            if !INTERRUPTED.load(Relaxed) {
                conclude(result);
                let count = counted(files.len() as u64, "file");
                output::tell(&paint(FAINT, format!("\nWatching {count}. Ctrl-C stops.")));
                progress::make_build_aids(Worth::All);
            }
            Ok::<_, Error>(())
        })?;
        if !was_saved.load(Relaxed) {
            return Ok(Status::Interrupted);
        }
        // Should the user have asked to stop as well, the supervisor sets this again.
        INTERRUPTED.store(false, Relaxed);
        settle(&files, &before);
        output::tell(&paint(FAINT, "\n──── saved; running again ────\n"));
    }
}
