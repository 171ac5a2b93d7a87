//! The search: it takes inputs, a judge and a subject, and knows none of them in particular.

pub mod clock;
pub mod corpus;
mod costs;
pub mod evidence;
pub mod judging;
pub mod monitor;
mod outcome;
pub mod parallel;
pub mod plan;
pub mod run;
mod schedule;
pub mod shrink;
pub mod stages;
pub mod tally;

use crate::Error;
use crate::ProblemError;
use crate::judge::verdict::{Cost, Failure};
use crate::judge::{AnswerDigest, RunMode};
use corpus::Corpus;
use shrink::Counterexample;
use tally::Tally;

/// What came of one input.
#[derive(Debug)]
pub enum Trial {
    /// With what the run showed, if that was more than a right answer. A pass of a quick function
    /// is no more, and must be cheap to hand on.
    Passed(Option<Box<Observation>>),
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
    /// What a climb is to raise, if that is not the time.
    pub score: Option<f64>,
    /// What the run came near, each with how near. The nearest input to each goal is kept.
    pub goals: Vec<(u64, f64)>,
    /// An output that is right only up to rounding, and the decimal places to which it is.
    pub rounding: Option<Box<(Failure, u8)>>,
}

impl Observation {
    /// What a [`Trial::Passed`] stands for.
    pub fn of(seen: &mut Option<Box<Self>>) -> &mut Self {
        seen.get_or_insert_with(|| Self::checked(Cost::default()).into())
    }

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
    #[inline]
    pub fn passed(seen: Observation) -> Self {
        let is_plain = seen.is_checked && seen.cost == Cost::default() && seen.score.is_none();
        let has_more = seen.answer.is_some() || seen.rounding.is_some() || !seen.goals.is_empty();
        Self::Passed((!is_plain || has_more).then(|| seen.into()))
    }

    pub fn skipped(why: impl Into<ProblemError>) -> Self {
        Self::Skipped(Skip {
            why: why.into(),
            dropped: None,
        })
    }
}

/// Gives verdicts: an [`judging::Judging`], or something that wraps one.
pub trait Test<I> {
    /// How many cases a worker takes at most between looks at the clock and at other workers.
    fn batch(&self) -> usize {
        1
    }

    fn run(&self, input: &I, mode: RunMode, tally: &mut Tally) -> Result<Trial, Error>;

    /// Has the last word on a failure that is about to be reported, and may amend it.
    fn confirm(&self, _input: &I, _failure: &mut Failure) -> Result<Confirmation, Error> {
        Ok(Confirmation::Repeated)
    }

    /// A last look for a failure, before a pass is declared.
    fn before_pass(
        &self,
        _kept: &Corpus<I>,
        _tally: &mut Tally,
    ) -> Result<Option<Counterexample<I>>, Error> {
        Ok(None)
    }

    /// If a pass must rest on enough inputs.
    fn counts(&self) -> Option<InputCounts> {
        None
    }

    /// Whether the same input has passed before, if that is kept track of.
    fn has_passed(&self, _input: &I) -> bool {
        false
    }

    /// Whether the verdicts so far have proved worthless, so that the search may as well end.
    fn is_void(&self) -> bool {
        false
    }
}

/// The distinct inputs that have passed, and those of them whose answers were checked.
#[derive(Clone, Copy, Debug)]
pub struct InputCounts {
    pub distinct: u64,
    pub checked: u64,
    /// How many checked ones the search should go on for.
    pub wanted: u64,
}

impl InputCounts {
    fn missing(self) -> u64 {
        self.wanted.saturating_sub(self.checked)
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
