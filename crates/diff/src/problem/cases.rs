//! A [`Problem`] as a source of cases.

use std::cmp::Ordering;
use std::marker::PhantomData;

use super::Problem;
use crate::choices::Choices;
use crate::problem::error::RustProblemError;
use banrye_engine::input::edit::{Candidates, Pass, Passes, Place, converted};
use banrye_engine::input::text;
use banrye_engine::input::{Inputs, Shrinkable, Slot, Supplied, Supply, Text, case_seed};
use banrye_engine::judge::Decider;
use banrye_engine::judge::compare::outputs_match;
use banrye_engine::{Error, NoVerdict};

/// The right answer: the oracle's, or past its budget the second check's.
///
/// ```
/// use banrye::{Problem, problems::win_rate::WinRate};
///
/// assert_eq!(banrye::expected::<WinRate>(&WinRate::parse("10 8")?), Some(1));
/// # Ok::<(), banrye::InputError>(())
/// ```
pub fn expected<P: Problem>(input: &P::Input) -> Option<P::Answer> {
    P::oracle(input).or_else(|| P::second_check(input))
}

/// The generated case with this index, as a search with this seed meets it.
///
/// ```
/// use banrye::{generate, problems::decode::Decode};
///
/// assert_eq!(generate::<Decode>(1, 7), generate::<Decode>(1, 7));
/// ```
///
/// # Panics
/// If the problem has no family with a weight.
pub fn generate<P: Problem>(seed: u64, index: u64) -> P::Input {
    draw_seeded::<P>(case_seed(seed, index)).0
}

fn draw_seeded<P: Problem>(seed: u64) -> (P::Input, usize) {
    draw::<P>(&mut Choices::from_seed(seed))
}

/// Draws a family by weight, and an input from it.
pub(crate) fn draw<P: Problem>(choices: &mut Choices<'_>) -> (P::Input, usize) {
    let weights = || P::FAMILIES.iter().map(|family| u64::from(family.weight));
    let ticket = choices.below(weights().sum());
    let mut reached = 0;
    let family = weights().position(|weight| {
        reached += weight;
        ticket < reached
    });
    let family = family.expect("a problem needs a family whose weight is not 0");
    ((P::FAMILIES[family].generate)(choices), family)
}

/// The right answer, and who decided it.
pub fn decide<P: Problem>(input: &P::Input) -> Result<(P::Answer, Decider), RustProblemError> {
    let by_oracle = P::oracle(input).map(|answer| (answer, Decider::Oracle));
    (by_oracle.or_else(|| Some((P::second_check(input)?, Decider::SecondCheck)))).ok_or_else(|| {
        RustProblemError::Undecided {
            problem: P::NAME,
            input: P::print(input),
        }
    })
}

pub fn parsed<P: Problem>(text: &[u8]) -> Option<P::Input> {
    P::parse(str::from_utf8(text).ok()?).ok()
}

/// This many generated cases are printed and parsed again, and then one in as many.
pub(super) const ALWAYS_REREAD: u64 = 64;

/// Shrinking keeps only what parses, so it would quietly stop at an input that does not.
pub(super) fn reread<P: Problem>(input: &P::Input) -> Result<(), RustProblemError> {
    let text = P::print(input);
    P::parse(&text)
        .map(drop)
        .map_err(|error| RustProblemError::RejectsOwnText {
            problem: P::NAME,
            text: text.trim_end().chars().take(120).collect(),
            error: error.to_string(),
        })
}

pub struct Cases<P: Problem> {
    stored: Vec<P::Input>,
}

impl<P: Problem> Cases<P> {
    pub fn without_corpus() -> Self {
        Self { stored: Vec::new() }
    }

    /// Starts from the problem's own corpus, each answer checked.
    pub fn new() -> Result<Self, Error> {
        Self::without_corpus().with_own_corpus()
    }

    pub fn with_own_corpus(mut self) -> Result<Self, Error> {
        for pair in P::CORPUS {
            let name = format!("corpus/{}/{}", P::NAME, pair.name);
            let input = P::parse(pair.input);
            let input = input.map_err(|error| RustProblemError::UnreadablePair {
                file: format!("{name}.in"),
                error: error.to_string(),
            })?;
            self.store(
                input,
                Some((&format!("{name}.out"), pair.answer.as_bytes())),
            )?;
        }
        Ok(self)
    }

    /// Adds a stored case, after checking the answer in the named file.
    pub fn store(&mut self, input: P::Input, answer: Option<(&str, &[u8])>) -> Result<(), Error> {
        if let Some((file, stored)) = answer {
            let right = decide::<P>(&input)?.0.to_string();
            if !outputs_match(right.as_bytes(), stored, None) {
                let stored: String = String::from_utf8_lossy(stored)
                    .trim()
                    .chars()
                    .take(60)
                    .collect();
                return Err(RustProblemError::WrongStoredAnswer {
                    file: file.into(),
                    stored,
                    right,
                }
                .into());
            }
        }
        self.stored.push(input);
        Ok(())
    }
}

impl<P: Problem> Inputs<P::Input> for Cases<P> {
    fn supply(&self) -> Supply {
        Supply {
            stored: self.stored.len() as u64,
            families: P::FAMILIES
                .iter()
                .map(|family| family.name.into())
                .collect(),
            enumerates: true,
            ..Supply::default()
        }
    }

    fn case(&self, slot: Slot) -> Result<Supplied<P::Input>, NoVerdict> {
        Ok(match slot {
            Slot::Stored(index) => self.stored[index as usize].clone().into(),
            Slot::Generated { seed, index } | Slot::Drawn { seed, index } => {
                let (input, family) = draw_seeded::<P>(case_seed(seed, index));
                if index < ALWAYS_REREAD || index.is_multiple_of(ALWAYS_REREAD) {
                    reread::<P>(&input)?;
                }
                Supplied {
                    input,
                    family: Some(family),
                }
            }
        })
    }

    fn nth_in_sweep(&self, index: u64) -> Option<P::Input> {
        P::nth_in_sweep(index)
    }
}

impl<P: Problem> Shrinkable<P::Input> for Cases<P> {
    fn nth_smallest(&self, rank: u64) -> Option<P::Input> {
        P::nth_smallest(rank)
    }

    fn compare(&self, left: &P::Input, right: &P::Input) -> Ordering {
        P::compare_size(left, right)
    }

    /// The problem's hints, then edits of the printed text that still parse.
    fn passes(&self) -> Passes<'_, P::Input> {
        let mut passes: Passes<'_, P::Input> = vec![Box::new(Hints::<P>(PhantomData))];
        passes.extend(converted(
            text::passes(|text| parsed::<P>(text).is_some()),
            |input| Some(P::print(input).into_bytes().into()),
            |_, text: Text| parsed::<P>(&text),
        ));
        passes
    }
}

struct Hints<P>(PhantomData<fn(P)>);

impl<P: Problem> Pass<P::Input> for Hints<P> {
    fn offer(
        &self,
        input: &P::Input,
        from: Place,
        _may_go_on: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&mut Candidates<'_, P::Input>),
    ) {
        let hints = P::shrink_hints(input).enumerate().skip(from.edit);
        visit(&mut hints.map(|(edit, hint)| (Place { part: 0, edit }, hint)));
    }
}
