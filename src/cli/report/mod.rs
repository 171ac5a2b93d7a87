//! Reports for people and for programs.

mod abbreviate;
mod basis;
mod calls;
mod columns;
mod difference;
mod entry;
mod growth;
mod html;
mod json;
mod junit;
mod keep;
mod quoting;
mod reach;
mod replay_command;
mod scan_report;
mod table;
mod terminal;

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use calls::as_call;
pub(super) use entry::Entry;
pub(super) use html::figures_of;
pub(super) use junit::{TestResult, TestStatus};
pub(super) use replay_command::Again;
pub(super) use scan_report::ScanReport;
pub(super) use terminal::fields;

use html::Page;
use junit::JUnit;
use tempfile::SpooledTempFile;

use super::args::SearchOptions;
use super::{Status, output, progress};
use banrye_check::task::Form;
use banrye_engine::Error;
use banrye_run::sys::INTERRUPTED;

/// For text that grows with the number of solutions, and so must not stay in memory.
fn spool() -> SpooledTempFile {
    SpooledTempFile::new(64 << 10)
}

/// Prints each result as it comes, and knows the exit status at the end.
pub(super) struct Reporter {
    json: bool,
    save: Option<PathBuf>,
    /// Whether each built-in problem saves in a subfolder of its name.
    pub saves_in_subfolders: bool,
    junit: Option<JUnit>,
    pub page: Option<Page>,
    has_reported: bool,
    has_fault: bool,
    pub is_inconclusive: bool,
    /// For the table that ends several solutions.
    solutions: Vec<Entry>,
}

impl Reporter {
    /// Runs a searching command. The JUnit report and the page are written however that ends.
    pub fn run(
        search: &SearchOptions,
        command: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Status, Error> {
        let junit = (search.junit.clone()).map(|file| JUnit::start(file, search.shard));
        let mut reporter = Self {
            json: search.json,
            save: search.save.clone(),
            saves_in_subfolders: false,
            junit: junit.transpose()?,
            page: search.html.clone().map(Page::start).transpose()?,
            has_reported: false,
            has_fault: false,
            is_inconclusive: false,
            solutions: Vec::new(),
        };
        let ended = command(&mut reporter);
        progress::end();
        (reporter.junit.iter_mut()).try_for_each(|junit| junit.write(ended.as_ref().err()))?;
        (reporter.page.iter()).try_for_each(|page| page.write(ended.as_ref().err()))?;
        match ended {
            Err(Error::Interrupted) if reporter.has_reported => Ok(Status::Interrupted),
            Err(error) => Err(error),
            Ok(()) if reporter.has_fault => Ok(Status::Fault),
            Ok(()) if reporter.is_inconclusive => Ok(Status::Inconclusive),
            Ok(()) => Ok(Status::NoFault),
        }
    }

    fn separator(&self) -> &'static str {
        if self.has_reported { "\n" } else { "" }
    }

    /// Reports on one solution.
    pub fn add(&mut self, entry: Entry) -> Result<(), Error> {
        let separator = self.separator();
        self.solutions.push(entry.clone());
        self.publish(entry, |entry| {
            Some(format!("{separator}{}", terminal::report(entry)))
        })?;
        self.stop_if_interrupted()
    }

    /// Reports on one problem's solvers or references, as a table and then the failures.
    pub fn add_solvers(&mut self, entries: Vec<Entry>) -> Result<(), Error> {
        progress::end();
        if !self.json {
            let separator = self.separator();
            output::show(&format!("{separator}{}", table::solvers(&entries)))?;
        }
        for entry in entries {
            self.publish(entry, |entry| {
                entry
                    .is_fault()
                    .then(|| format!("\n{}\n", terminal::report(entry)))
            })?;
        }
        self.stop_if_interrupted()
    }

    /// Reports on a solution that is meant to fail.
    pub fn add_caught(&mut self, entry: Entry) -> Result<(), Error> {
        self.publish(entry, |entry| Some(table::caught(entry)))?;
        self.stop_if_interrupted()
    }

    /// Standard output is for JSON alone, if that was asked for.
    pub fn say(&self, text: &str) -> Result<(), Error> {
        if self.json {
            output::tell(text);
            return Ok(());
        }
        output::show(text)
    }

    /// Reports on one of a problem's own solutions: a line for people, if there is one, or a line
    /// of JSON that has these details too.
    pub fn add_result(
        &mut self,
        result: &TestResult<'_>,
        line: &str,
        mut details: serde_json::Value,
    ) -> Result<(), Error> {
        self.has_reported = true;
        (self.junit.iter_mut()).try_for_each(|junit| junit.push(result))?;
        if self.json {
            let TestResult {
                problem,
                subject,
                verdict,
                text,
                ..
            } = *result;
            for (key, value) in [
                ("problem", problem),
                ("subject", subject),
                ("verdict", verdict),
                ("cause", text),
            ] {
                details[key] = value.into();
            }
            output::write(format!("{details}\n").as_bytes())?;
        } else if !line.is_empty() {
            output::show(line)?;
        }
        self.stop_if_interrupted()
    }

    /// Adds a line below a table of solvers.
    pub fn note(&self, label: &str, text: &str) -> Result<(), Error> {
        if self.json {
            Ok(())
        } else {
            output::show(&table::note(label, text))
        }
    }

    /// Ends several solutions with a table.
    pub fn compare_solutions(&self) -> Result<(), Error> {
        match self.json || self.solutions.len() < 2 {
            true => Ok(()),
            false => output::show(&format!("\n{}", table::solutions(&self.solutions))),
        }
    }

    fn publish(
        &mut self,
        mut entry: Entry,
        for_people: impl FnOnce(&Entry) -> Option<String>,
    ) -> Result<(), Error> {
        progress::end();
        // The finding is printed even if it cannot be saved.
        let about = entry.about();
        let below = (about.title.as_ref())
            .filter(|_| self.saves_in_subfolders && about.form == Form::BuiltIn);
        let folder =
            (self.save.as_ref()).map(|save| below.map_or(save.clone(), |name| save.join(name)));
        let is_caught = entry.record.is_known_wrong && entry.doubt().is_none();
        let saved = match is_caught {
            true => Ok(()),
            false => keep::keep(&entry, folder.as_deref()).map(|path| entry.saved = path),
        };
        if !self.json {
            for_people(&entry).map_or(Ok(()), |text| output::show(&text))?;
        } else if let Some(line) = json::line(&entry) {
            output::write(line.as_bytes())?;
        } else {
            output::tell(&terminal::report(&entry));
        }
        self.has_reported = true;
        self.page.iter_mut().for_each(|page| page.add(&entry));
        self.has_fault |= entry.is_fault();
        self.is_inconclusive |= entry.doubt().is_some();
        (self.junit.iter_mut()).try_for_each(|junit| junit.add(&entry))?;
        saved
    }

    fn stop_if_interrupted(&self) -> Result<(), Error> {
        if INTERRUPTED.load(Relaxed) {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}
