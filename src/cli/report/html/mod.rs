//! `--html`: one page that needs no other file and no network.

mod figures;
mod plots;
mod section;

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::basis::{seconds, size};
use super::{Entry, TestResult, TestStatus};
use crate::cli::output::{counted, grouped, printable};
use banrye_check::submissions::row::Row;
use banrye_check::submissions::verification::Layout;
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_run::cannot;
pub(in crate::cli) use figures::figures_of;

/// How every page of ours begins.
const START: &str =
    r#"<!DOCTYPE html><html lang="en"><head><meta name="generator" content="banrye">"#;
const ALLOWED: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// Among more solutions than this, one that passed has only its row in the table.
const MOST_PASSES_TOLD: usize = 20;

/// One solution's row of the table, and what there is to say of it.
#[derive(Default)]
struct Item {
    problem: String,
    subject: String,
    verdict: String,
    tone: &'static str,
    /// Its cases, time and memory, each as a number and as it is shown.
    amounts: [(u128, String); 3],
    section: Option<Markup>,
}

/// One package's submissions against its tests.
struct Grid {
    problem: String,
    heading: Markup,
    rows: Vec<Markup>,
}

#[derive(Default)]
pub(in crate::cli) struct Page {
    file: PathBuf,
    items: Vec<Item>,
    grids: Vec<Grid>,
    remarks: Vec<String>,
}

fn tone(status: TestStatus) -> &'static str {
    match status {
        TestStatus::Passed => "good",
        TestStatus::Skipped => "notice",
        TestStatus::Failure | TestStatus::Error => "bad",
    }
}

/// Whether a file is empty, or is a page of ours.
fn may_replace(file: &Path) -> bool {
    let mut start = Vec::new();
    let read =
        fs::File::open(file).and_then(|it| it.take(START.len() as u64).read_to_end(&mut start));
    read.is_ok() && (start.is_empty() || start == START.as_bytes())
}

/// The folder that a group's tests share, or else its first and last test.
fn group_name(tests: &[usize], layout: &Layout) -> String {
    let [first, last] =
        [tests.first(), tests.last()].map(|it| it.map_or("", |&at| &*layout.tests[at]));
    printable(&match (first.rsplit_once('/'), last.rsplit_once('/')) {
        (Some((one, _)), Some((other, _))) if one == other => one.into(),
        _ if first == last => first.into(),
        _ => format!("{first} to {last}"),
    })
}

impl Page {
    /// Writes at once: a bad path fails early, and a killed run leaves no stale pass behind.
    pub(super) fn start(file: PathBuf) -> Result<Self, Error> {
        let page = Self {
            file,
            ..Self::default()
        };
        let is_stream = (page.file.metadata()).is_ok_and(|it| !it.is_file() && !it.is_dir());
        if !is_stream {
            page.write(Some(&Error::Interrupted))?;
        }
        Ok(page)
    }

    pub(super) fn add(&mut self, entry: &Entry) {
        let (cases, tally) = (entry.outcome().cases, &entry.outcome().tally);
        let cost = entry
            .finding()
            .map(|it| it.failure.cost)
            .unwrap_or_default();
        let (time, memory) = (
            tally.slowest.time.max(cost.time),
            tally.hungriest.memory.max(cost.memory),
        );
        let amounts = [
            (cases.into(), grouped(cases)),
            (time.as_micros(), seconds(time)),
            (memory.into(), size(memory)),
        ];
        let tone = match entry.doubt() {
            _ if entry.is_fault() => "bad",
            None if !entry.outcome().interrupted => "good",
            _ => "notice",
        };
        self.items.push(Item {
            problem: printable(&entry.about().problem),
            subject: printable(&entry.subject),
            verdict: entry.verdict().replace('_', " "),
            tone,
            amounts,
            section: Some(section::of(entry, tone)),
        });
    }

    /// A file that a scan did not run: one that passed before, unless there is a reason to skip it.
    pub(super) fn add_unrun(&mut self, problem: &str, subject: &str, why_skipped: Option<&str>) {
        self.items.push(Item {
            problem: problem.into(),
            subject: printable(subject),
            verdict: why_skipped.map_or("passed before".into(), |why| {
                format!("skipped: {}", printable(why))
            }),
            tone: why_skipped.map_or("good", |_| "faint"),
            ..Item::default()
        });
    }

    /// A result that belongs to no row, such as a doubt about a package.
    pub fn remark(&mut self, text: &str) {
        self.remarks.push(printable(text));
    }

    pub fn add_submission(&mut self, result: &TestResult<'_>, row: &Row<'_>, layout: &Layout) {
        let folder = |at: &usize| layout.tests[*at].rsplit_once('/').map(|it| it.0);
        let groups = layout.columns.iter();
        let groups = Vec::from_iter(
            groups.flat_map(|it| it.chunk_by(|one, next| folder(one) == folder(next))),
        );
        if self
            .grids
            .last()
            .is_none_or(|it| it.problem != result.problem)
        {
            let heading = html! { tr {
                th { "submission" } th { "verdict" } th.number { "slowest" }
                @if layout.is_scored { th.number { "score" } }
                @for &tests in &groups { th { (group_name(tests, layout)) } }
            } };
            self.grids.push(Grid {
                problem: result.problem.into(),
                heading,
                rows: Vec::new(),
            });
        }
        let cell = |at: usize| {
            let grade = row.grades[at].map(|it| it.to_string());
            let time = row.marks[at].map(|it| format!(", {}", seconds(it.time)));
            let told = format!(
                "{}: {}{}",
                layout.tests[at],
                grade.as_deref().unwrap_or("not run"),
                time.unwrap_or_default()
            );
            let letter = row.grades[at].map_or('-', |it| ['·', 'W', 'T', 'R'][it as usize]);
            html! { span class={ "cell " (grade.unwrap_or_default()) } title=(printable(&told)) { (letter) } }
        };
        let row = html! { tr {
            td {
                (printable(result.subject))
                @if result.status != TestStatus::Passed {
                    p class=(tone(result.status)) { (printable(result.text.trim_start_matches(result.subject))) }
                }
            }
            td class=(tone(result.status)) { (result.verdict) }
            td.number { (row.slowest().map(seconds).unwrap_or_default()) }
            @if layout.is_scored { td.number { (format!("{:.2}", row.score).trim_end_matches(".00")) } }
            @for &tests in &groups { td { @for &at in tests { (cell(at)) } } }
        } };
        self.grids
            .last_mut()
            .into_iter()
            .for_each(|it| it.rows.push(row.clone()));
    }

    fn section<'a>(&self, item: &'a Item) -> Option<&'a Markup> {
        (item.section.as_ref())
            .filter(|_| item.tone != "good" || self.items.len() <= MOST_PASSES_TOLD)
    }

    fn table(&self) -> Markup {
        let failed = self.items.iter().filter(|it| it.tone == "bad").count();
        html! {
            h2 { (counted(self.items.len() as u64, "program")) ", of which " (failed) " failed" }
            div.wide { table.sorts {
                thead { tr {
                    @for title in ["problem", "program", "result"] { th { button { (title) } } }
                    @for title in ["cases", "slowest", "memory"] { th.number { button { (title) } } }
                } }
                tbody { @for (nth, item) in self.items.iter().enumerate() { tr {
                    td { (item.problem) }
                    td { a href=[self.section(item).map(|_| format!("#p{nth}"))] { (item.subject) } }
                    td class=(item.tone) { (item.verdict) }
                    @for (value, shown) in &item.amounts { td.number data-value=(value) { @if *value > 0 { (shown) } } }
                } } }
            } }
        }
    }

    /// Writes the results so far, and the error that stopped the run.
    pub(super) fn write(&self, error: Option<&Error>) -> Result<(), Error> {
        if self.file.is_file() && !may_replace(&self.file) {
            return Err(UsageError::NotOurReport(self.file.clone()).into());
        }
        let page = html! { (DOCTYPE) html lang="en" {
            head {
                meta name="generator" content="banrye";
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                meta http-equiv="Content-Security-Policy" content=(ALLOWED);
                title { "banrye report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "banrye report" }
                @if let Some(error) = error {
                    h2.bad { "The run ended with an error" }
                    pre { (printable(&error.to_string())) }
                }
                @for grid in &self.grids {
                    h2 { (printable(&grid.problem)) }
                    div.wide { table { (grid.heading) @for row in &grid.rows { (row) } } }
                    p.faint { "Each square is a test: · accepted, W wrong answer, T time limit, R runtime error, - not run. A verdict is green if the package expects it." }
                }
                @for remark in &self.remarks { p { (remark) } }
                @if self.items.len() > 1 || self.items.iter().any(|it| it.section.is_none()) { (self.table()) }
                @for (nth, item) in self.items.iter().enumerate() {
                    @if let Some(section) = self.section(item) { section id={ "p" (nth) } { (section) } }
                }
                script { (PreEscaped(include_str!("sort.js"))) }
            }
        } };
        fs::create_dir_all(self.file.parent().unwrap_or(Path::new("")))
            .and_then(|()| fs::write(&self.file, page.0))
            .map_err(cannot(format_args!(
                "write the page {}",
                self.file.display()
            )))
    }
}
