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
    /// Beside one of this many values, which columns share item by item: near ties.
    Clustered(u64),
    /// At one end, but for this many in a hundred.
    Mostly(u32),
    /// At one end, but for one item.
    Exception(Spot),
    /// At one end, but for the first item of the first row.
    Lone,
    /// Across the whole window.
    Ramp,
    /// The same, from one corner of a grid to the other.
    Slope,
    /// A slope whose last item is back at its start.
    Cliff,
    /// In steps of one.
    Consecutive,
    NearlySorted,
    Doubling,
    Peak,
    Alternating,
    /// Alternately from either end, towards the middle.
    Converging,
    Periodic(u64),
    Palindrome,
    /// Alternating inwards from both ends, so that pairs cancel only from the middle out.
    Nested,
    Runs,
    Walk,
    /// The two ends, paired like brackets.
    Balanced,
    /// The Thue–Morse sequence, which repeats itself at every scale and has no period.
    SelfSimilar,
    /// A Sturmian word, whose pieces recur and overlap at every length.
    AlmostPeriodic,
    /// Spelt with two or three digits, often nines and zeros, so that carries run far.
    FewDigits,
    Multiples,
    Squares,
    Primes,
    ManyDivisors,
    /// Every row alike, but perhaps for its last item.
    SameRows,
    /// Open, but for a wall around the last corner.
    LateWall,
    /// One corridor that winds through every other row.
    Winding,
    /// The same with three kinds of cell: wall, corridor, and a start at the far end of the window.
    Maze {
        has_lowest_walls: bool,
    },
    Frame,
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
            (4, Self::Clustered(random.random_range(2..=4))),
            (2, Self::Lone),
            (6, Self::FewDigits),
            (7, Self::Mostly(weighted(random, SHARES))),
            (4, Self::Exception(weighted(random, SPOTS))),
            (5, Self::Ramp),
            (1, Self::Slope),
            (1, Self::Cliff),
            (3, Self::Consecutive),
            (2, Self::NearlySorted),
            (1, Self::Doubling),
            (2, Self::Peak),
            (2, Self::Alternating),
            (1, Self::Converging),
            (2, Self::Periodic(random.random_range(2..=5))),
            (1, Self::Palindrome),
            (2, Self::Runs),
            (2, Self::Walk),
            (3, Self::Multiples),
            (2, Self::Squares),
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
            (1, Self::Nested),
            (3, Self::Lone),
            (4, Self::Runs),
            (4, Self::Balanced),
            (1, Self::SelfSimilar),
            (7, Self::AlmostPeriodic),
            (2, Self::SameRows),
            (1, Self::LateWall),
            (1, Self::Winding),
            (1, Self::Frame),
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
                | Slope
                | Cliff
                | AlmostPeriodic
                | Consecutive
                | NearlySorted
                | Doubling
                | Peak
                | Alternating
                | Converging
                | Balanced
                | SelfSimilar
                | LateWall
                | Winding
                | Frame
                | Lone
                | Nested
                | Maze { .. }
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
            (Self::Clustered(_), _) => "in clusters",
            (Self::FewDigits, _) => "of few different digits",
            (Self::Mostly(_), _) => "mostly equal",
            (Self::Exception(Spot::First) | Self::Lone, _) => "all equal but the first",
            (Self::Exception(Spot::Middle), _) => "all equal but one",
            (Self::Exception(Spot::Last), _) => "all equal but the last",
            (Self::Ramp | Self::Slope | Self::Consecutive | Self::Doubling, false) => "ascending",
            (Self::Ramp | Self::Slope | Self::Consecutive | Self::Doubling, true) => "descending",
            (Self::Cliff, false) => "ascending but for the last",
            (Self::Cliff, true) => "descending but for the last",
            (Self::AlmostPeriodic, _) => "almost periodic",
            (Self::NearlySorted, false) => "nearly ascending",
            (Self::NearlySorted, true) => "nearly descending",
            (Self::Peak, false) => "rising then falling",
            (Self::Peak, true) => "falling then rising",
            (Self::Alternating | Self::Converging, _) => "alternating",
            (Self::Periodic(_), _) => "periodic",
            (Self::Palindrome | Self::Nested, _) => "a palindrome",
            (Self::Runs, _) => "in runs",
            (Self::Walk, _) => "in small steps",
            (Self::Balanced, _) => "balanced",
            (Self::SelfSimilar, _) => "self-similar",
            (Self::Multiples, _) => "with a common factor",
            (Self::Squares, _) => "near squares",
            (Self::Primes, _) => "prime",
            (Self::ManyDivisors, _) => "with many divisors",
            (Self::SameRows, _) => "with a long common prefix",
            (Self::LateWall, _) => "all equal but near the end",
            (Self::Winding | Self::Maze { .. }, _) => "winding",
            (Self::Frame, _) => "all equal but the border",
        }
    }
}
