//! A validator, run backwards.
//!
//! Built with our header, a validator takes the value for each reading call from a tape, and
//! prints the input that it would have read. Each call, and each choice within a call's pattern,
//! is a *column*. A run reports every column's ranges and calls, and which checks failed.
//!
//! `learn` finds out once which columns are counts and what each check demands. `attempt` then
//! answers a request: it predicts the layout, and gives a run shaped values that fit it.

mod arrange;
mod attempt;
mod candidates;
mod draft;
mod fill;
mod input_libraries;
mod knowledge;
mod learn;
mod learnt_format;
mod measure;
mod predict_reads;
mod rule;
mod sizes;
mod survey;
mod tape;
mod tape_reader;
#[cfg(all(test, unix))]
mod tests;
mod text_guesses;
mod trace;
mod validator_runner;

use std::sync::Arc;

use attempt::Attempt;
pub use input_libraries::Library;
use knowledge::Knowledge;
use learn::Learner;
use tape::{RunSettings, Tape};
pub(crate) use tape_reader::{Stop, TapeReader};
use text_guesses::Hints;
pub(crate) use trace::Role;
use validator_runner::ValidatorRunner;
pub use validator_runner::{Validate, ValidatorRun};

use banrye_engine::Error;
use banrye_engine::input::Text;
use banrye_engine::input::drawn::{Draw, Drawn, Request};
use banrye_engine::input::quantity::{Extent, Quantity};

/// A draw of up to this many values is cheaper to make anew than to take pains over.
pub(crate) const SMALL_BUDGET: u64 = 600;

pub struct Backwards {
    validate: Arc<Validate>,
    known: Knowledge,
}

impl Backwards {
    /// Studies a validator. Its source and some valid inputs, if there are any, serve as hints.
    pub fn new(validate: Arc<Validate>, source: &str, known: &[Text]) -> Result<Self, Error> {
        let mut player = ValidatorRunner::new(&*validate);
        let hints = Hints::gather(&mut player, source, known)?;
        let known = Learner::new(player, hints).learn()?;
        Ok(Self { validate, known })
    }

    /// Whether known inputs would teach it something: how free text is spelt, or how input ends.
    pub(crate) fn wants_examples(&self) -> bool {
        !self.known.has_end || self.known.format.columns.iter().any(|it| it.is_free)
    }

    /// As [`Draw::draw`], but it takes all the pains that any draw does.
    pub(crate) fn draw_thoroughly(&self, request: &Request) -> Result<Option<Drawn>, Error> {
        Attempt::new(&self.known, ValidatorRunner::new(&*self.validate), request)
            .thorough()
            .draw()
    }

    /// What the validator would read if every number were small, valid or not.
    pub(crate) fn plainest_text(&self) -> Result<Option<Vec<u8>>, Error> {
        let manner = RunSettings {
            limit: survey::SMALL_LIMIT,
            is_lenient: true,
            prints: true,
        };
        let report = ValidatorRunner::new(&*self.validate).play(&mut Tape::new(&[]), manner)?;
        Ok(report.map(|report| report.text))
    }
}

impl Draw for Backwards {
    fn draw(&self, request: &Request) -> Result<Option<Drawn>, Error> {
        Attempt::new(&self.known, ValidatorRunner::new(&*self.validate), request).draw()
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        Ok(self.known.quantities())
    }

    fn measure(&self, text: &[u8]) -> Result<Vec<Extent>, Error> {
        let manner = RunSettings {
            limit: text.len() as u64,
            is_lenient: false,
            prints: false,
        };
        let trace =
            ValidatorRunner::new(&*self.validate).play(&mut Tape::observing(text), manner)?;
        let valid = trace.filter(|it| it.is_valid());
        Ok(valid.map_or(Vec::new(), |it| self.known.extents(&it)))
    }
}
