//! A package's time limit: measured if it states none, and set beside its submissions' times.

use std::sync::Arc;
use std::time::Duration;

use super::grid::{Grid, Times};
use super::row::Row;
use crate::formats::description::Description;
use crate::formats::submission::Timing;
use crate::listener::{Listener, News};
use crate::task::files::Files;
use crate::task::{LocatedProblem, OpenOptions};
use banrye_engine::Error;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Workers;
use banrye_engine::search::plan::Plan;
use banrye_run::{Key, Memo};

/// The slowest run that the limit must leave room for. One that was stopped says nothing.
pub(super) fn slowest_in_time<'a>(rows: &'a [Row<'a>]) -> Option<(Duration, &'a Row<'a>)> {
    let rows = rows
        .iter()
        .filter(|row| row.submission.sets_time_limit && !row.was_stopped());
    rows.filter_map(|row| Some((row.slowest()?, row)))
        .max_by_key(|it| it.0)
}

/// The accepted submissions that pass every test, the quickest first.
pub(super) fn sound_accepted(rows: &[Row<'_>]) -> Vec<String> {
    let mut sound: Vec<_> = rows
        .iter()
        .filter(|it| it.submission.is_accepted() && it.is_as_expected())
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
    let mut key = Key::new("time-limit-2");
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
    for test in &parts.package.as_ref()?.tests {
        if let Some(recipe) = &test.recipe {
            key = key
                .with_all(&recipe.generator.arguments)
                .with(recipe.seed.to_le_bytes());
            key = key.with_file(&recipe.generator.path).ok()?;
        }
        for file in [&test.input].into_iter().chain(&test.answer) {
            key = match parts.package.as_ref()?.is_made(file) {
                // Its name is a hash of its text, or of its place.
                true => key.with_path(file.file_name()?.as_ref()),
                false => {
                    let facts = file.metadata().ok()?;
                    key.with_path(file).with(format!(
                        "{} {:?}",
                        facts.len(),
                        facts.modified().ok()?
                    ))
                }
            };
        }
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
            let stored = Description {
                is_stored_only: true,
                ..*parts.clone()
            };
            let jobs = plan.jobs;
            let task = Files::open(
                stored,
                &OpenOptions {
                    jobs,
                    ..OpenOptions::new(monitor)
                },
            )?;
            let grid = Grid::new(
                &task,
                Workers {
                    jobs,
                    batch: 1,
                    monitor,
                },
                Some(1),
            );
            let submissions = parts.submissions.iter().filter(|it| it.sets_time_limit);
            let times = Times {
                limit: parts.limits.time,
                stop_at: parts.limits.time,
            };
            let rows = grid.run(grid.builds_of_jury(), submissions, times, &|_| Ok(()))?;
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

/// Which limits separate the submissions that must be in time from those that must not.
pub(super) fn about_time(rows: &[Row<'_>], timing: &Timing, limit: Duration) -> Vec<String> {
    let limit = limit.as_secs_f64();
    let how = if timing.is_stated {
        "as stated"
    } else {
        "as measured here"
    };
    let mut lines = vec![format!("The time limit is {limit} s, {how}.")];
    let Some((low, row)) = slowest_in_time(rows).map(|(time, row)| (time.as_secs_f64(), row))
    else {
        return lines;
    };
    lines.push(format!(
        "The slowest submission that must be in time takes {low:.2} s: {}.",
        row.submission.source.name
    ));
    let slow = rows.iter().filter(|it| it.submission.must_time_out());
    let Some((high, row)) = slow
        .filter_map(|it| Some((it.slowest()?, it)))
        .min_by_key(|it| it.0)
    else {
        return lines;
    };
    let (high, or_more) = (
        high.as_secs_f64(),
        if row.was_stopped() { " or more" } else { "" },
    );
    lines.push(format!(
        "The quickest that must time out takes {high:.2} s{or_more}: {}.",
        row.submission.source.name
    ));
    let (least, most) = (low * timing.above_accepted, high / timing.below_slow);
    let margins = format!(
        "margins of {} and {}",
        timing.above_accepted, timing.below_slow
    );
    lines.push(match (low < high, least <= most) {
        (false, _) => "No limit separates them; add tests that are harder for the one that must time out.".into(),
        (_, false) => format!("Limits from {low:.2} s to {high:.2} s separate them, but none of those keeps {margins}."),
        _ => format!("Limits from {low:.2} s to {high:.2} s separate them, and {least:.2} s to {most:.2} s with {margins}."),
    });
    lines
}
