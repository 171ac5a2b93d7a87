//! A few given cases as the whole of a search.

use std::cmp::Ordering;

use super::drawn::InputsOnRequest;
use super::edit::Passes;
use super::quantity::{Extent, Quantity};
use super::{Inputs, Shrinkable, Slot, Supplied, Supply};
use crate::{Error, NoVerdict};

pub struct Replay<'a, I, R: ?Sized> {
    pub cases: &'a [I],
    /// What says how a case shrinks, and whether it is valid.
    pub rules: &'a R,
}

impl<I: Clone, R: Inputs<I> + ?Sized> Inputs<I> for Replay<'_, I, R> {
    fn supply(&self) -> Supply {
        Supply {
            stored: self.cases.len() as u64,
            ..Supply::default()
        }
    }

    fn case(&self, slot: Slot) -> Result<Supplied<I>, NoVerdict> {
        let (Slot::Stored(index) | Slot::Generated { index, .. } | Slot::Drawn { index, .. }) =
            slot;
        Ok(self.cases[index as usize].clone().into())
    }

    fn text<'a>(&self, input: &'a I) -> Option<&'a [u8]> {
        self.rules.text(input)
    }

    fn terrain(&self) -> Option<&dyn InputsOnRequest<I>> {
        self.rules.terrain()
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        self.rules.quantities()
    }

    fn measure(&self, input: &I) -> Result<Vec<Extent>, Error> {
        self.rules.measure(input)
    }

    fn may_shrink(&self, found: &I) -> bool {
        self.rules.may_shrink(found)
    }

    fn vouch(&self, input: &I) -> Result<(), Error> {
        self.rules.vouch(input)
    }
}

impl<I, R: Inputs<I> + ?Sized> Shrinkable<I> for Replay<'_, I, R> {
    fn compare(&self, left: &I, right: &I) -> Ordering {
        self.rules.compare(left, right)
    }

    fn passes(&self) -> Passes<'_, I> {
        self.rules.passes()
    }

    fn is_valid(&self, candidate: &I) -> Result<bool, Error> {
        self.rules.is_valid(candidate)
    }

    fn nth_smallest(&self, rank: u64) -> Option<I> {
        self.rules.nth_smallest(rank)
    }
}
