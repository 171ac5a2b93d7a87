//! What every report says about one solution or solver.

use std::path::PathBuf;
use std::time::Duration;

use super::Again;
use crate::cli::output::counted;
use banrye_check::jury::note::Note;
use banrye_check::task::{About, Form, Task};
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::Failure;
use banrye_engine::search::evidence::Evidence;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::Outcome;
use banrye_engine::search::shrink::Smallness;
use banrye_engine::search::tally::{Skipped, Tally};

const MOST_NOTES_ON_SKIPS: usize = 5;

#[derive(Clone)]
pub(in crate::cli) struct Fault {
    pub input: Case,
    pub failure: Failure,
    pub smallness: Smallness,
    pub explanation: Option<String>,
    pub again: Again,
    /// Where the whole input was written.
    pub saved: Option<PathBuf>,
}

impl Fault {
    pub fn command(&self, seed: u64) -> String {
        self.again
            .command(seed, &self.input.text, self.saved.as_deref())
    }

    pub fn is_proven_smallest(&self) -> bool {
        matches!(self.smallness, Smallness::Proven { .. })
    }
}

#[derive(Clone)]
pub(in crate::cli) enum Conclusion {
    Passed,
    /// Stopped before any fault was found.
    Interrupted,
    Failed(Box<Fault>),
    CompileError(String),
}

#[derive(Clone)]
pub(in crate::cli) struct Entry {
    pub about: About,
    pub subject: String,
    pub seed: u64,
    pub cases: u64,
    pub search_time: Duration,
    pub conclusion: Conclusion,
    pub interrupted: bool,
    /// Whether this is a `rejected*` solution.
    pub must_fail: bool,
    /// Whether a program was searched warm. Solvers have no mode.
    pub warm: Option<bool>,
    /// Whether more time would have brought more cases.
    pub is_endless: bool,
    /// Why the conclusion is no verdict, and what would settle it.
    pub inconclusive: Option<String>,
    /// A solver has none.
    pub evidence: Evidence,
    /// Whether a program has run on every input that there is.
    pub has_checked_all: bool,
    pub tally: Tally,
    pub families: Vec<String>,
    pub notes: Vec<String>,
    /// What came of remembered inputs. A terminal has been told already.
    pub news: Option<String>,
}

impl Entry {
    pub fn new(about: &About, subject: String, plan: &Plan) -> Self {
        Self {
            about: about.clone(),
            subject,
            seed: plan.seed,
            cases: 0,
            search_time: Duration::ZERO,
            conclusion: Conclusion::Interrupted,
            interrupted: false,
            must_fail: false,
            warm: None,
            is_endless: false,
            inconclusive: None,
            evidence: Evidence::default(),
            has_checked_all: false,
            tally: Tally::default(),
            families: Vec::new(),
            news: None,
            notes: about.notes.iter().map(Note::describe).collect(),
        }
    }

    /// The problem as a sentence names it, such as "on 1072 (win rate)".
    pub fn setting(&self) -> String {
        let About {
            problem,
            title,
            form,
            reference,
            ..
        } = &self.about;
        match (form, title) {
            (Form::Loose, _) if self.about.is_interactive => "by the interactor".into(),
            (Form::Loose, _) if reference.is_none() && self.about.has_checker => {
                "by the checker alone".into()
            }
            (Form::Loose, _) if reference.is_none() => "with no reference".into(),
            (Form::Loose, _) => format!("against {problem}"),
            (Form::BuiltIn, Some(name)) => format!("on {problem} ({})", name.replace('_', " ")),
            (_, Some(title)) => format!("on {problem} ({title})"),
            (_, None) => format!("on {problem}"),
        }
    }

    /// Takes in a search.
    pub fn record(
        &mut self,
        task: &dyn Task,
        outcome: &Outcome<Case>,
        again: Again,
    ) -> Result<(), Error> {
        let is_out_of_time = outcome.is_out_of_time || outcome.stopped_helper.is_some();
        if outcome.cases == 0 && !outcome.interrupted && !is_out_of_time && outcome.found.is_none()
        {
            return Err(UsageError::NoCases {
                problem: self.about.problem.clone(),
            }
            .into());
        }
        (self.cases, self.search_time, self.interrupted) =
            (outcome.cases, outcome.search_time, outcome.interrupted);
        let supply = task.inputs().supply();
        self.is_endless = supply.draws || !supply.families.is_empty();
        (self.tally, self.families) = (outcome.tally.clone(), supply.families);
        self.notes.extend(notes_on_skips(&outcome.tally));
        self.conclusion = match &outcome.found {
            None if outcome.interrupted => Conclusion::Interrupted,
            None => Conclusion::Passed,
            Some(found) => Conclusion::Failed(Box::new(Fault {
                input: found.input.clone(),
                failure: found.failure.clone(),
                smallness: found.smallness,
                explanation: task.explain(&found.input.text),
                again,
                saved: None,
            })),
        };
        Ok(())
    }

    pub fn has_passed(&self) -> bool {
        matches!(self.conclusion, Conclusion::Passed) && self.inconclusive.is_none()
    }

    pub fn fault(&self) -> Option<&Fault> {
        match &self.conclusion {
            Conclusion::Failed(fault) => Some(fault),
            _ => None,
        }
    }

    pub fn is_fault(&self) -> bool {
        !self.must_fail
            && self.inconclusive.is_none()
            && matches!(
                self.conclusion,
                Conclusion::Failed(_) | Conclusion::CompileError(_)
            )
    }

    pub fn verdict(&self) -> String {
        match &self.conclusion {
            _ if self.inconclusive.is_some() => "inconclusive".into(),
            Conclusion::Passed => "passed".into(),
            Conclusion::Interrupted => "interrupted".into(),
            Conclusion::Failed(fault) => fault.failure.verdict.to_string(),
            Conclusion::CompileError(_) => "compile_error".into(),
        }
    }

    /// Each family with the count of its cases, even where that is 0.
    pub fn family_counts(&self) -> impl Iterator<Item = (&str, u64)> {
        let families = self.families.iter().enumerate();
        families.map(|(index, name)| (name.as_str(), self.tally.families.get(index)))
    }
}

fn notes_on_skips(tally: &Tally) -> impl Iterator<Item = String> {
    // A draw that came to nothing was never an input.
    let skips = tally
        .skipped
        .iter()
        .filter(|it| !it.example.is_nothing_drawn());
    let notes = skips
        .take(MOST_NOTES_ON_SKIPS)
        .map(|Skipped { count, example, .. }| {
            let such = if *count > 1 { ", such as this" } else { "" };
            format!("Skipped {}{such}: {}.", counted(*count, "input"), example)
        });
    let while_shrinking = tally.skipped_while_shrinking.iter();
    notes.chain(while_shrinking.map(|why| format!("A smaller input could not be judged: {why}.")))
}
