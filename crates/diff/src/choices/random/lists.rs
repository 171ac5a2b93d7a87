//! Patterns among the items of a list, and between lists. An item of any type is copied by giving
//! its generator the same choices again.

use std::ops::Range;

use super::lengths::{Lengths, near_block_end};
use super::rng::Rng;
use super::{Bias, Random, Way};

/// In a list this long, a counter in one lane of a vector can overflow.
const LONG_ENOUGH_FOR_LANES: usize = 1023;

pub(in super::super) struct OpenList {
    pub length: usize,
    pub(super) shape: Shape,
    /// One item in this many ignores the shape.
    noise: u64,
    /// Where the starts of its items are, in `Random::open_starts`.
    first_start: usize,
    is_worth_keeping: bool,
    /// What follows the list does not depend on its length.
    rng_after: Rng,
    outer_bias: Bias,
}

/// Where the items of a finished list are in the log.
#[derive(Clone, Copy)]
pub(super) struct Finished {
    length: usize,
    /// A place in `Random::starts`, or in the log itself if each item is one choice.
    first: usize,
    is_flat: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Unrelated,
    /// Part of an item that is being copied.
    Copied,
    /// Only this many different items.
    Few(u64),
    /// Runs of equal items, of this length on average.
    Runs(u64),
    Periodic(usize),
    Mirrored,
    /// Only this many different first choices, which leaves out some kinds of operation.
    FewKinds(u64),
    /// Across the whole range, upwards or downwards, and perhaps back.
    Slope {
        is_falling: bool,
        turns: bool,
    },
    Like(Relation),
}

#[derive(Clone, Copy)]
pub(super) struct Relation {
    earlier: Finished,
    skipped: usize,
    wraps: bool,
    difference: Difference,
    at: usize,
}

#[derive(Clone, Copy)]
enum Difference {
    None,
    Changed,
    Swapped,
    Inserted,
    Removed,
}

/// Where an item comes from.
pub(super) enum Model {
    None,
    /// An earlier item of the same list.
    Item(usize),
    Logged(Range<usize>),
    /// How far up its range the first number is, out of 2³².
    Share(u64),
}

impl Random {
    #[inline]
    pub fn begin_list(&mut self, lengths: Lengths) -> OpenList {
        let Lengths { least, most } = lengths;
        if self.depth == 0
            && let Some(sizes) = &self.sizes
        {
            let turn = self.outer_lists.len() as u64;
            let change = sizes.changes.iter().rfind(|&change| change % 3 == turn % 3);
            self.rng = Rng::new(change.unwrap_or(&sizes.seed).wrapping_add(turn));
        }
        let mut list = OpenList {
            length: 0,
            shape: Shape::Copied,
            noise: u64::MAX,
            first_start: self.open_starts.len(),
            is_worth_keeping: most > 1,
            rng_after: Rng::new(self.rng.next()),
            outer_bias: self.bias,
        };
        // Copies of copies must not grow without end.
        let affordable = most.min(least.saturating_add(self.items_left.max(1)));
        match self
            .copied()
            .and_then(|length| usize::try_from(length).ok())
        {
            Some(length) if (least..=affordable).contains(&length) => list.length = length,
            _ => self.choose_shape(&mut list, lengths),
        }
        if self.depth > 0 {
            self.log.push(list.length as i128);
        }
        self.items_left = self.items_left.saturating_sub(list.length);
        self.made.items += list.length;
        self.depth += 1;
        list
    }

    #[inline]
    fn choose_shape(&mut self, list: &mut OpenList, lengths: Lengths) {
        self.copying = 0..0;
        (list.length, list.shape) = (self.length(lengths), Shape::Unrelated);
        if lengths.most < 2 {
            return;
        }
        if !self.finished.is_empty()
            && let Some(relation) = self.relate(&mut list.length, lengths)
        {
            list.shape = Shape::Like(relation);
            return;
        }
        // A climb is after the most regular inputs.
        let is_climbing = self.sizes.is_some();
        let (rng, length) = (&mut self.rng, list.length);
        if length >= LONG_ENOUGH_FOR_LANES && !is_climbing && rng.one_in(2) {
            // Each lane gets one item throughout, and many lanes try many items at once.
            list.shape = Shape::Periodic(rng.pick(&[4, 16, 32, 32, 32, 64]));
            self.bias.ways[2..].fill(Way::Uniform);
            return;
        }
        list.shape = match rng.below(if is_climbing { 11 } else { 18 }) {
            _ if length < 2 => Shape::Unrelated,
            0 | 1 => Shape::Few(1),
            2 | 3 => Shape::Few(2 + rng.below(6)),
            4 => Shape::Runs(2 + rng.any_magnitude(length as u128) as u64),
            5 => Shape::Periodic(2 + rng.any_magnitude(length as u128 / 2) as usize),
            6 => Shape::Mirrored,
            7 => Shape::FewKinds(1 + rng.below(4)),
            8 | 9 if is_climbing || rng.one_in(2) => Shape::Slope {
                is_falling: rng.one_in(2),
                turns: rng.one_in(3),
            },
            _ => Shape::Unrelated,
        };
        list.noise = rng.pick(&[u64::MAX, u64::MAX, length as u64, 8]);
        if rng.one_in(4) || is_climbing {
            self.bias = Bias::new(rng);
        }
    }

    /// Now and then makes a list equal to an earlier one but for one place, or a part or a
    /// rotation of it.
    fn relate(&mut self, length: &mut usize, lengths: Lengths) -> Option<Relation> {
        let (rng, is_outer) = (&mut self.rng, self.depth == 0);
        let kin = if is_outer {
            &self.outer_lists
        } else {
            &self.finished
        };
        let is_wanted = match is_outer {
            true => rng.below(8) < 3 + u64::from(self.sizes.is_some()),
            false => self.items_left > 0 && rng.one_in(6),
        };
        let earlier = super::scalars::recall(rng, kin).filter(|it| is_wanted && it.length > 0)?;
        let (whole, own) = (earlier.length, *length);
        let must_be_a_part = whole > lengths.most || self.sizes.is_some();
        let part = if must_be_a_part || own <= whole {
            own
        } else {
            rng.below(whole as u64) as usize
        };
        let room = whole.saturating_sub(part);
        let inside = rng.below(room as u64 + 1) as usize;
        let (wanted, skipped, wraps, difference) =
            match rng.below(if must_be_a_part { 6 } else { 18 }) {
                0 => (part, 0, false, Difference::None),
                1 => (part, room, false, Difference::None),
                2 => (part, inside, false, Difference::None),
                3..=5 => (
                    part,
                    rng.pick(&[0, room, inside]),
                    false,
                    Difference::Changed,
                ),
                6 => (
                    whole + 1 + rng.any_magnitude(whole as u128) as usize,
                    0,
                    false,
                    Difference::None,
                ),
                7 | 8 => (whole, 0, false, Difference::None),
                9..=12 => (whole, 0, false, Difference::Changed),
                13 => (whole, 0, false, Difference::Swapped),
                14 => (whole + 1, 0, false, Difference::Inserted),
                15 => (whole - 1, 0, false, Difference::Removed),
                _ => (
                    whole,
                    1 + rng.any_magnitude(whole as u128) as usize,
                    true,
                    Difference::None,
                ),
            };
        *length = wanted.clamp(
            lengths.least,
            lengths
                .most
                .min(lengths.usual_most().max(whole + 1).max(own)),
        );
        let last = length.saturating_sub(1);
        let places = [
            rng.below(*length as u64) as usize,
            near_block_end(rng, last).min(last),
        ];
        let at = rng.pick(&[0, last, last, places[0], places[0], places[1]]);
        if is_outer {
            self.items_left += self.log.len();
        }
        Some(Relation {
            earlier,
            skipped,
            wraps,
            difference,
            at,
        })
    }

    #[inline(always)]
    pub(super) fn model(&mut self, list: &OpenList, index: usize) -> Model {
        let rng = &mut self.rng;
        let model = match list.shape {
            Shape::Unrelated | Shape::Copied => return Model::None,
            Shape::Like(relation) => {
                return self
                    .related_item(relation, index)
                    .map_or(Model::None, Model::Logged);
            }
            _ if rng.one_in(list.noise) => return Model::None,
            Shape::Few(count) | Shape::FewKinds(count) if index as u64 >= count => {
                rng.below(count) as usize
            }
            Shape::Few(_) | Shape::FewKinds(_) => index,
            Shape::Runs(length) => index.saturating_sub(usize::from(!rng.one_in(length))),
            Shape::Periodic(period) => index % period,
            Shape::Mirrored => list.length - 1 - index,
            Shape::Slope { is_falling, turns } => {
                let last = list.length as u64 - 1;
                let step = if turns {
                    2 * (index as u64).min(last - index as u64)
                } else {
                    index as u64
                };
                return Model::Share((if is_falling { last - step } else { step } << 32) / last);
            }
        };
        if model < index {
            Model::Item(model)
        } else {
            Model::None
        }
    }

    fn related_item(&self, relation: Relation, index: usize) -> Option<Range<usize>> {
        let Relation { earlier, at, .. } = relation;
        let index = relation.skipped
            + match relation.difference {
                Difference::Changed | Difference::Inserted if index == at => return None,
                Difference::Inserted if index > at => index - 1,
                Difference::Removed if index >= at => index + 1,
                Difference::Swapped if at > 0 && index == at => index - 1,
                Difference::Swapped if index + 1 == at => at,
                _ => index,
            };
        let index = if relation.wraps {
            index % earlier.length
        } else {
            index
        };
        let place = earlier.first + index;
        (index < earlier.length).then(|| match earlier.is_flat {
            true => place..place + 1,
            false => self.starts[place]..self.starts[place + 1],
        })
    }

    #[inline(always)]
    pub fn begin_item(&mut self, list: &OpenList, index: usize) {
        if !list.is_worth_keeping {
            return;
        }
        self.open_starts.push(self.log.len());
        if let Shape::Copied = list.shape {
            return;
        }
        (self.copying, self.share) = match self.model(list, index) {
            Model::None => (0..0, None),
            Model::Share(share) => (0..0, Some(share)),
            Model::Logged(choices) => (choices, None),
            Model::Item(model) => {
                let [start, end] =
                    [0, 1].map(|next| self.open_starts[list.first_start + model + next]);
                let is_only_the_kind = matches!(list.shape, Shape::FewKinds(_));
                (
                    start..if is_only_the_kind {
                        end.min(start + 1)
                    } else {
                        end
                    },
                    None,
                )
            }
        };
    }

    #[inline]
    pub fn end_list(&mut self, list: OpenList) {
        let first = self.starts.len();
        if list.is_worth_keeping {
            self.starts
                .extend_from_slice(&self.open_starts[list.first_start..]);
            self.starts.push(self.log.len());
            self.open_starts.truncate(list.first_start);
        }
        self.close(list, first, false);
    }

    #[inline]
    pub(super) fn close(&mut self, list: OpenList, first: usize, is_flat: bool) {
        self.depth -= 1;
        if list.is_worth_keeping {
            let finished = Finished {
                length: list.length,
                first,
                is_flat,
            };
            self.finished.push(finished);
            if self.depth == 0 {
                self.outer_lists.push(finished);
            }
        }
        if !matches!(list.shape, Shape::Copied) {
            (self.copying, self.share) = (0..0, None);
        }
        (self.rng, self.bias) = (list.rng_after, list.outer_bias);
    }
}
