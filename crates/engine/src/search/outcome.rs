//! What came of a search.

use std::time::Duration;

use super::corpus::Corpus;
use super::shrink::Counterexample;
use super::tally::Tally;
use crate::{Error, SearchError};

#[derive(Clone, Debug)]
pub struct Outcome<I> {
    /// The cases that passed, or all that were tried up to the first that failed.
    pub cases: u64,
    pub search_time: Duration,
    pub tally: Tally,
    pub corpus: Corpus<I>,
    pub found: Option<Counterexample<I>>,
    /// Inputs that passed a limit once, but not a second time.
    pub withdrawn: u64,
    pub interrupted: bool,
    /// Whether new inputs had stopped coming.
    pub has_run_all: bool,
    pub is_out_of_time: bool,
    /// Whether the time ran out before every stored case had run.
    pub left_stored_cases: bool,
    /// The helper that was stopped when the time ran out.
    pub stopped_helper: Option<String>,
}

impl<I> Default for Outcome<I> {
    fn default() -> Self {
        Self {
            cases: 0,
            search_time: Duration::ZERO,
            tally: Tally::default(),
            corpus: Corpus::default(),
            found: None,
            withdrawn: 0,
            interrupted: false,
            has_run_all: false,
            is_out_of_time: false,
            left_stored_cases: false,
            stopped_helper: None,
        }
    }
}

impl<I> Outcome<I> {
    /// Adds a further search of the same subject, after this one found nothing.
    pub fn continue_with(&mut self, further: Self) {
        self.cases += further.cases;
        self.search_time += further.search_time;
        self.tally.merge(&further.tally);
        self.withdrawn += further.withdrawn;
        (self.found, self.interrupted) = (further.found, further.interrupted);
    }

    /// A pass means nothing if the problem could judge no input, or few and not most of its own.
    pub fn requiring_enough_judged(self) -> Result<Self, Error> {
        const ENOUGH: u64 = 100;
        let (judged, skips) = (self.cases, &self.tally.skipped);
        let own: u64 = skips.iter().map(|it| it.count - it.drawn).sum();
        let is_enough = judged >= own.clamp(1, ENOUGH);
        match skips
            .iter()
            .max_by_key(|it| (it.count - it.drawn, it.count))
        {
            Some(commonest) if self.found.is_none() && !self.interrupted && !is_enough => {
                Err(SearchError::JudgesTooLittle {
                    judged,
                    skipped: self.tally.skipped_count(),
                    commonest: commonest.example.clone(),
                }
                .into())
            }
            _ => Ok(self),
        }
    }

    pub fn map<J>(self, convert: impl FnOnce(I) -> J) -> Outcome<J> {
        Outcome {
            found: self.found.map(|found| Counterexample {
                input: convert(found.input),
                failure: found.failure,
                smallness: found.smallness,
            }),
            cases: self.cases,
            search_time: self.search_time,
            tally: self.tally,
            corpus: Corpus::default(),
            withdrawn: self.withdrawn,
            interrupted: self.interrupted,
            has_run_all: self.has_run_all,
            is_out_of_time: self.is_out_of_time,
            left_stored_cases: self.left_stored_cases,
            stopped_helper: self.stopped_helper,
        }
    }
}
