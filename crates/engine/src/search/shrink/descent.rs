//! The order in which edits are tried. A search drives it with many workers, and proptest a step
//! at a time.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::input::Shrinkable;
use crate::input::edit::{Passes, Place};

/// A small edit may work thousands of times over, so after this many the others get a turn.
const MOST_REPEATS: u32 = 16;

pub struct Candidate<I> {
    pub input: I,
    pub mark: Mark,
}

/// All that need be kept of a candidate, so that memory does not grow with the size of inputs.
#[derive(Clone, Copy)]
pub struct Mark {
    place: Place,
    pub key: u64,
}

pub(super) fn key_of(input: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}

/// Repeats every pass until a whole round changes nothing.
#[derive(Default)]
pub struct Descent {
    pass: usize,
    place: Place,
    /// Where this pass last succeeded, and how often in a row.
    streak: Option<(Place, u32)>,
    changed_this_round: bool,
    tried: HashSet<u64>,
}

impl Descent {
    /// Hands `visit` the rest of this pass: the candidates that are new and smaller than `best`.
    /// `None` if there can be none.
    pub fn offer<I: Hash, R>(
        &self,
        order: &dyn Shrinkable<I>,
        passes: &Passes<'_, I>,
        best: &I,
        may_go_on: &dyn Fn() -> bool,
        mut visit: impl FnMut(&mut dyn Iterator<Item = Candidate<I>>) -> R,
    ) -> Option<R> {
        let mut result = None;
        passes
            .get(self.pass)?
            .offer(best, self.place, may_go_on, &mut |candidates| {
                let mut seen = HashSet::new();
                let mut fresh = candidates
                    .take_while(|_| may_go_on())
                    .filter(|(_, input)| order.compare(input, best).is_lt())
                    .map(|(place, input)| Candidate {
                        mark: Mark {
                            place,
                            key: key_of(&input),
                        },
                        input,
                    })
                    .filter(|it| !self.tried.contains(&it.mark.key) && seen.insert(it.mark.key));
                result = Some(visit(&mut fresh));
            });
        result
    }

    /// The candidate was invalid, or did not fail alike.
    pub fn reject(&mut self, mark: Mark) {
        self.tried.insert(mark.key);
        let after = Place {
            edit: mark.place.edit + 1,
            ..mark.place
        };
        if (after.part, after.edit) > (self.place.part, self.place.edit) {
            self.place = after;
        }
    }

    /// The candidate is the new best.
    pub fn adopt(&mut self, Mark { place, .. }: Mark) {
        let repeats = match self.streak {
            Some((last, repeats)) if last == place => repeats + 1,
            _ => 1,
        };
        self.place = Place {
            edit: place.edit + usize::from(repeats >= MOST_REPEATS),
            ..place
        };
        self.streak = Some((self.place, repeats));
        self.changed_this_round = true;
    }

    /// Moves on from a pass that has run out, and tells whether any is left to try.
    pub fn next_pass(&mut self, passes: usize) -> bool {
        (self.pass, self.place, self.streak) = (self.pass + 1, Place::default(), None);
        if self.pass >= passes && std::mem::take(&mut self.changed_this_round) {
            self.pass = 0;
        }
        self.pass < passes
    }
}
