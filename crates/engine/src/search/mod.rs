//! The search: it takes inputs, a judge and a subject, and knows none of them in particular.

pub mod climb;
pub mod clock;
mod corpus;
pub mod evidence;
pub mod judging;
pub mod monitor;
mod mutate;
mod outcome;
pub mod parallel;
pub mod plan;
pub mod run;
mod schedule;
pub mod shrink;
pub mod tally;
mod time_budget;

use crate::Error;
use crate::ProblemError;
use crate::judge::verdict::{Cost, Failure};
use crate::judge::{AnswerDigest, RunMode};
use shrink::Counterexample;
use tally::Tally;

/// What came of one input.
#[derive(Debug)]
pub enum Trial {
    Passed(Observation),
    Failed(Box<Failure>),
    Skipped(Skip),
}

/// What a passing run showed.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub cost: Cost,
    /// Whether anything knew the answer. If not, only crashes and limits were judged.
    pub is_checked: bool,
    pub answer: Option<AnswerDigest>,
    /// An output that is right only up to rounding, and the decimal places to which it is.
    pub rounding: Option<Box<(Failure, u8)>>,
}

impl Observation {
    pub fn checked(cost: Cost) -> Self {
        Self {
            cost,
            is_checked: true,
            ..Self::default()
        }
    }
}

/// Why an input got no verdict.
#[derive(Clone, Debug)]
pub struct Skip {
    pub why: ProblemError,
    /// How the subject failed, if it did and the judge could not vouch for the answer.
    pub dropped: Option<Box<Failure>>,
}

impl Trial {
    pub fn skipped(why: impl Into<ProblemError>) -> Self {
        Self::Skipped(Skip {
            why: why.into(),
            dropped: None,
        })
    }
}

/// Gives verdicts: an [`judging::Judging`], or something that wraps one.
pub trait Test<I>: Sync {
    /// How many cases a worker takes between looks at the clock and at other workers.
    fn batch(&self) -> usize;

    fn run(&self, input: &I, mode: RunMode, tally: &mut Tally) -> Result<Trial, Error>;

    /// Has the last word on a failure that is about to be reported, and may amend it.
    fn confirm(&self, _input: &I, _failure: &mut Failure) -> Result<Confirmation, Error> {
        Ok(Confirmation::Repeated)
    }

    /// A last look for a failure, before a pass is declared.
    fn before_pass(&self, _tally: &mut Tally) -> Result<Option<Counterexample<I>>, Error> {
        Ok(None)
    }

    /// How many distinct inputs have passed, and how many of those had their answers checked, if
    /// a pass must rest on enough of them.
    fn evidence(&self) -> Option<(u64, u64)> {
        None
    }

    /// Whether the same input has passed before, if that is kept track of.
    fn has_passed(&self, _input: &I) -> bool {
        false
    }

    /// Whether to pass over an input when only the number of inputs is still short.
    fn is_too_costly(&self, _input: &I) -> bool {
        false
    }

    /// Whether the verdicts so far have proved worthless, so that the search may as well end.
    fn is_void(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confirmation {
    Repeated,
    /// It did not happen again, but once is a fault.
    SeenOnce,
    /// It did not happen again, and once proves nothing.
    Withdrawn,
    /// A second opinion, newly got, speaks against the judge.
    Unfounded,
}
