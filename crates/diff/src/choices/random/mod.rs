//! Random choices that lean towards where faults live. Each case has a bias of its own, since a
//! fault often needs many values of one kind, which an even mixture never gives.

mod bytes;
mod lengths;
mod lists;
mod rng;
mod scalars;

use std::cell::Cell;
use std::ops::Range;

use super::domain::Ints;
pub(super) use lengths::{Lengths, OPEN_LENGTHS};
pub(crate) use lengths::{Share, Sizes};
use lists::Finished;
pub(super) use rng::Rng;

/// Marks the bits of a float in the log.
const FLOAT: i128 = 1 << 126;

/// What one run of a generator came to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Made {
    pub items: usize,
    pub has_open_list: bool,
}

#[derive(Default)]
pub(super) struct Random {
    rng: Rng,
    bias: Bias,
    /// The values that may be recalled.
    ints: Vec<i128>,
    floats: Vec<f64>,
    /// Every choice within a list, and those of them that are being repeated.
    log: Vec<i128>,
    copying: Range<usize>,
    /// How far up its range the next number is, in a list that slopes.
    share: Option<u64>,
    /// Where items start in the log: those of the open lists, and of the finished ones.
    open_starts: Vec<usize>,
    starts: Vec<usize>,
    finished: Vec<Finished>,
    outer_lists: Vec<Finished>,
    /// How many lists are open.
    depth: u32,
    /// When these are spent, lists within lists stay short.
    items_left: usize,
    /// In a long case, the power of two that open lists reach.
    pub long: Option<u32>,
    has_long_list: bool,
    sizes: Option<Sizes>,
    made: Made,
}

thread_local! {
    /// Its buffers would otherwise cost more than a small input does.
    static SPARE: Cell<Option<Box<Random>>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, Default)]
enum Way {
    #[default]
    Uniform,
    /// Close to the simplest value.
    Small,
    /// Every number of digits is as likely.
    AnyMagnitude,
    /// On or beside a limit of the range or of the machine.
    Edge,
    /// Equal or close to an earlier value.
    Recalled,
    /// A step on from the last value.
    Onward,
}

#[derive(Clone, Copy, Default)]
struct Bias {
    /// Each is equally likely.
    ways: [Way; 8],
    /// How far a small value or a step goes.
    reach: u64,
    falling: bool,
}

impl Bias {
    #[inline]
    fn new(rng: &mut Rng) -> Self {
        use Way::*;
        const MIXED: [Way; 8] = [
            Uniform,
            Uniform,
            Small,
            AnyMagnitude,
            Edge,
            Edge,
            Recalled,
            Recalled,
        ];
        const PURE: [Way; 8] = [
            Uniform,
            Uniform,
            Uniform,
            Small,
            Small,
            Edge,
            Onward,
            AnyMagnitude,
        ];
        // One random number holds every choice, a byte each.
        let chance = rng.next().to_le_bytes();
        let one_of = |byte: usize, count: usize| (chance[byte] as usize * count) >> 8;
        let (a, b) = (MIXED[one_of(0, 8)], MIXED[one_of(1, 8)]);
        let kinds = [[PURE[one_of(2, 8)]; 8], [a, b, a, b, a, b, a, b], MIXED];
        Self {
            ways: kinds[[0, 0, 0, 0, 0, 1, 1, 2, 2, 2][one_of(3, 10)]],
            reach: [2, 3, 4, 8, 16, 100][one_of(4, 6)],
            falling: one_of(5, 3) == 0,
        }
    }
}

impl Random {
    #[inline]
    pub fn new(seed: u64) -> Box<Self> {
        let mut random = SPARE.take().unwrap_or_default();
        random.rng = Rng::new(seed);
        random.bias = Bias::new(&mut random.rng);
        random.items_left = 32 << random.rng.below(9);
        random
    }

    pub fn sized(sizes: &Sizes) -> Box<Self> {
        let mut random = Self::new(sizes.seed);
        (random.items_left, random.sizes) = (sizes.budget, Some(sizes.clone()));
        random
    }

    #[inline]
    pub fn finish(mut self: Box<Self>) -> Made {
        self.ints.clear();
        self.floats.clear();
        self.log.clear();
        self.open_starts.clear();
        self.starts.clear();
        self.finished.clear();
        self.outer_lists.clear();
        (self.copying, self.share, self.depth) = (0..0, None, 0);
        (self.long, self.has_long_list, self.sizes) = (None, false, None);
        let made = std::mem::take(&mut self.made);
        SPARE.set(Some(self));
        made
    }

    #[inline(always)]
    fn copied(&mut self) -> Option<i128> {
        if self.copying.start == self.copying.end {
            return None;
        }
        self.copying.start += 1;
        Some(self.log[self.copying.start - 1])
    }

    /// The next choice of an item that is being copied, if that fits, or else a new one.
    #[inline(always)]
    pub fn whole(&mut self, ints: Ints, new: impl FnOnce(&mut Self) -> i128) -> i128 {
        let value = match self.copied() {
            Some(value) if ints.contains(value) => value,
            _ => new(self),
        };
        if self.depth > 0 {
            self.log.push(value);
        }
        value
    }

    pub fn real(&mut self, new: impl FnOnce(&mut Self) -> f64) -> f64 {
        let all = Ints::signed(FLOAT, FLOAT | i128::from(u64::MAX));
        f64::from_bits(self.whole(all, |random| FLOAT | i128::from(new(random).to_bits())) as u64)
    }

    #[inline]
    fn way(&mut self) -> Way {
        let next = self.rng.next();
        // No bias rules a value out, or a loop that waits for a new one would never end.
        if next >> 56 == 0 {
            return Way::Uniform;
        }
        self.bias.ways[next as usize % 8]
    }
}
