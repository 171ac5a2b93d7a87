//! Measures the time limit of a package that states none.

use std::sync::Arc;
use std::time::Duration;

use super::grid::{Grid, Row};
use crate::formats::description::Description;
use crate::formats::submission::{Grade, Timing};
use crate::listener::{Listener, News};
use crate::task::{LocatedProblem, OpenOptions};
use banrye_engine::Error;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;
use banrye_run::{Key, Memo};

/// The slowest run that the limit must leave room for. One that was stopped says nothing.
pub fn slowest_in_time<'a>(rows: &'a [Row<'a>]) -> Option<(Duration, &'a Row<'a>)> {
    let ended = |row: &&Row<'_>| {
        row.marks
            .iter()
            .flatten()
            .flatten()
            .all(|it| it.grade != Grade::Tle)
    };
    let rows = rows
        .iter()
        .filter(|row| row.submission.sets_time_limit)
        .filter(ended);
    rows.filter_map(|row| Some((row.slowest()?, row)))
        .max_by_key(|it| it.0)
}

/// The accepted submissions that pass every test, the quickest first.
pub fn sound_accepted(rows: &[Row<'_>]) -> Vec<String> {
    let mut sound: Vec<_> = rows
        .iter()
        .filter(|it| it.submission.is_accepted() && it.has_only(Grade::Ac))
        .collect();
    // Times are too rough to choose by alone.
    sound.sort_by_key(|it| {
        (
            it.slowest().unwrap_or_default().as_millis() / 250,
            !it.submission.source.is_c_family(),
        )
    });
    sound
        .iter()
        .map(|it| it.submission.source.name.clone())
        .collect()
}

/// A file of data is known by its size and its time, since there may be gigabytes.
fn key_of(parts: &Description) -> Option<blake3::Hash> {
    let mut key = Key::new("time-limit-1");
    let sources = parts
        .submissions
        .iter()
        .filter(|it| it.sets_time_limit)
        .map(|it| &it.source);
    for source in sources.chain(&parts.checker) {
        let tool = source
            .language
            .clone()
            .ok()
            .flatten()
            .and_then(|it| it.tool_key(None).ok());
        key = key
            .with_path(&source.path)
            .with(tool.map_or([0; 32], |it| it.hash().into()));
        key = key.clone().with_file(&source.path).unwrap_or(key);
    }
    for file in parts
        .fixed
        .iter()
        .flat_map(|pair| [&pair.input].into_iter().chain(&pair.answer))
    {
        let facts = file.metadata().ok()?;
        key = key
            .with_path(file)
            .with(format!("{} {:?}", facts.len(), facts.modified().ok()?));
    }
    Some(
        key.with(format!("{:?} {}", parts.comparison, parts.limits.memory_mb))
            .hash(),
    )
}

/// The same problem with its time limit, and with references that are known to pass its tests.
pub fn with_time_limit(
    target: LocatedProblem,
    plan: &Plan,
    monitor: &Arc<Monitor>,
    listener: Listener<'_>,
) -> Result<LocatedProblem, Error> {
    let LocatedProblem::Files(mut parts) = target else {
        return Ok(target);
    };
    let Some(
        timing @ Timing {
            is_stated: false, ..
        },
    ) = parts.timing
    else {
        return Ok(LocatedProblem::Files(parts));
    };
    let (memo, key) = (Memo::open(), key_of(&parts));
    let known = key.and_then(|key| serde_json::from_slice(&memo.get(&key)?).ok());
    let (slowest, sound): (Option<Duration>, Vec<String>) = match known {
        Some(known) => known,
        None => {
            listener(News::Remark(
                "The package states no time limit; running its submissions to find it.",
            ));
            listener(News::Begins {
                subject: &parts.name,
                plan,
                monitor,
            });
            let task = LocatedProblem::Files(parts.clone()).open(&OpenOptions {
                jobs: plan.jobs,
                ..OpenOptions::new(monitor)
            })?;
            let submissions = parts.submissions.iter().filter(|it| it.sets_time_limit);
            let rows = Grid::new(&*task, &parts.home, plan, monitor, 1)
                .run(submissions, parts.limits.time)?;
            let found = (slowest_in_time(&rows).map(|it| it.0), sound_accepted(&rows));
            if let Some((key, value)) = key.zip(serde_json::to_vec(&found).ok()) {
                memo.put(&key, &value);
            }
            found
        }
    };
    if let Some(slowest) = slowest {
        parts.limits.time = timing.limit_for(slowest);
    }
    let (limit, basis) = (
        parts.limits.time.as_secs_f64(),
        slowest.map(|it| it.as_secs_f64()),
    );
    parts.notes.push(match basis {
        Some(slowest) => format!("The time limit of {limit} s comes from the package's submissions, the slowest of which took {slowest:.2} s here."),
        None => format!("No submission could show the time limit, so it is taken to be {limit} s; pass --time-limit."),
    });
    if !sound.is_empty() {
        parts.choose_references(&sound);
    }
    Ok(LocatedProblem::Files(parts))
}
