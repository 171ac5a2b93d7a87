//! What a search has reached, which is all that a pass of a program rests on.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Observation;
use super::shrink::Counterexample;
use crate::ProblemError;
use crate::input::case::{Case, Origin};
use crate::input::quantity::{Amount, Extent};
use crate::input::text;
use crate::judge::verdict::{Cost, Failure};

/// The distinct inputs whose answers must be checked, unless there are no more.
pub const ENOUGH_CHECKED: u64 = 1000;
/// Inputs are told apart up to here, so that memory does not grow with the search.
pub const MOST_DISTINCT: u64 = 50_000;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    hashes: HashSet<u64>,
    /// How many of the distinct inputs had their answers checked.
    pub checked: u64,
    /// The length of the longest input.
    pub largest: usize,
    pub largest_checked: Option<Case>,
    pub smallest_unchecked: Option<Case>,
    /// Whether an input that was drawn with every count at its largest has passed.
    pub has_passed_largest: bool,
    /// The length and the cost of the slowest input, by the logarithm of its length.
    pub slowest_by_size: BTreeMap<u32, (usize, Cost)>,
    /// By the index of the quantity.
    pub reach: BTreeMap<usize, Reach>,
    /// The smallest failure that the judge could not vouch for, and why it could not.
    pub dropped: Option<(Counterexample<Case>, ProblemError)>,
    /// The output that was furthest from its answer, of those that differ only in rounding, with
    /// the decimal places to which it agrees.
    pub roughest: Option<(Counterexample<Case>, u8)>,
}

/// How far one quantity went in the inputs that passed.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    pub extent: Extent,
    /// Its greatest value in an input whose answer was checked.
    pub checked_high: Option<Amount>,
}

fn hash(case: &Case) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(case)
}

fn is_smaller(case: &Case, known: &Case) -> bool {
    text::compare(&case.text, &known.text).is_lt()
}

impl Evidence {
    pub fn distinct(&self) -> u64 {
        self.hashes.len() as u64
    }

    /// Takes in a case that passed, and tells whether it is new.
    pub fn add(&mut self, case: &Case, seen: &Observation, extents: &[Extent]) -> bool {
        let is_new = !self.add_if_known(case);
        if is_new && self.distinct() < MOST_DISTINCT {
            self.hashes.insert(hash(case));
            self.checked += u64::from(seen.is_checked);
        }
        self.note_size(case);
        self.largest = self.largest.max(case.text.len());
        self.note_checked(case, seen.is_checked);
        self.add_cost((case.text.len(), seen.cost));
        self.add_extents(extents, seen.is_checked);
        if let Some((failure, places)) = seen.rounding.as_deref() {
            self.add_rounding(case, failure, *places);
        }
        is_new
    }

    /// Takes in a case if the same text has passed before, and tells whether it has.
    pub fn add_if_known(&mut self, case: &Case) -> bool {
        let is_known = self.hashes.contains(&hash(case));
        if is_known {
            self.note_size(case);
        }
        is_known
    }

    pub fn add_extents(&mut self, extents: &[Extent], is_checked: bool) {
        for &extent in extents {
            let checked_high = is_checked.then_some(extent.high);
            self.add_reach(Reach {
                extent,
                checked_high,
            });
        }
    }

    pub fn add_dropped(&mut self, case: &Case, failure: &Failure, why: &ProblemError) {
        if (self.dropped.as_ref()).is_none_or(|(known, _)| is_smaller(case, &known.input)) {
            let found = Counterexample::new(case.clone(), failure.clone());
            self.dropped = Some((found, why.clone()));
        }
    }

    /// Adds a further search of the same subject.
    pub fn merge(&mut self, other: Self) {
        let before = self.distinct();
        let repeats = other.hashes.intersection(&self.hashes).count() as u64;
        self.hashes.extend(other.hashes);
        // Which of the repeats were checked is not kept, so they all count as checked before.
        self.checked += (other.checked.saturating_sub(repeats)).min(self.distinct() - before);
        self.largest = self.largest.max(other.largest);
        self.has_passed_largest |= other.has_passed_largest;
        (other.largest_checked.iter()).for_each(|case| self.note_checked(case, true));
        (other.smallest_unchecked.iter()).for_each(|case| self.note_checked(case, false));
        (other.slowest_by_size.into_values()).for_each(|it| self.add_cost(it));
        other.reach.into_values().for_each(|it| self.add_reach(it));
        if let Some((found, why)) = &other.dropped {
            self.add_dropped(&found.input, &found.failure, why);
        }
        if let Some((found, places)) = &other.roughest {
            self.add_rounding(&found.input, &found.failure, *places);
        }
    }

    fn add_cost(&mut self, run: (usize, Cost)) {
        let known = self
            .slowest_by_size
            .entry(run.0.max(1).ilog2())
            .or_insert(run);
        *known = std::cmp::max_by_key(*known, run, |it| it.1.time);
    }

    fn add_reach(&mut self, more: Reach) {
        let known = self.reach.entry(more.extent.quantity).or_insert(more);
        known.extent = known.extent.hull(more.extent);
        let highs = known.checked_high.into_iter().chain(more.checked_high);
        known.checked_high = highs.reduce(Amount::max);
    }

    fn add_rounding(&mut self, case: &Case, failure: &Failure, places: u8) {
        let is_rougher = |(known, known_places): &(Counterexample<Case>, u8)| {
            places < *known_places || (places == *known_places && is_smaller(case, &known.input))
        };
        if self.roughest.as_ref().is_none_or(is_rougher) {
            self.roughest = Some((Counterexample::new(case.clone(), failure.clone()), places));
        }
    }

    fn note_checked(&mut self, case: &Case, is_checked: bool) {
        let (known, wanted) = match is_checked {
            true => (&mut self.largest_checked, std::cmp::Ordering::Greater),
            false => (&mut self.smallest_unchecked, std::cmp::Ordering::Less),
        };
        if (known.as_ref()).is_none_or(|known| text::compare(&case.text, &known.text) == wanted) {
            *known = Some(case.clone());
        }
    }

    fn note_size(&mut self, case: &Case) {
        self.has_passed_largest |= matches!(
            case.origin,
            Origin::Drawn {
                is_at_bounds: true,
                ..
            }
        );
    }
}
