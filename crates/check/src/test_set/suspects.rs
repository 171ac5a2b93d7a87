//! The solutions that a test set should fail.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::candidates::{Candidate, Goal};
use super::mutants::mutants;
use crate::formats::description::Description;
use crate::formats::problem_program::SourceFile;
use crate::formats::submission::Grade;
use crate::submissions::grid::{build_solution, mark};
use crate::task::{AnySubject, Task};
use banrye_engine::search::parallel::Workers;
use banrye_engine::{Error, NoVerdict};
use banrye_run::encoding::{decode, read_file};
use banrye_run::limits::MB;
use banrye_run::{BuildError, cannot, imported_files};

pub struct Suspect {
    pub name: String,
    pub goal: Goal,
    pub subject: Box<AnySubject>,
    /// A wrong submission's.
    pub source: Option<SourceFile>,
}

impl Suspect {
    pub fn is_mutant(&self) -> bool {
        matches!(self.goal, Goal::Mutant(_))
    }

    /// A mutant may print what no checker was written for, which is no reason to stop.
    pub fn forgiving<T: Default>(&self, result: Result<T, Error>) -> Result<T, Error> {
        match result {
            Err(Error::Problem(_) | Error::CannotRun(_)) if self.is_mutant() => Ok(T::default()),
            result => result,
        }
    }

    pub fn fails(&self, task: &dyn Task, candidate: &Candidate) -> Result<bool, Error> {
        self.forgiving(
            match mark(task, &*self.subject, &candidate.input, &candidate.answer) {
                Ok(mark) => Ok(mark.grade != Grade::Ac),
                Err(NoVerdict::Skip(_)) => Ok(false),
                Err(NoVerdict::Error(error)) => Err(error),
            },
        )
    }
}

/// Those that cannot run get a note.
pub fn wrong_submissions(
    task: &dyn Task,
    parts: Option<&Description>,
    time_limit: Option<Duration>,
    workers: Workers<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<Suspect>, Error> {
    let known = task.known_faults().into_iter();
    let mut subjects = Vec::from_iter(known.map(|(name, subject)| (name, subject, None)));
    let wrong = parts
        .iter()
        .flat_map(|it| &it.submissions)
        .filter(|it| it.must_fail());
    let build =
        |source: &SourceFile| build_solution(task, source, time_limit, true, workers.monitor);
    for (source, built) in workers.map(wrong, |it| Ok((&it.source, build(&it.source))))? {
        let name = source.name.clone();
        match built {
            Ok(solution) => subjects.push((name, Box::new(solution), Some(source.clone()))),
            Err(BuildError::Rejected(_)) => {
                notes.push(format!("{name} is left out: it does not compile."))
            }
            Err(BuildError::Error(error)) => {
                notes.push(format!(
                    "{name} is left out: {}.",
                    error.to_string().replace(&format!("{name}: "), "")
                ));
            }
        }
    }
    let suspect = |(at, (name, subject, source))| Suspect {
        name,
        goal: Goal::Wrong(at),
        subject,
        source,
    };
    Ok(subjects.into_iter().enumerate().map(suspect).collect())
}

/// Up to `count` that compile, with their sources in `folder`.
pub fn mutants_of(
    original: &SourceFile,
    task: &dyn Task,
    (count, seed): (usize, u64),
    time_limit: Duration,
    folder: &Path,
    workers: Workers<'_>,
) -> Result<Vec<Suspect>, Error> {
    let Some(language) = original.language()? else {
        return Ok(Vec::new());
    };
    let text = decode(&read_file(&original.path, MB)?);
    let all = mutants(&text, language.extensions.contains(&"py"), seed);
    let (mut untried, mut built) = (all.enumerate().take(2 * count).peekable(), Vec::new());
    while built.len() < count && untried.peek().is_some() {
        let batch: Vec<_> = untried.by_ref().take(count - built.len()).collect();
        let batch = workers.map(batch.into_iter(), |(at, mutant)| {
            let own = folder.join(at.to_string());
            let beside = |file: &Path| own.join(file.file_name().unwrap_or_default());
            let write = || {
                fs::create_dir(&own)?;
                for file in imported_files(&original.path) {
                    fs::copy(&file, beside(&file))?;
                }
                fs::write(beside(&original.path), &mutant.source)
            };
            write().map_err(cannot("write a mutant"))?;
            let name = format!("{}:{}", original.name, mutant.change);
            let source = SourceFile {
                path: beside(&original.path),
                ..original.clone()
            };
            let built = build_solution(task, &source, Some(time_limit), true, workers.monitor);
            Ok(built.ok().map(|it| Suspect {
                name,
                goal: Goal::Mutant(at),
                subject: Box::new(it),
                source: None,
            }))
        })?;
        built.extend(batch.into_iter().flatten());
    }
    Ok(built)
}
