//! Which part of its range a column uses.

use rand::RngExt;

use super::{Random, weighted};

/// A width is how far the window reaches beyond its first value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Window {
    Full,
    /// Around the value nearest to zero.
    Small(u64),
    Low(u64),
    High(u64),
    /// Up to this many hundredths of the largest value's digits.
    Digits(u32),
    Negative,
}

const WIDTHS: &[(u32, u64)] = &[(3, 1), (4, 2), (4, 4), (4, 9), (2, 20), (2, 99), (1, 999)];

impl Window {
    pub fn for_numbers(random: &mut Random) -> Self {
        let width = weighted(random, WIDTHS);
        let digits = random.random_range(10..100);
        let table = [
            (36, Self::Full),
            (38, Self::Small(width)),
            (4, Self::Low(width)),
            (7, Self::High(width)),
            (7, Self::Digits(digits)),
            (3, Self::Negative),
        ];
        weighted(random, &table)
    }

    pub fn for_letters(random: &mut Random) -> Self {
        let width = weighted(random, &WIDTHS[..3]);
        let table = [
            (8, Self::Full),
            (4, Self::Low(1)),
            (3, Self::Low(width)),
            (2, Self::High(width)),
        ];
        weighted(random, &table)
    }

    /// The least and the greatest value of the window.
    #[inline]
    pub fn within(self, low: i128, high: i128) -> (i128, i128) {
        let origin = 0.clamp(low, high);
        let around_origin = |width: i128| (origin - width, origin + width);
        let (first, last) = match self {
            Self::Full => (low, high),
            Self::Small(width) => around_origin(width.into()),
            Self::Low(width) => (low, low + i128::from(width)),
            Self::High(width) => (high - i128::from(width), high),
            Self::Digits(share) => {
                let bits = (high - low).max(1).ilog2() + 1;
                around_origin(1 << (bits * share / 100))
            }
            Self::Negative if low < 0 => (low, -1),
            Self::Negative => (low, high),
        };
        (first.max(low), last.min(high))
    }

    pub fn words(self) -> Option<&'static str> {
        match self {
            Self::Full | Self::Negative => None,
            Self::Small(_) | Self::Digits(_) => Some("small"),
            Self::Low(_) => Some("near the least"),
            Self::High(_) => Some("near the greatest"),
        }
    }
}
