//! The values of one column.

use std::iter;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::pattern::{Pattern, Spot};
use super::theme::Shape;
use super::window::Window;
use super::{Position, Random, random_at};
use banrye_engine::ablation::or_plain;

/// How many costly values, such as primes, a column finds and then reuses.
const STOCK: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    shape: Shape,
    random: Random,
    /// Of the brackets that are open.
    depth: i128,
    stock: Vec<i128>,
}

impl Numbers {
    pub(super) fn new(mut shape: Shape, random: Random) -> Self {
        shape.pattern = or_plain("pattern", shape.pattern, Pattern::Uniform);
        shape.window = or_plain("window", shape.window, Window::Full);
        Self {
            shape,
            random,
            depth: 0,
            stock: Vec::new(),
        }
    }

    /// A value in `low..=high`, which must not be empty nor pass `LARGEST_BOUND`.
    pub fn next(&mut self, low: i128, high: i128, at: Position) -> i128 {
        let (first, last) = self.shape.window.within(low, high);
        let wanted = match self.shape.pattern {
            Pattern::Simplest => 0.clamp(first, last),
            Pattern::Magnitudes => self.of_any_magnitude(first, last),
            Pattern::Notable => self.notable(first, last),
            Pattern::Multiples => self.multiple(first, last),
            Pattern::Primes => self.stocked(first, last, Self::prime),
            Pattern::ManyDivisors => self.stocked(first, last, Self::with_many_divisors),
            _ if self.shape.flipped => last - self.offset(last - first, at),
            _ => first + self.offset(last - first, at),
        };
        if (first..=last).contains(&wanted) {
            wanted
        } else {
            self.uniform(first, last)
        }
    }

    /// A value in `low..=high` that ignores the shape, for when the shape's own was refused.
    pub fn uniform(&mut self, low: i128, high: i128) -> i128 {
        match u64::try_from(high - low) {
            Ok(span) => low + i128::from(self.random.random_range(0..=span)),
            Err(_) => self.random.random_range(low..=high),
        }
    }

    /// `len` different values in `low..=high`, which must hold as many: a permutation, if it holds
    /// no more. The shape's own values are pushed apart, and keep their order.
    pub fn distinct(&mut self, low: i128, high: i128, len: usize, at: Position) -> Vec<i128> {
        let mut values: Vec<i128> = (0..len as u64)
            .map(|index| self.next(low, high, at.item(index, len as u64)))
            .collect();
        let mut order: Vec<usize> = (0..len).collect();
        if self.shape.pattern.is_unordered() {
            order.shuffle(&mut self.random);
        } else if self.shape.flipped {
            order.reverse();
        }
        order.sort_by_key(|&index| values[index]);
        let mut least = low;
        for (rank, index) in order.into_iter().enumerate() {
            values[index] = values[index].clamp(least, high - (len - 1 - rank) as i128);
            least = values[index] + 1;
        }
        values
    }

    /// Appends a word of `len` letters. `at` is its place among the words, or the grid's rows.
    pub fn word(&mut self, alphabet: &[u8], len: u64, at: Position, text: &mut Vec<u8>) {
        let last = alphabet.len() as i128 - 1;
        let letter = |index| alphabet[self.next(0, last, at.item(index, len)) as usize];
        text.extend((0..len).map(letter));
    }

    /// Words that follow the column's name, such as "all equal".
    pub fn describe(&self) -> String {
        let Shape {
            window,
            pattern,
            flipped,
            ..
        } = self.shape;
        match (pattern, window.words()) {
            (Pattern::AtEnd, _) if window == Window::Full && flipped => "all greatest".into(),
            (Pattern::AtEnd, _) if window == Window::Full => "all least".into(),
            (_, Some(part)) => format!("{} and {part}", pattern.words(flipped)),
            (_, None) => pattern.words(flipped).into(),
        }
    }

    /// How far into the window the item lies.
    fn offset(&mut self, span: i128, at: Position) -> i128 {
        let pattern = self.shape.pattern;
        let len = at.len.max(1);
        let index = if at.index < len {
            at.index
        } else {
            at.index % len
        };
        let (from_end, rows) = (len - 1 - index, at.rows.max(1));
        let far_if = |far: bool| if far { span } else { 0 };
        let is_wall = || {
            let gap = if at.row % 4 == 1 { from_end } else { index };
            match rows {
                1 => index >= len / 2,
                _ => at.row % 2 == 1 && at.row + 1 < rows && gap > 0,
            }
        };
        match pattern {
            _ if len == 1 && pattern.needs_a_list() => self.uniform(0, span),
            Pattern::AtEnd => 0,
            Pattern::Ends => far_if(self.random.random()),
            Pattern::Few(values) => self.one_of_shared(values, span),
            Pattern::Shared => self.one_of_shared(len.max(3), span),
            Pattern::Mostly(share) if self.random.random_ratio(share, 100) => {
                self.uniform(span.min(1), span)
            }
            Pattern::Mostly(_) => 0,
            Pattern::Exception(Spot::First) => far_if(index == 0),
            Pattern::Exception(Spot::Middle) => far_if(index == len / 2),
            Pattern::Exception(Spot::Last) => far_if(from_end == 0),
            Pattern::Ramp => along(span, index, len),
            Pattern::Consecutive if span >= i128::from(len) => index.into(),
            Pattern::Consecutive => along(span, index, len),
            Pattern::Peak => along(span, index.min(from_end), len.div_ceil(2)),
            Pattern::Alternating => far_if((index + at.row) % 2 == 1),
            Pattern::Periodic(period) => self.shared(index % period, span),
            Pattern::Palindrome => self.shared(at.row << 32 | index.min(from_end), span),
            Pattern::Balanced => far_if(self.closes(index, from_end)),
            Pattern::SelfSimilar => far_if(index.count_ones() % 2 == 1),
            Pattern::LateWall => far_if(from_end + (rows - 1).saturating_sub(at.row) == 1),
            Pattern::Winding => far_if(is_wall()),
            _ => self.uniform(0, span),
        }
    }

    /// The `nth` of the offsets that all columns share.
    fn shared(&self, nth: u64, span: i128) -> i128 {
        part_of(span, random_at(self.shape.key, nth).random())
    }

    fn one_of_shared(&mut self, values: u64, span: i128) -> i128 {
        let nth = self.random.random_range(0..values);
        self.shared(nth, span)
    }

    fn closes(&mut self, index: u64, from_end: u64) -> bool {
        let depth = if index == 0 { 0 } else { self.depth };
        let closes = depth > 0 && (depth >= from_end.into() || self.random.random());
        self.depth = if closes { depth - 1 } else { depth + 1 };
        closes
    }

    /// Gives a magnitude a sign that the range allows.
    fn signed(&mut self, magnitude: i128, low: i128, high: i128) -> i128 {
        if low < 0 && (high <= 0 || self.random.random()) {
            -magnitude
        } else {
            magnitude
        }
    }

    fn of_any_magnitude(&mut self, low: i128, high: i128) -> i128 {
        let bits = self.random.random_range(0..=reach(low, high).ilog2() + 1);
        let magnitude = self.uniform((1 << bits) / 2, (1 << bits) - 1);
        self.signed(magnitude, low, high)
    }

    fn notable(&mut self, low: i128, high: i128) -> i128 {
        let centre = match self.random.random_range(0..8) {
            0 | 1 => low,
            2 | 3 => high,
            4 => 0,
            kind => {
                let base: i128 = if kind == 5 { 10 } else { 2 };
                let power = base.pow(self.random.random_range(0..=reach(low, high).ilog(base)));
                self.signed(power, low, high)
            }
        };
        (centre + self.uniform(-1, 1)).clamp(low, high)
    }

    fn multiple(&mut self, low: i128, high: i128) -> i128 {
        let key = self.shape.key;
        let power = 2 << (key % u64::from(reach(low, high).ilog2().max(1)));
        let factor = if self.shape.flipped {
            power
        } else {
            2 + part_of(power - 2, key)
        };
        self.uniform(low, high) / factor * factor
    }

    fn stocked(&mut self, low: i128, high: i128, find: fn(&mut Self, i128, i128) -> i128) -> i128 {
        if self.stock.len() < STOCK {
            let found = find(self, low, high);
            self.stock.push(found);
            return found;
        }
        *self.stock.choose(&mut self.random).expect("it is full")
    }

    /// Flipped, one of the very greatest.
    fn prime(&mut self, low: i128, high: i128) -> i128 {
        let start = if self.shape.flipped {
            *self.stock.last().unwrap_or(&(high + 1)) - 1
        } else {
            self.uniform(low, high)
        };
        let mut below = (2..=start.clamp(0, u64::MAX.into()) as u64).rev();
        let prime = below.find(|&number| primal_check::miller_rabin(number));
        prime.map_or(start, i128::from)
    }

    fn with_many_divisors(&mut self, _: i128, high: i128) -> i128 {
        const FACTORS: [i128; 12] = [2, 2, 2, 2, 3, 3, 3, 5, 5, 7, 11, 13];
        let factors = iter::repeat_with(|| *FACTORS.choose(&mut self.random).expect("not empty"));
        let mut product = 1;
        for factor in factors.take(128) {
            if product * factor <= high {
                product *= factor;
            }
        }
        product
    }
}

/// The greatest magnitude in a range, and at least 1.
fn reach(low: i128, high: i128) -> i128 {
    low.abs().max(high.abs()).max(1)
}

/// The `index`th of `len` evenly spread offsets from 0 to `span`.
fn along(span: i128, index: u64, len: u64) -> i128 {
    let steps = len.max(2) - 1;
    if span < steps.into() {
        return (span + 1) * i128::from(index) / i128::from(len.max(1));
    }
    let (index, steps) = (i128::from(index), i128::from(steps));
    match span.checked_mul(index) {
        Some(product) => product / steps,
        None => span / steps * index,
    }
}

/// The number in `0..=span` that lies `fraction` 2⁶⁴ths of the way along.
fn part_of(span: i128, fraction: u64) -> i128 {
    let (values, fraction) = (span as u128 + 1, u128::from(fraction));
    let (upper, lower) = (values >> 64, values & u128::from(u64::MAX));
    (upper * fraction + ((lower * fraction) >> 64)) as i128
}
