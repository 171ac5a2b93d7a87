//! What a user reads when a search fails.

use std::fmt;

use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::shrink::Smallness;
use serde::{Deserialize, Serialize};

use crate::debug_text::{self, abbreviated};
use crate::guard::calls::Role;
use crate::guard::meter::{Ending, Loss};
use crate::recipe::Recipe;
use crate::sys;

const LONGEST_INPUT: usize = 4000;
const LONGEST_LINE: usize = 400;
const MOST_LINES: usize = 30;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub(crate) enum FailureKind {
    WrongAnswer,
    Panic,
    /// With the signal, unless it called `exit`.
    Crash(Option<i32>),
    Hang,
}

/// What went wrong on one input.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Symptom {
    pub role: Role,
    pub kind: FailureKind,
    pub expected: Option<String>,
    /// The answer, or what happened instead.
    pub got: String,
    pub notes: Vec<String>,
}

impl Symptom {
    pub fn verdict(&self) -> Verdict {
        match self.kind {
            FailureKind::WrongAnswer => Verdict::WrongAnswer,
            FailureKind::Panic | FailureKind::Crash(_) => Verdict::RuntimeError,
            FailureKind::Hang => Verdict::TimeLimit,
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.role, self.verdict()) == (other.role, other.verdict())
    }

    /// Whether it took its process with it.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(self.kind, FailureKind::Crash(_) | FailureKind::Hang)
    }

    /// As much as the shrinker needs.
    pub(super) fn failure(&self) -> Failure {
        let mut failure = Failure::new(self.verdict(), None, String::new());
        failure.culprit = self.role.code();
        failure
    }
}

impl From<&Failure> for Symptom {
    fn from(failure: &Failure) -> Self {
        let (kind, got) = match (failure.verdict, &failure.cause) {
            (Verdict::RuntimeError, Some(panic)) => (FailureKind::Panic, panic),
            _ => (FailureKind::WrongAnswer, &failure.actual),
        };
        Self {
            role: Role::of_code(failure.culprit),
            kind,
            expected: failure.expected.clone(),
            got: got.clone(),
            notes: failure.notes.clone(),
        }
    }
}

impl From<&Loss> for Symptom {
    fn from(loss: &Loss) -> Self {
        Self {
            role: loss.role,
            kind: match loss.ending {
                Ending::Crash(status) => FailureKind::Crash(sys::signal_of(status)),
                Ending::Hang(_) | Ending::Deadlock => FailureKind::Hang,
            },
            expected: None,
            got: loss.cause(),
            notes: Vec::new(),
        }
    }
}

/// How shrinking ended, and after how many runs.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(crate) struct Shrinking {
    pub runs: u64,
    pub is_complete: bool,
    pub is_proven: bool,
}

impl Shrinking {
    pub(super) fn new(smallness: Smallness, runs: u64) -> Self {
        let is_proven = matches!(smallness, Smallness::Proven { .. });
        Self {
            runs,
            is_complete: is_proven || smallness == Smallness::Shrunk,
            is_proven,
        }
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Found {
    pub recipe: Recipe,
    pub symptom: Symptom,
    pub shrinking: Option<Shrinking>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) enum Origin {
    Search { seed: u64, case: u64 },
    Guided { seed: u64, case: u64 },
    Stored,
    Fuzzer,
    Gate,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct FailureReport {
    pub name: String,
    pub culprit: String,
    pub found: Found,
    pub input: Option<String>,
    pub origin: Origin,
    /// The cases run, stored ones included, up to and including the first that failed.
    pub cases: u64,
    pub repeats: bool,
    pub stderr: String,
    pub backtrace: String,
    /// Where the finding is kept.
    pub kept: Option<String>,
}

impl FailureReport {
    pub fn headline(&self) -> String {
        let what = match self.found.symptom.kind {
            FailureKind::WrongAnswer => "disagrees with the oracle",
            FailureKind::Panic => "panicked",
            FailureKind::Crash(_) => "crashed",
            FailureKind::Hang => "does not finish in time",
        };
        format!("{} {what}", self.culprit)
    }

    pub fn is_proven(&self) -> bool {
        self.found.shrinking.is_some_and(|it| it.is_proven)
    }

    fn notes(&self) -> Vec<String> {
        let (symptom, mut notes) = (&self.found.symptom, Vec::new());
        if let (FailureKind::WrongAnswer, Some(expected)) = (symptom.kind, &symptom.expected) {
            let input = self.input.as_deref().unwrap_or_default();
            notes.extend(debug_text::first_difference(input, expected, &symptom.got));
        }
        let nans = self.found.recipe.unusual_nans().join(", ");
        if !nans.is_empty() {
            let nans = abbreviated(&nans, LONGEST_LINE);
            notes.push(format!(
                "The input has NaN with other bits than usual: {nans}."
            ));
        }
        notes.extend(symptom.notes.iter().cloned());
        if !symptom.role.is_solver() {
            notes.push("No solver is at fault, but none can be judged until this is fixed.".into());
        } else if symptom.kind == FailureKind::Hang {
            notes.push("If it is only slow, allow more with `.time_limit`.".into());
        }
        if !self.repeats {
            notes.push(
                "It did not fail a second time, so it depends on more than this input.".into(),
            );
        }
        let origin = match self.origin {
            Origin::Search { seed, case } => {
                format!("Found at case {case} with seed {seed}; `.seed({seed})` repeats it.")
            }
            Origin::Guided { seed, case } => {
                format!("Found at case {case} with seed {seed}, guided by the branches taken.")
            }
            Origin::Stored => "This is a saved finding that still fails.".into(),
            Origin::Gate => "Found among the inputs that the gate measures.".into(),
            Origin::Fuzzer => "Found by the fuzzer.".into(),
        };
        notes.push(match self.found.shrinking {
            _ if self.input.is_none() => origin,
            Some(it) if it.is_complete => format!("{origin} Shrunk in {} runs.", it.runs),
            Some(it) => format!("{origin} Shrinking was cut short after {} runs.", it.runs),
            None => format!("{origin} It could not be shrunk."),
        });
        notes.extend(self.kept.clone());
        notes
    }
}

/// The lines of a report that show a failure.
pub(crate) fn rows(
    input: Option<&str>,
    expected: Option<&str>,
    got: &str,
    is_proven: bool,
) -> Vec<String> {
    let input = input.map(|input| row("input", input, LONGEST_INPUT));
    let expected = expected.map(|expected| row("expected", expected, LONGEST_LINE));
    let proof = is_proven.then(|| "  No smaller input fails.".into());
    let rows = [input, expected, Some(row("got", got, LONGEST_LINE)), proof];
    rows.into_iter().flatten().collect()
}

fn row(label: &str, text: &str, longest: usize) -> String {
    let lines = text.trim_end().lines();
    let shown = lines
        .clone()
        .take(MOST_LINES)
        .map(|line| abbreviated(&debug_text::brief(line), longest));
    let more = lines
        .count()
        .checked_sub(MOST_LINES)
        .filter(|&more| more > 0);
    let lines: Vec<_> = shown
        .chain(more.map(|more| format!("… {more} lines more")))
        .collect();
    format!("  {label:<9} {}", lines.join("\n            "))
}

impl fmt::Display for FailureReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Symptom { expected, got, .. } = &self.found.symptom;
        let mut lines = vec![format!("{}: {}", self.name, self.headline())];
        lines.extend(rows(
            self.input.as_deref(),
            expected.as_deref(),
            got,
            self.is_proven(),
        ));
        for (label, text) in [("stderr", &self.stderr), ("backtrace", &self.backtrace)] {
            lines.extend((!text.is_empty()).then(|| row(label, text, LONGEST_LINE)));
        }
        lines.extend(self.notes().iter().map(|note| format!("  {note}")));
        formatter.write_str(&lines.join("\n"))
    }
}
