//! JUnit XML, within the schema of Jenkins's xUnit plugin.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use tempfile::SpooledTempFile;

use super::entry::Entry;
use super::terminal::{headline, report};
use crate::cli::output::printable;
use banrye_check::conclude::Conclusion;
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::search::plan::Shard;
use banrye_run::cannot;
use banrye_run::encoding::read_file;
use banrye_run::limits::MOST_BYTES;

/// The name of the one suite, by which an earlier report is known.
const SUITE: &str = "banrye";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cli) enum TestStatus {
    Passed,
    Failure,
    Error,
    Skipped,
}

pub(in crate::cli) struct TestResult<'a> {
    pub problem: &'a str,
    pub subject: &'a str,
    pub seconds: f64,
    pub status: TestStatus,
    pub verdict: &'a str,
    /// Its first line is the message.
    pub text: &'a str,
}

impl TestResult<'_> {
    /// XML 1.0 cannot hold control characters even as references, so they are spelled out.
    fn write(&self, suffix: &str, to: impl Write) -> io::Result<()> {
        let text = printable(self.text);
        let details = |xml: &mut Writer<_>| {
            let element = match self.status {
                TestStatus::Passed => None,
                TestStatus::Failure => Some("failure"),
                TestStatus::Error => Some("error"),
                TestStatus::Skipped => Some("skipped"),
            };
            let message = text.lines().next().unwrap_or_default();
            let attributes = element.map(|_| [("message", message), ("type", self.verdict)]);
            (xml.create_element(element.unwrap_or("system-out")))
                .with_attributes(attributes.into_iter().flatten())
                .write_text_content(BytesText::new(&text))
                .map(drop)
        };
        Writer::new(to)
            .create_element("testcase")
            .with_attribute(("classname", &*printable(self.problem)))
            .with_attribute(("name", &*(printable(self.subject) + suffix)))
            .with_attribute(("time", &*format!("{:.3}", self.seconds)))
            .write_inner_content(details)?
            .write_event(Event::Text(BytesText::new("\n")))
    }
}

/// A report that takes its tests one at a time.
pub(super) struct JUnit {
    file: PathBuf,
    /// Tells one shard's tests from another's.
    suffix: String,
    tests: SpooledTempFile,
    /// By status.
    counts: [usize; 4],
}

impl JUnit {
    /// Writes at once: a bad path fails early, and a killed run leaves no stale pass behind.
    pub fn start(file: PathBuf, shard: Option<Shard>) -> Result<Self, Error> {
        let suffix = shard.map(|shard| format!(" (shard {}/{})", shard.index + 1, shard.count));
        let mut junit = Self {
            file,
            suffix: suffix.unwrap_or_default(),
            tests: super::spool(),
            counts: [0; 4],
        };
        // A pipe or a terminal would get two reports.
        let is_stream = (junit.file.metadata()).is_ok_and(|it| !it.is_file() && !it.is_dir());
        if !is_stream {
            junit.write(Some(&Error::Interrupted))?;
        }
        Ok(junit)
    }

    pub fn add(&mut self, entry: &Entry) -> Result<(), Error> {
        let status = match entry.conclusion {
            Conclusion::Interrupted => TestStatus::Skipped,
            _ if entry.is_fault() => TestStatus::Failure,
            _ if entry.doubt().is_some() => TestStatus::Skipped,
            _ => TestStatus::Passed,
        };
        let mut text = format!("{}, seed {}", headline(entry), entry.seed());
        if !entry.record.is_known_wrong || entry.doubt().is_some() {
            text += &format!("\n\n{}", anstream::adapter::strip_str(&report(entry)));
        }
        self.push(&TestResult {
            problem: &entry.about().problem,
            subject: &entry.subject,
            seconds: entry.waited.as_secs_f64(),
            status,
            verdict: &entry.verdict(),
            text: &text,
        })
    }

    /// A file that a scan did not run: one that passed before, unless there is a reason to skip it.
    pub fn add_unrun(
        &mut self,
        problem: &str,
        subject: &str,
        why_skipped: Option<&str>,
    ) -> Result<(), Error> {
        self.push(&TestResult {
            problem,
            subject,
            seconds: 0.0,
            status: why_skipped.map_or(TestStatus::Passed, |_| TestStatus::Skipped),
            verdict: "skipped",
            text: why_skipped.unwrap_or("unchanged since it passed"),
        })
    }

    pub fn push(&mut self, test: &TestResult<'_>) -> Result<(), Error> {
        self.counts[test.status as usize] += 1;
        (test.write(&self.suffix, &mut self.tests))
            .map_err(cannot("keep the JUnit report in a temporary file"))
    }

    /// Writes the tests so far, and an error for what stopped the run.
    pub fn write(&mut self, error: Option<&Error>) -> Result<(), Error> {
        if self.file.is_file() && !may_replace(&self.file) {
            return Err(UsageError::NotOurReport(self.file.clone()).into());
        }
        let written = self.write_file(error);
        written.map_err(cannot(format_args!(
            "write the JUnit report {}",
            self.file.display()
        )))
    }

    fn write_file(&mut self, error: Option<&Error>) -> io::Result<()> {
        let [passed, failures, errors, skipped] = self.counts;
        let errors = errors + usize::from(error.is_some());
        let [tests, failures, errors, skipped] = [
            passed + failures + errors + skipped,
            failures,
            errors,
            skipped,
        ]
        .map(|count| count.to_string());
        let counts = [
            ("tests", &*tests),
            ("failures", &failures),
            ("errors", &errors),
        ];
        let write_tests = |xml: &mut Writer<BufWriter<File>>| {
            self.tests.rewind()?;
            io::copy(&mut self.tests, xml.get_mut())?;
            let Some(error) = error else { return Ok(()) };
            let stop = TestResult {
                problem: SUITE,
                subject: "run",
                seconds: 0.0,
                status: TestStatus::Error,
                verdict: match error {
                    Error::CannotRun(_) => "cannot_run",
                    Error::Problem(_) => "broken_problem",
                    Error::Interrupted => "interrupted",
                },
                text: &error.to_string(),
            };
            stop.write(&self.suffix, xml.get_mut())
        };

        fs::create_dir_all(self.file.parent().unwrap_or(Path::new("")))?;
        let mut xml = Writer::new_with_indent(BufWriter::new(File::create(&self.file)?), ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.create_element("testsuites")
            .with_attributes(counts)
            .write_inner_content(|xml| {
                xml.create_element("testsuite")
                    .with_attribute(("name", SUITE))
                    .with_attributes(counts)
                    .with_attribute(("skipped", &*skipped))
                    .write_inner_content(write_tests)
                    .map(drop)
            })?;
        writeln!(xml.get_mut())?;
        xml.get_mut().flush()
    }
}

/// Whether a file is empty, as `mktemp` leaves it, or holds a report of ours and nothing else.
fn may_replace(file: &Path) -> bool {
    let bytes = read_file(file, MOST_BYTES).ok();
    let Some(text) = bytes.as_ref().and_then(|it| str::from_utf8(it).ok()) else {
        return false;
    };
    let is_ours = |report: roxmltree::Document<'_>| {
        let suites = report
            .root_element()
            .children()
            .filter(|it| it.is_element());
        report.root_element().has_tag_name("testsuites")
            && suites.map(|it| it.attribute("name")).eq([Some(SUITE)])
    };
    text.is_empty() || roxmltree::Document::parse(text).is_ok_and(is_ours)
}
