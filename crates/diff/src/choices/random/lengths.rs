//! How long a random list is.

use serde::{Deserialize, Serialize};

use super::Random;
use super::rng::Rng;

/// How far a range of lengths with no upper end usually reaches past its start.
pub(in super::super) const OPEN_LENGTHS: usize = 1000;
/// How far it reaches when the longest is asked for.
const LARGEST_OPEN: usize = 4096;
/// Lists nested deeper than this grow ever less likely, so that recursion through them ends.
const FREE_DEPTH: u32 = 4;

#[derive(Clone, Copy)]
pub(in super::super) struct Lengths {
    pub least: usize,
    /// `usize::MAX` if the range is open.
    pub most: usize,
}

impl Lengths {
    #[inline]
    pub fn is_open(self) -> bool {
        self.most == usize::MAX
    }

    #[inline]
    pub fn usual_most(self) -> usize {
        match self.is_open() {
            true => self.least.saturating_add(OPEN_LENGTHS),
            false => self.most,
        }
    }
}

/// Lengths to order, for a climb. An outermost list is known by its turn, modulo three.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Sizes {
    pub seed: u64,
    /// No list is longer, unless it must be.
    pub budget: usize,
    pub shares: [Share; 3],
    /// Each gives one list another shape. Later ones win.
    pub changes: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Share {
    Any,
    Least,
    Small,
    Half,
    All,
}

/// On or beside a multiple of 8 to 4,096, or a power of two, where blocks and buffers end.
pub(super) fn near_block_end(rng: &mut Rng, most: usize) -> usize {
    let block = rng.power_up_to(most as u128) as usize;
    let multiple = match rng.below(4) {
        0 | 1 => block,
        2 => block.saturating_mul(rng.pick(&[2, 3])),
        _ => {
            let block = block.clamp(8, 4096);
            block * (1 + rng.below((most / block) as u64) as usize)
        }
    };
    multiple.saturating_add(rng.below(3) as usize) - 1
}

impl Random {
    #[inline]
    pub(super) fn length(&mut self, lengths: Lengths) -> usize {
        if let Some(length) = self.ordered_length(lengths) {
            return length;
        }
        let (least, most) = (lengths.least, lengths.usual_most());
        let (rng, span) = (&mut self.rng, (most - least) as u128);
        if span == 0 {
            return least;
        }
        if self.depth > 0 && self.items_left == 0 {
            return least + usize::from(rng.one_in(3));
        }
        if span == 1 {
            return least + usize::from(rng.below(16) < 9);
        }
        if !rng.one_in(u64::from(self.depth.saturating_sub(FREE_DEPTH)) + 1) {
            return least;
        }
        let extra = match rng.below(16) {
            0..=4 => rng.up_to(span.min(8)),
            5..=7 => rng.any_magnitude(span),
            8 => span - rng.pick(&[0, 0, 1]),
            9..=11 => match near_block_end(rng, most) {
                length if (least..=most).contains(&length) => return length,
                _ => rng.up_to(span),
            },
            _ => rng.up_to(span),
        };
        least + extra as usize
    }

    /// The length in a long case or a climb, if that decides it.
    #[inline]
    pub(super) fn ordered_length(&mut self, lengths: Lengths) -> Option<usize> {
        self.made.has_open_list |= lengths.is_open();
        match (self.long, &self.sizes) {
            (None, None) => None,
            (Some(power), _) => self.long_length(lengths, power),
            (_, Some(_)) => self.length_in_climb(lengths),
        }
    }

    /// The first open list is long, and later outermost ones may be.
    fn long_length(&mut self, lengths: Lengths, power: u32) -> Option<usize> {
        let is_long =
            lengths.is_open() && (!self.has_long_list || (self.depth == 0 && self.rng.one_in(2)));
        self.has_long_list |= is_long;
        let (rng, base) = (&mut self.rng, 1usize << power);
        is_long.then(|| {
            let past = [
                rng.below(base as u64 / 2) as usize,
                near_block_end(rng, base / 4),
            ];
            let below = usize::from(power < 16);
            lengths.least
                + rng.pick(&[
                    base - below,
                    base,
                    base + 1,
                    base + 1,
                    base + past[0],
                    base + past[1],
                ])
        })
    }

    fn length_in_climb(&mut self, lengths: Lengths) -> Option<usize> {
        let (sizes, least) = (self.sizes.as_ref()?, lengths.least);
        let most = if lengths.is_open() {
            least + LARGEST_OPEN
        } else {
            lengths.most
        };
        let (share, budget) = match self.depth {
            0 => (sizes.shares[self.outer_lists.len() % 3], sizes.budget),
            1 if most > 1 && sizes.seed % 2 == 0 => (Share::All, self.items_left / 2),
            _ => return None,
        };
        let span = most.min(budget).saturating_sub(least);
        Some(
            least
                + match share {
                    Share::Any => self.rng.up_to(span as u128) as usize,
                    Share::Least => 0,
                    Share::Small => span.min(2 + self.rng.below(6) as usize),
                    Share::Half => span / 2,
                    Share::All => span,
                },
        )
    }
}
