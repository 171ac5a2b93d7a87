//! The report of a scan: a row for each file as it is done, then the failures and the counts.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::{Entry, Reporter, spool, terminal};
use crate::cli::output::{self, BAD, FAINT, GOOD, NOTICE, counted, grouped, paint, printable};
use crate::cli::progress;
use banrye_check::conclude::Conclusion;
use banrye_engine::Error;
use banrye_run::cannot;

pub(in crate::cli) struct ScanReport<'a> {
    reporter: &'a mut Reporter,
    failure_reports: SpooledTempFile,
    passed: u64,
    /// Of those that passed.
    unchanged: u64,
    inconclusive: u64,
    has_seen_failure: bool,
    failed: u64,
    skipped: u64,
}

fn row(mark: &str, problem: &str, result: &str, rest: &str) -> String {
    format!("  {mark} {problem:>5}  {result:<22}  {rest}")
}

fn cannot_spool(error: io::Error) -> Error {
    cannot("keep the reports in a temporary file")(error)
}

impl<'a> ScanReport<'a> {
    pub fn new(reporter: &'a mut Reporter) -> Self {
        Self {
            reporter,
            failure_reports: spool(),
            passed: 0,
            unchanged: 0,
            inconclusive: 0,
            has_seen_failure: false,
            failed: 0,
            skipped: 0,
        }
    }

    pub fn add(&mut self, entry: Entry) -> Result<(), Error> {
        let (count, result) = match entry.conclusion {
            Conclusion::Interrupted => return Err(Error::Interrupted),
            _ if entry.has_passed() => (
                &mut self.passed,
                format!("passed {}", counted(entry.outcome().cases, "case")),
            ),
            _ if entry.is_fault() => (&mut self.failed, entry.verdict().replace('_', " ")),
            _ => (&mut self.inconclusive, entry.verdict()),
        };
        *count += 1;
        self.has_seen_failure |= entry.finding().is_some();
        let mut spooled = Ok(());
        self.reporter.publish(entry, |entry| {
            if entry.is_fault() || entry.input().is_some() {
                spooled = writeln!(self.failure_reports, "\n{}", terminal::report(entry));
            }
            let (problem, file) = (&entry.about().problem, printable(&entry.subject));
            let problem = if entry.about().function.is_some() {
                ""
            } else {
                problem
            };
            let why = entry.doubt().map_or(String::new(), |doubt| {
                let why = doubt.to_string();
                format!(
                    ": {}",
                    paint(FAINT, printable(why.lines().next().unwrap_or_default()))
                )
            });
            Some(row(
                &terminal::mark(entry),
                problem,
                &result,
                &(file + &why),
            ))
        })?;
        spooled.map_err(cannot_spool)
    }

    /// A file that passed before. It gets no row.
    pub fn add_unchanged(&mut self, file: &Path, problem: Option<u32>) -> Result<(), Error> {
        self.passed += 1;
        self.unchanged += 1;
        let file = file.to_string_lossy();
        let problem = problem.map_or(file.to_string(), |it| it.to_string());
        (self.reporter.page.iter_mut()).for_each(|page| page.add_unrun(&problem, &file, None));
        (self.reporter.junit.iter_mut())
            .try_for_each(|junit| junit.add_unrun(&problem, &file, None))
    }

    pub fn skip(&mut self, file: &Path, problem: Option<u32>, why: &str) -> Result<(), Error> {
        self.skipped += 1;
        let problem = problem.map(|number| number.to_string());
        let file = file.to_string_lossy();
        if let Some(junit) = &mut self.reporter.junit {
            junit.add_unrun(problem.as_deref().unwrap_or("banrye"), &file, Some(why))?;
        }
        let why = printable(why.lines().next().unwrap_or_default());
        if let Some(page) = &mut self.reporter.page {
            page.add_unrun(problem.as_deref().unwrap_or_default(), &file, Some(&why));
        }
        let rest = format!(
            "{}: {}",
            printable(&file).replace('\n', "\\n"),
            paint(FAINT, why)
        );
        self.reporter.say(&row(
            &paint(FAINT, "-"),
            &problem.unwrap_or_default(),
            "skipped",
            &rest,
        ))
    }

    /// Returns how many files were checked.
    pub fn finish(&mut self) -> Result<u64, Error> {
        progress::end();
        self.failure_reports.rewind().map_err(cannot_spool)?;
        for line in BufReader::new(&mut self.failure_reports).lines() {
            output::show(&line.map_err(cannot_spool)?)?;
        }
        let count = |style, count, what| match count {
            0 => format!("0 {what}"),
            _ => paint(style, format!("{} {what}", grouped(count))),
        };
        let mut summary = format!(
            "\n{}, {}, {}",
            count(GOOD, self.passed, "passed"),
            count(BAD, self.failed, "failed"),
            count(NOTICE, self.skipped, "skipped")
        );
        if self.unchanged > 0 {
            let unchanged = grouped(self.unchanged);
            summary += &format!("\n{unchanged} unchanged since passing; --all runs them again.");
        }
        if self.inconclusive > 0 {
            summary += &format!(
                "\n{} inconclusive (~): neither passed nor failed.",
                grouped(self.inconclusive)
            );
        }
        // Among files with a verdict, one that merely lacks evidence counts as a skip does.
        self.reporter.is_inconclusive &= self.passed == 0 || self.has_seen_failure;
        self.reporter.say(&summary)?;
        Ok(self.passed + self.failed + self.inconclusive)
    }
}
