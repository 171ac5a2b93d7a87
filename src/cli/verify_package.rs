//! `banrye verify` on a package: the table, the time limit, and a search among the accepted.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::cli::args::Verify;
use crate::cli::compare_accepted::compare_accepted;
use crate::cli::output::{BAD, FAINT, GOOD, NOTICE, STRONG, counted, paint, printable};
use crate::cli::progress;
use crate::cli::report::{Reporter, TestResult, TestStatus};
use banrye_check::formats::description::Description;
use banrye_check::formats::error::FormatError;
use banrye_check::formats::submission::{Grade, Timing};
use banrye_check::submissions::grid::{Grid, Mark, Row, test_name};
use banrye_check::submissions::time_limit::{slowest_in_time, sound_accepted};
use banrye_check::task::{LocatedProblem, OpenOptions};
use banrye_engine::Error;
use banrye_engine::search::monitor::Monitor;
use banrye_run::BuildError;

/// Each costs more than the whole limit, and a few make the point.
const MOST_TIME_OUTS: usize = 3;
const TESTS_IN_A_LINE: usize = 50;

pub(in crate::cli) fn verify_package(
    mut parts: Description,
    timing: Timing,
    arguments: &Verify,
    reporter: &mut Reporter,
    monitor: &Arc<Monitor>,
) -> Result<(), Error> {
    let plan = &arguments.search.plan();
    let opening = &OpenOptions {
        jobs: plan.jobs,
        corpus: arguments.search.corpus(),
        ..OpenOptions::new(monitor)
    };
    let task = &*LocatedProblem::Files(parts.clone().into()).open(opening)?;
    let most_time_outs = if arguments.exhaustive {
        usize::MAX
    } else {
        MOST_TIME_OUTS
    };
    let grid = Grid::new(task, &parts.home, plan, monitor, most_time_outs);
    let tests = &grid.tests;
    let submissions = parts.submissions.clone();
    if tests.is_empty() || !submissions.iter().any(|it| it.is_accepted()) {
        return Err(FormatError::invalid(
            parts.name.as_ref(),
            "it needs a test and an accepted submission",
        ));
    }
    progress::begin(&parts.name, plan, monitor);
    let with_margin = |limit: Duration| limit.mul_f64(timing.below_slow);
    let stop_at = if timing.is_stated {
        with_margin(parts.limits.time)
    } else {
        parts.limits.time
    };
    let mut rows = grid.run(submissions.iter().filter(|it| it.sets_time_limit), stop_at)?;
    if let Some((slowest, _)) = slowest_in_time(&rows).filter(|_| !timing.is_stated) {
        parts.limits.time = timing.limit_for(slowest);
    }
    let limit = parts.limits.time;
    rows.extend(grid.run(
        submissions.iter().filter(|it| !it.sets_time_limit),
        with_margin(limit),
    )?);
    let about_time = about_time(&rows, &timing, limit);
    let marks = rows
        .iter_mut()
        .flat_map(|row| row.marks.iter_mut().flatten().flatten());
    marks
        .filter(|it| it.time > limit)
        .for_each(|it| it.grade = Grade::Tle);

    let title = parts
        .title
        .as_ref()
        .map(|title| format!(" ({title})"))
        .unwrap_or_default();
    let title = paint(STRONG, printable(&format!("{}{title}", parts.name)));
    reporter.say(&format!(
        "{title}, {}, seed {}",
        counted(tests.len() as u64, "test"),
        plan.seed
    ))?;
    let mut errors = show_table(&rows, tests, &parts.name, reporter)?;
    errors.extend(grid.into_errors().map(|error| error.to_string()));
    // Such a test was judged by an accepted submission, which proves nothing about that one.
    if parts.policy.requires_answers && parts.interactor.is_none() {
        let unanswered = parts.fixed.iter().filter(|it| it.answer.is_none());
        errors.extend(unanswered.map(|it| {
            let test = test_name(&it.input, &parts.home);
            format!("{test} has no `.ans` file; `banrye solve` prints the answer")
        }));
    }
    for line in about_time {
        reporter.say(&format!("  {}", printable(&line)))?;
    }
    for note in &task.about().notes {
        reporter.say(&format!("  {}", paint(NOTICE, printable(&note.describe()))))?;
    }
    let (name, sound) = (parts.name.clone(), sound_accepted(&rows));
    if sound.is_empty() && errors.is_empty() {
        return Err(FormatError::unsupported(
            name.as_ref(),
            "no accepted submission in a language of this machine's",
        ));
    }
    compare_accepted(parts, &sound, opening, arguments, plan, reporter)?;
    match errors.is_empty() {
        true => Ok(()),
        false => Err(FormatError::invalid(
            name.as_ref(),
            format!("\n  {}", errors.join("\n  ")),
        )),
    }
}

/// Returns what is not as expected.
fn show_table(
    rows: &[Row<'_>],
    tests: &[String],
    problem: &str,
    reporter: &mut Reporter,
) -> Result<Vec<String>, Error> {
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by_key(|&index| &tests[index]);
    let width = rows
        .iter()
        .map(|it| it.submission.source.name.len())
        .max()
        .unwrap_or(0);
    let (first, last) = (
        printable(&tests[order[0]]),
        printable(&tests[order[order.len() - 1]]),
    );
    let heading = format!(
        "    {:width$}  verdict  slowest  {first} to {last}",
        "submission"
    );
    reporter.say(&paint(FAINT, heading))?;
    let mut unexpected = Vec::new();
    for row in rows {
        let name = &row.submission.source.name;
        let marks: Vec<_> = row
            .marks
            .iter()
            .flat_map(|all| order.iter().map(|&at| (&*tests[at], all[at])))
            .collect();
        let grades: Vec<_> = marks
            .iter()
            .filter_map(|(test, mark)| Some((*test, (*mark)?.grade)))
            .collect();
        let failed = grades.iter().find(|it| it.1 != Grade::Ac);
        let (verdict, objection, status) = match &row.marks {
            Ok(_) if grades.is_empty() => {
                ("-".into(), Some("ran no test".into()), TestStatus::Skipped)
            }
            Ok(_) => {
                let objection = row.submission.objection(&grades);
                let status = if objection.is_some() {
                    TestStatus::Failure
                } else {
                    TestStatus::Passed
                };
                (
                    failed.map_or(Grade::Ac, |it| it.1).to_string(),
                    objection,
                    status,
                )
            }
            Err(BuildError::Rejected(message)) => {
                let line = message
                    .lines()
                    .find(|it| it.contains("rror"))
                    .unwrap_or_default();
                (
                    "CE".into(),
                    Some(format!("does not compile: {line}")),
                    TestStatus::Failure,
                )
            }
            Err(BuildError::Error(error)) => {
                let why = error.to_string().replace(&format!("{name}: "), "");
                (
                    "-".into(),
                    Some(format!("is left out: {why}")),
                    TestStatus::Skipped,
                )
            }
        };
        let sentence = match (&objection, failed) {
            (Some(objection), _) => format!("{name} {objection}"),
            (None, Some((test, grade))) => format!("{name} gets {grade} on {test}, as expected"),
            (None, None) => format!("{name} passes every test that ran, as expected"),
        };
        let sign = match status {
            TestStatus::Passed => paint(GOOD, "✓"),
            TestStatus::Skipped => paint(FAINT, "-"),
            _ => paint(BAD, "✗"),
        };
        let seconds = row.slowest().map(|it| it.as_secs_f64());
        let time = seconds.map(|it| format!("{it:.2} s")).unwrap_or_default();
        let lines = marks
            .chunks(TESTS_IN_A_LINE)
            .map(|line| line.iter().map(|it| letter(it.1)).collect());
        let cells = lines
            .collect::<Vec<String>>()
            .join(&format!("\n{:1$}", "", width + 24));
        let why = objection
            .as_deref()
            .or(failed.map(|it| it.0))
            .unwrap_or_default();
        let why = printable(why.lines().next().unwrap_or_default());
        let line = format!(
            "  {sign} {:width$}  {verdict:7}  {time:>7}  {cells}  {why}",
            printable(name)
        );
        let details = serde_json::json!({
            "as_expected": (status != TestStatus::Skipped).then_some(status == TestStatus::Passed),
            "slowest_seconds": seconds,
            "tests": BTreeMap::from_iter(grades),
        });
        let result = TestResult {
            problem,
            subject: name,
            seconds: seconds.unwrap_or(0.0),
            status,
            verdict: &verdict,
            text: &sentence,
        };
        reporter.add_result(&result, line.trim_end(), details)?;
        unexpected.extend((status == TestStatus::Failure).then_some(sentence));
    }
    Ok(unexpected)
}

fn letter(mark: Option<Mark>) -> char {
    mark.map_or('-', |it| ['·', 'W', 'T', 'R'][it.grade as usize])
}

/// Which limits separate the submissions that must be in time from those that must not.
fn about_time(rows: &[Row<'_>], timing: &Timing, limit: Duration) -> Vec<String> {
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
        "The slowest that must be in time takes {low:.2} s: {}.",
        row.submission.source.name
    ));
    let slow = rows.iter().filter(|it| it.submission.must_time_out());
    let Some((high, row)) = slow
        .filter_map(|it| Some((it.slowest()?, it)))
        .min_by_key(|it| it.0)
    else {
        return lines;
    };
    let was_stopped = row
        .marks
        .iter()
        .flatten()
        .flatten()
        .any(|it| it.grade == Grade::Tle);
    let (high, or_more) = (
        high.as_secs_f64(),
        if was_stopped { " or more" } else { "" },
    );
    lines.push(format!(
        "The quickest that must not takes {high:.2} s{or_more}: {}.",
        row.submission.source.name
    ));
    let (least, most) = (low * timing.above_accepted, high / timing.below_slow);
    let margins = format!(
        "margins of {} and {}",
        timing.above_accepted, timing.below_slow
    );
    lines.push(match (low < high, least <= most) {
        (false, _) => "No limit separates them.".into(),
        (_, false) => format!("Limits from {low:.2} s to {high:.2} s separate them, but none of those keeps {margins}."),
        _ => format!("Limits from {low:.2} s to {high:.2} s separate them, and {least:.2} s to {most:.2} s with {margins}."),
    });
    lines
}
