//! How a column's values are laid out within its window.

use rand::RngExt;

use super::{Random, weighted};

/// Those that favour one end start from the window's low end, unless the shape is flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    Uniform,
    /// Every number of digits as often as any other.
    Magnitudes,
    /// On and beside the bounds, zero, and the powers of two and ten.
    Notable,
    Ends,
    AtEnd,
    /// The value nearest to zero.
    Simplest,
    /// Among this many values, which columns of the same range share.
    Few(u64),
    /// Among about as many shared values as there are items, so that some queries hit.
    Shared,
    /// At one end, but for this many in a hundred.
    Mostly(u32),
    /// At one end, but for one item.
    Exception(Spot),
    /// Across the whole window.
    Ramp,
    /// In steps of one.
    Consecutive,
    Peak,
    Alternating,
    Periodic(u64),
    Palindrome,
    /// The two ends, paired like brackets.
    Balanced,
    /// The Thue–Morse sequence, which repeats itself at every scale and has no period.
    SelfSimilar,
    Multiples,
    Primes,
    ManyDivisors,
    /// Open, but for a wall around the last corner.
    LateWall,
    /// One corridor that winds through every other row.
    Winding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spot {
    First,
    Middle,
    Last,
}

const SPOTS: &[(u32, Spot)] = &[(2, Spot::First), (1, Spot::Middle), (3, Spot::Last)];
const SHARES: &[(u32, u32)] = &[(1, 2), (2, 10), (3, 25), (2, 40)];

impl Pattern {
    pub fn for_numbers(random: &mut Random) -> Self {
        let table = [
            (90, Self::Uniform),
            (10, Self::Magnitudes),
            (14, Self::Notable),
            (6, Self::Ends),
            (10, Self::AtEnd),
            (4, Self::Few(1)),
            (7, Self::Few(random.random_range(2..=4))),
            (5, Self::Shared),
            (7, Self::Mostly(weighted(random, SHARES))),
            (4, Self::Exception(weighted(random, SPOTS))),
            (5, Self::Ramp),
            (3, Self::Consecutive),
            (2, Self::Peak),
            (2, Self::Alternating),
            (2, Self::Periodic(random.random_range(2..=5))),
            (1, Self::Palindrome),
            (3, Self::Multiples),
            (2, Self::Primes),
            (2, Self::ManyDivisors),
            (1, Self::LateWall),
            (1, Self::Winding),
        ];
        weighted(random, &table)
    }

    pub fn for_letters(random: &mut Random) -> Self {
        let table = [
            (40, Self::Uniform),
            (18, Self::Mostly(weighted(random, SHARES))),
            (3, Self::Ends),
            (3, Self::AtEnd),
            (1, Self::Few(1)),
            (4, Self::Few(random.random_range(2..=3))),
            (5, Self::Exception(weighted(random, SPOTS))),
            (2, Self::Ramp),
            (1, Self::Peak),
            (2, Self::Alternating),
            (4, Self::Periodic(random.random_range(2..=5))),
            (3, Self::Palindrome),
            (4, Self::Balanced),
            (1, Self::SelfSimilar),
            (1, Self::LateWall),
            (1, Self::Winding),
        ];
        weighted(random, &table)
    }

    pub fn for_choices(random: &mut Random) -> Self {
        let table = [
            (12, Self::Uniform),
            (4, Self::Mostly(weighted(random, SHARES))),
            (3, Self::Ramp),
            (1, Self::Alternating),
            (1, Self::Few(1)),
            // With one kind left out, what the others do builds up.
            (5, Self::Few(random.random_range(2..=4))),
        ];
        weighted(random, &table)
    }

    /// Whether it says nothing about an item that stands alone.
    pub fn needs_a_list(self) -> bool {
        use Pattern::*;
        matches!(
            self,
            Exception(_)
                | Ramp
                | Consecutive
                | Peak
                | Alternating
                | Balanced
                | SelfSimilar
                | LateWall
                | Winding
        )
    }

    /// Whether the order of the items is left to chance.
    pub fn is_unordered(self) -> bool {
        !self.needs_a_list() && !matches!(self, Self::AtEnd | Self::Few(1) | Self::Periodic(_))
    }

    pub fn words(self, flipped: bool) -> &'static str {
        match (self, flipped) {
            (Self::Uniform | Self::Shared, _) => "random",
            (Self::Magnitudes, _) => "of every magnitude",
            (Self::Notable, _) => "at bounds and powers",
            (Self::Ends, _) => "at two extremes",
            (Self::AtEnd | Self::Simplest | Self::Few(1), _) => "all equal",
            (Self::Few(_), _) => "of a few values",
            (Self::Mostly(_), _) => "mostly equal",
            (Self::Exception(Spot::First), _) => "all equal but the first",
            (Self::Exception(Spot::Middle), _) => "all equal but one",
            (Self::Exception(Spot::Last), _) => "all equal but the last",
            (Self::Ramp | Self::Consecutive, false) => "ascending",
            (Self::Ramp | Self::Consecutive, true) => "descending",
            (Self::Peak, false) => "rising then falling",
            (Self::Peak, true) => "falling then rising",
            (Self::Alternating, _) => "alternating",
            (Self::Periodic(_), _) => "periodic",
            (Self::Palindrome, _) => "a palindrome",
            (Self::Balanced, _) => "balanced",
            (Self::SelfSimilar, _) => "self-similar",
            (Self::Multiples, _) => "with a common factor",
            (Self::Primes, _) => "prime",
            (Self::ManyDivisors, _) => "with many divisors",
            (Self::LateWall, _) => "all equal but near the end",
            (Self::Winding, _) => "winding",
        }
    }
}
