//! `banrye verify` on a package: the table, the time limit, and a search among the accepted.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::cli::args::Verify;
use crate::cli::compare_accepted::compare_accepted;
use crate::cli::output::{BAD, FAINT, GOOD, NOTICE, STRONG, counted, paint, printable};
use crate::cli::progress;
use crate::cli::report::{Reporter, TestResult, TestStatus};
use banrye_check::doubt::Doubt;
use banrye_check::formats::description::Description;
use banrye_check::formats::error::FormatError;
use banrye_check::formats::submission::{Grade, Timing};
use banrye_check::submissions::row::{Row, Setback};
use banrye_check::submissions::verification::{Layout, Table, verify};
use banrye_check::task::OpenOptions;
use banrye_engine::Error;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::sync::locked;

const CELLS_IN_A_LINE: usize = 50;

pub(in crate::cli) fn verify_package(
    parts: Description,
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
    let name = &parts.name.clone();
    let title = parts.title.as_ref().map(|title| format!(" ({title})"));
    let names = parts
        .submissions
        .iter()
        .map(|it| it.source.name.chars().count());
    let table = Printer {
        problem: name,
        title: format!("{name}{}", title.unwrap_or_default()),
        seed: plan.seed,
        width: names.max().unwrap_or(0),
        reporter: Mutex::new(reporter),
    };
    progress::begin(name, plan, monitor);
    let verified = verify(parts, timing, opening, arguments.exhaustive, &table)?;

    for line in &verified.about_time {
        reporter.say(&format!("  {}", printable(line)))?;
    }
    for note in &verified.notes {
        reporter.say(&format!("  {}", paint(NOTICE, printable(note))))?;
    }
    if let Some(page) = &mut reporter.page {
        (verified.about_time.iter().chain(&verified.notes)).for_each(|it| page.remark(it));
    }
    if let Some(doubt) = &verified.doubt {
        show_doubt(doubt, name, reporter)?;
    }
    let uncompared = compare_accepted(
        verified.parts,
        &verified.sound,
        opening,
        arguments,
        plan,
        reporter,
    )?;
    if let Some(doubt) = &uncompared {
        show_doubt(doubt, name, reporter)?;
    }
    match verified.flaws.is_empty() {
        true => Ok(()),
        false => Err(FormatError::invalid(
            name.as_ref(),
            format!("correct each of these.\n  {}", verified.flaws.join("\n  ")),
        )),
    }
}

fn show_doubt(doubt: &Doubt, problem: &str, reporter: &mut Reporter) -> Result<(), Error> {
    let parts = match doubt {
        Doubt::UncheckedParts(parts) => &parts[..],
        _ => &[],
    };
    let line =
        |part: &dyn ToString| format!("  {} {}", paint(NOTICE, "?"), printable(&part.to_string()));
    let mut lines = Vec::from_iter(parts.iter().map(|it| line(it)));
    lines.push(
        "  There is no verdict, since the unchecked parts could change it. Correct or remove them."
            .into(),
    );
    let result = TestResult {
        problem,
        subject: problem,
        seconds: 0.0,
        status: TestStatus::Skipped,
        verdict: "inconclusive",
        text: &doubt.to_string(),
    };
    let unchecked = Vec::from_iter(parts.iter().map(|it| &it.part));
    reporter.is_inconclusive = true;
    (reporter.page.iter_mut()).for_each(|page| page.remark(result.text));
    reporter.add_result(
        &result,
        &lines.join("\n"),
        json!({ "doubt": doubt.code(), "unchecked": unchecked }),
    )
}

struct Printer<'a> {
    problem: &'a str,
    title: String,
    seed: u64,
    /// Of the longest submission's name.
    width: usize,
    reporter: Mutex<&'a mut Reporter>,
}

/// To two decimals, without zeros at the end.
fn points(score: f64) -> f64 {
    (score * 100.0).round() / 100.0 + 0.0
}

/// A cell for each test, with a space between groups.
fn cells(row: &Row<'_>, layout: &Layout) -> Vec<String> {
    let letter = |&at: &usize| row.grades[at].map_or('-', |it| ['·', 'W', 'T', 'R'][it as usize]);
    let groups = layout
        .columns
        .iter()
        .map(|tests| String::from_iter(tests.iter().map(letter)));
    let cells = Vec::from_iter(Vec::from_iter(groups).join(" ").chars());
    cells
        .chunks(CELLS_IN_A_LINE)
        .map(String::from_iter)
        .collect()
}

impl Table for Printer<'_> {
    fn begin(&self, layout: &Layout) -> Result<(), Error> {
        let (tests, reporter) = (&layout.tests, locked(&self.reporter));
        let (title, count) = (
            paint(STRONG, printable(&self.title)),
            counted(tests.len() as u64, "test"),
        );
        reporter.say(&format!("{title}, {count}, seed {}", self.seed))?;
        let [first, last] = [0, tests.len() - 1].map(|at| printable(&tests[at]));
        let heading = format!(
            "    {:1$}  verdict  slowest  {first} to {last}",
            "submission", self.width
        );
        reporter.say(&paint(FAINT, heading))
    }

    fn add(&self, row: &Row<'_>, layout: &Layout) -> Result<(), Error> {
        let (name, width) = (&row.submission.source.name, self.width);
        let (verdict, excuse) = match &row.setback {
            Some(Setback::DoesNotCompile(_)) => ("CE".into(), None),
            Some(Setback::JudgeError(_)) => ("JE".into(), None),
            Some(Setback::LeftOut(why)) => ("-".into(), Some(format!("is left out: {why}"))),
            None if row.slowest().is_none() => ("-".into(), Some("ran no test".into())),
            None => (row.verdict.to_string(), None),
        };
        let (status, sign) = match (&excuse, row.flaw()) {
            (Some(_), _) => (TestStatus::Skipped, paint(FAINT, "-")),
            (_, Some(_)) => (TestStatus::Failure, paint(BAD, "✗")),
            (None, None) => (TestStatus::Passed, paint(GOOD, "✓")),
        };
        let objection = excuse.or(row.flaw());
        let failed = row
            .failed
            .map(|at| (&*layout.tests[at], row.grades[at].unwrap_or(Grade::Ac)));
        let sentence = match (&objection, failed) {
            (Some(objection), _) => format!("{name} {objection}"),
            (None, Some((test, grade))) => format!("{name} gets {grade} on {test}, as expected"),
            (None, None) => format!("{name} passes every test that ran, as expected"),
        };
        let seconds = row.slowest().map(|it| it.as_secs_f64());
        let time = seconds.map(|it| format!("{it:.2} s")).unwrap_or_default();
        let next_line = &format!("\n{:1$}", "", width + 24);
        let cells = seconds
            .map(|_| cells(row, layout).join(next_line))
            .unwrap_or_default();
        let why = objection
            .as_deref()
            .or(failed.map(|it| it.0))
            .unwrap_or_default();
        let why = printable(why.lines().next().unwrap_or_default());
        let line = format!(
            "  {sign} {:width$}  {verdict:7}  {time:>7}  {cells}  {why}",
            printable(name)
        );
        let mut line = line.trim_end().to_owned();

        let grades = layout
            .tests
            .iter()
            .zip(&row.grades)
            .filter_map(|(test, it)| Some((test, (*it)?)));
        let mut details = json!({
            "as_expected": (status != TestStatus::Skipped).then_some(status == TestStatus::Passed),
            "slowest_seconds": seconds,
            "tests": BTreeMap::from_iter(grades),
        });
        if layout.is_scored && row.setback.is_none() {
            let groups = row.groups.iter().filter(|it| it.name != "sample");
            let groups = groups.map(|it| {
                format!(
                    "{} {}",
                    it.name.trim_start_matches("secret/"),
                    points(it.score)
                )
            });
            let groups = printable(&Vec::from_iter(groups).join(", "));
            line += &format!(
                "{next_line}{}",
                paint(
                    FAINT,
                    format!("score {}: {groups}", points(row.score)).trim_end_matches([':', ' '])
                )
            );
            let groups = row
                .groups
                .iter()
                .map(|it| (&it.name, json!({ "verdict": it.grade, "score": it.score })));
            (details["score"], details["groups"]) =
                (json!(row.score), json!(BTreeMap::from_iter(groups)));
        }
        let result = TestResult {
            problem: self.problem,
            subject: name,
            seconds: seconds.unwrap_or(0.0),
            status,
            verdict: &verdict,
            text: &sentence,
        };
        let mut reporter = locked(&self.reporter);
        (reporter.page.iter_mut()).for_each(|page| page.add_submission(&result, row, layout));
        reporter.add_result(&result, &line, details)
    }
}
