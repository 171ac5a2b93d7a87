//! Which case is next, whether one is valid, and what is smaller.

pub mod case;
pub mod drawn;
pub mod edit;
pub mod given_cases;
pub mod literals;
pub mod mutation;
pub mod quantity;
pub mod size;
pub mod text;

use std::cmp::Ordering;

use crate::{Error, NoVerdict, SearchError};
use drawn::InputsOnRequest;
use edit::Passes;
use mutation::Mutable;
use quantity::{Extent, Quantity};

/// An input that is only text.
pub type Text = std::sync::Arc<[u8]>;

/// How inputs are ordered, and how they get smaller: all that the shrinker needs.
pub trait Shrinkable<I> {
    /// A total order, smallest first.
    fn compare(&self, left: &I, right: &I) -> Ordering;

    /// The kinds of edit, in the order to try them. None if an edit cannot be validated.
    fn passes(&self) -> Passes<'_, I>;

    /// Asked of each edit before it runs.
    fn is_valid(&self, _candidate: &I) -> Result<bool, Error> {
        Ok(true)
    }

    /// The input of this rank in the order, from 0 and with no gaps, until the enumeration ends.
    fn nth_smallest(&self, _rank: u64) -> Option<I> {
        None
    }
}

/// Inputs that several workers can use at once.
pub type SharedInputs<'a, I> = dyn Inputs<I> + Sync + 'a;

/// The cases of a search. Each depends only on its arguments.
pub trait Inputs<I>: Shrinkable<I> {
    fn supply(&self) -> Supply {
        Supply::default()
    }

    fn case(&self, _slot: Slot) -> Result<Supplied<I>, NoVerdict> {
        Err(NoVerdict::skip(SearchError::NothingDrawn))
    }

    /// Whether a generated case would have to wait for a build.
    fn is_building(&self) -> bool {
        false
    }

    fn class_of_drawn(&self, _seed: u64, _index: u64) -> CaseClass {
        CaseClass::Small
    }

    fn nth_in_sweep(&self, _index: u64) -> Option<I> {
        None
    }

    /// Where a climb to the slowest input may go.
    fn terrain(&self) -> Option<&dyn InputsOnRequest<I>> {
        None
    }

    /// How inputs that passed may be changed, where the result can be validated.
    fn mutable(&self) -> Option<&dyn Mutable<I>> {
        None
    }

    /// False where a smaller input would be less surely valid than this one.
    fn may_shrink(&self, _found: &I) -> bool {
        true
    }

    /// How many later cases are worth trying, for a smaller failure than this to start from.
    fn second_look(&self, _found: &I) -> Look {
        Look::Next(0)
    }

    /// The input as a program gets it, where a report is to say what was tried.
    fn text<'a>(&self, _input: &'a I) -> Option<&'a [u8]> {
        None
    }

    /// What the rules bound, if they say.
    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        Ok(Vec::new())
    }

    /// How far each of those goes in a valid input. It may be empty until one has been drawn.
    fn measure(&self, _input: &I) -> Result<Vec<Extent>, Error> {
        Ok(Vec::new())
    }

    /// Makes sure of an input by the most careful means, before a verdict rests on it.
    fn vouch(&self, _input: &I) -> Result<(), Error> {
        Ok(())
    }
}

/// What a source of cases has, besides its enumerations.
#[derive(Clone, Debug, Default)]
pub struct Supply {
    pub stored: u64,
    /// Stored cases that are slow to make or to run, and so come last.
    pub bulky: u64,
    /// The names of the generator's families. None if there is no generator.
    pub families: Vec<String>,
    pub draws: bool,
    /// Whether the smallest inputs are cases too, and not only for proving a finding smallest.
    pub enumerates: bool,
    /// The drawn cases that precede every generated one, which gives generators time to build.
    pub head_start: u64,
}

/// What a case is likely to cost, which decides its share of a timed search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaseClass {
    Small,
    Middle,
    /// A generator's, beside drawn ones. It may be of any size.
    Generated,
    /// As large as the rules allow.
    Huge,
}

/// One case of a [`Supply`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The bulky ones are numbered after the others.
    Stored(u64),
    Generated {
        seed: u64,
        index: u64,
    },
    Drawn {
        seed: u64,
        index: u64,
    },
}

pub struct Supplied<I> {
    pub input: I,
    /// Which of [`Supply::families`] made it.
    pub family: Option<usize>,
}

impl<I> From<I> for Supplied<I> {
    fn from(input: I) -> Self {
        Self {
            input,
            family: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Next(u64),
    /// Whatever is left of the search's budget.
    Rest,
}

/// The seed of the `index`-th generated case: two rounds of the SplitMix64 finaliser.
#[inline]
pub fn case_seed(seed: u64, index: u64) -> u64 {
    fn mix(value: u64) -> u64 {
        let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        value ^ (value >> 31)
    }
    mix(mix(seed).wrapping_add(index))
}
