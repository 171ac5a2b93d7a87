//! Verifies a package: its tests, its validators, and each submission on the tests.

use super::grid::{Grid, Times};
use super::row::{Row, Setback};
use super::stored_tests::StoredTests;
use super::time_limit::{about_time, slowest_in_time, sound_accepted};
use crate::conclude::doubt_of_unread;
use crate::doubt::Doubt;
use crate::formats::description::Description;
use crate::formats::error::FormatError;
use crate::formats::ledger::{Bearing, Unread};
use crate::formats::submission::Timing;
use crate::jury::Jury;
use crate::jury::error::FileError;
use crate::jury::note::why_left_out;
use crate::jury::self_tests::{GARBAGE, NO_TEXT};
use crate::task::files::Files;
use crate::task::{OpenOptions, Task};
use banrye_engine::search::parallel::Workers;
use banrye_engine::{Error, NoVerdict, ProblemError};
use banrye_run::Protocol;

/// Each costs more than the whole limit, and a few make the point.
const MOST_TIME_OUTS: usize = 3;
/// An output validator's crashes seldom depend on the test.
const TESTS_FOR_GARBAGE: usize = 2;

/// The columns of the table.
pub struct Layout {
    pub tests: Vec<String>,
    /// The index of each test, in runs that share a group.
    pub columns: Vec<Vec<usize>>,
    pub is_scored: bool,
}

/// Gets the table as it comes.
pub trait Table: Sync {
    fn begin(&self, layout: &Layout) -> Result<(), Error>;
    fn add(&self, row: &Row<'_>, layout: &Layout) -> Result<(), Error>;
}

pub struct Verification {
    pub about_time: Vec<String>,
    pub notes: Vec<String>,
    /// What is wrong with the package.
    pub flaws: Vec<String>,
    pub doubt: Option<Doubt>,
    /// The accepted submissions that pass every test, the quickest first.
    pub sound: Vec<String>,
    /// The package with its time limit, for a search among those.
    pub parts: Description,
}

/// Gives the flaw that it finds.
type Trial<'a> = Box<dyn Fn() -> Result<Option<String>, NoVerdict> + Send + Sync + 'a>;

/// What has been found beside the rows.
struct Findings {
    flaws: Vec<String>,
    unread: Vec<Unread>,
    notes: Vec<String>,
}

impl Findings {
    fn leave(&mut self, part: &str, why: String) {
        let (part, bearing) = (part.into(), Bearing::Package);
        self.unread.push(Unread { part, why, bearing });
    }

    fn add_error(&mut self, error: &ProblemError) {
        match error.cause() {
            Some(FileError::NotGenerated {
                test,
                why,
                is_of_machine: true,
            }) => self.leave(test, why.clone()),
            _ if self.flaws.contains(&error.to_string()) => {}
            _ => self.flaws.push(error.to_string()),
        }
    }
}

fn layout_of(tests: &StoredTests<'_>) -> Layout {
    let groups = tests
        .groups
        .all()
        .into_iter()
        .map(|it| Vec::from_iter(it.tests()));
    let mut columns = Vec::from_iter(groups.filter(|it| !it.is_empty()));
    columns.sort();
    if !tests.package.is_scored {
        columns = vec![(0..tests.names.len()).collect()];
    }
    Layout {
        tests: tests.names.clone(),
        columns,
        is_scored: tests.package.is_scored,
    }
}

/// Validates every test, whether or not a submission has come to it, and tests the validators.
fn test_the_jury(jury: &Jury, grid: &Grid<'_>, findings: &mut Findings) -> Result<(), Error> {
    let tests = &grid.tests;
    let on_outputs = move |outputs: &[&[u8]]| {
        for at in 0..TESTS_FOR_GARBAGE.min(tests.names.len()) {
            for (input, answer) in tests.get(at)?.iter() {
                let mut failures = outputs.iter().map(|it| jury.failure_on(input, answer, it));
                if let Some(failure) = failures.find_map(Result::transpose) {
                    return failure.map(Some);
                }
            }
        }
        Ok(None)
    };
    let has_checker =
        (jury.parts.checker.as_ref()).is_some_and(|it| it.protocol == Some(Protocol::Kattis));
    let mut trials: Vec<Trial<'_>> = Vec::new();
    trials.extend(has_checker.then(|| Box::new(move || on_outputs(&GARBAGE)) as _));
    for (test, demand) in &tests.package.self_tests {
        trials.push(Box::new(move || jury.run_self_test(test, demand)));
    }
    for at in 0..tests.names.len() {
        trials.push(Box::new(move || Ok(tests.is_usable(at).map(|_| None)?)));
    }
    let outcomes = grid.workers.map(trials.into_iter(), |trial| Ok(trial()))?;
    tests.errors().iter().for_each(|it| findings.add_error(it));
    for outcome in outcomes {
        match outcome {
            Ok(flaw) => findings.flaws.extend(flaw),
            Err(NoVerdict::Skip(error) | NoVerdict::Error(Error::Problem(error))) => {
                findings.add_error(&error)
            }
            Err(NoVerdict::Error(error)) => return Err(error),
        }
    }
    if has_checker && let Some(failure) = on_outputs(&NO_TEXT).map_err(NoVerdict::into_error)? {
        findings
            .notes
            .push(format!("A team could get a judge error: {failure}."));
    }
    for (name, error) in jury.unbuilt_validators() {
        match error {
            Error::Problem(_) => findings
                .flaws
                .push(format!("{name} is left out: {}", why_left_out(&error))),
            _ => findings.leave(&name, why_left_out(&error)),
        }
    }
    Ok(())
}

/// With `is_exhaustive`, every submission runs every test.
pub fn verify(
    mut parts: Description,
    timing: Timing,
    opening: &OpenOptions,
    is_exhaustive: bool,
    table: &dyn Table,
) -> Result<Verification, Error> {
    let task = &Files::open(
        Description {
            is_stored_only: true,
            ..parts.clone()
        },
        opening,
    )?;
    let workers = Workers {
        jobs: opening.jobs,
        batch: 1,
        monitor: &opening.monitor,
    };
    let grid = Grid::new(task, workers, (!is_exhaustive).then_some(MOST_TIME_OUTS));
    let (package, submissions) = (grid.tests.package, &task.jury.parts.submissions);
    if grid.tests.names.is_empty() || !submissions.iter().any(|it| it.is_accepted()) {
        let why = "it needs a test and an accepted submission";
        return Err(FormatError::invalid(parts.name.as_ref(), why));
    }
    let layout = &layout_of(&grid.tests);
    table.begin(layout)?;
    let show = &|row: &Row<'_>| table.add(row, layout);
    let with_margin = |limit: std::time::Duration| Times {
        limit,
        stop_at: limit.mul_f64(timing.below_slow),
    };
    // Until the limit is known, only those that set it can run.
    let (first, others): (Vec<_>, Vec<_>) = submissions.iter().partition(|it| it.sets_time_limit);
    let limit = parts.limits.time;
    let rows = if timing.is_stated {
        grid.run(
            grid.builds_of_jury(),
            first.into_iter().chain(others),
            with_margin(limit),
            show,
        )?
    } else {
        let times = Times {
            limit,
            stop_at: limit,
        };
        let mut rows = grid.run(grid.builds_of_jury(), first.into_iter(), times, show)?;
        parts.limits.time = slowest_in_time(&rows).map_or(limit, |it| timing.limit_for(it.0));
        rows.extend(grid.run(
            Vec::new(),
            others.into_iter(),
            with_margin(parts.limits.time),
            show,
        )?);
        rows
    };

    let mut findings = Findings {
        flaws: Vec::new(),
        unread: package.unread.clone(),
        notes: task.about().notes.iter().map(|it| it.describe()).collect(),
    };
    for row in &rows {
        let name = &row.submission.source.name;
        findings
            .flaws
            .extend(row.flaw().map(|flaw| format!("{name} {flaw}")));
        if let Some(Setback::LeftOut(why)) = &row.setback {
            findings.leave(name, why.clone());
        }
    }
    test_the_jury(&task.jury, &grid, &mut findings)?;
    findings.flaws.extend_from_slice(&package.flaws);
    if let Some((slowest, row)) = slowest_in_time(&rows).filter(|_| timing.demands_margin)
        && slowest.mul_f64(timing.above_accepted) > limit
    {
        findings.flaws.push(format!(
            "{} takes {:.2} s, and the time limit of {} s must be {} times that or more",
            row.submission.source.name,
            slowest.as_secs_f64(),
            limit.as_secs_f64(),
            timing.above_accepted
        ));
    }

    let aside = findings
        .unread
        .iter()
        .filter(|it| it.bearing == Bearing::Nothing);
    let aside = Vec::from_iter(aside.map(|it| &*it.part)).join(", ");
    findings.notes.extend(
        (!aside.is_empty())
            .then(|| format!("Not used, and with no bearing on a verdict: {aside}.")),
    );
    // They have been accounted for here.
    parts.package.iter_mut().for_each(|it| it.unread.clear());
    Ok(Verification {
        about_time: about_time(&rows, &timing, parts.limits.time),
        doubt: doubt_of_unread(&findings.unread, Bearing::Package),
        sound: sound_accepted(&rows),
        flaws: findings.flaws,
        notes: findings.notes,
        parts,
    })
}
