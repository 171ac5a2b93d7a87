//! The two things that make a text slow to answer: how many values it has, and how large they are.

use crate::judge::compare::tokens;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub count: usize,
    pub value: u64,
}

impl Size {
    pub fn of(input: &[u8]) -> Self {
        const LONGEST_NUMBER: usize = 20;
        let mut size = Self::default();
        for token in tokens(input) {
            let unsigned = token.strip_prefix(b"-").unwrap_or(token);
            if unsigned.len() <= LONGEST_NUMBER && unsigned.iter().all(u8::is_ascii_digit) {
                let digits = unsigned.iter().map(|digit| u64::from(digit - b'0'));
                let value = digits.fold(0, |sum: u64, digit| {
                    sum.saturating_mul(10).saturating_add(digit)
                });
                size = size.hull(Self {
                    count: size.count + 1,
                    value,
                });
            } else {
                size.count += token.len();
            }
        }
        size
    }

    /// Whether even an exponential method should be done with it at once.
    pub fn is_tiny(self) -> bool {
        self.count <= 10 && self.value <= 10
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            count: self.count.max(other.count),
            value: self.value.max(other.value),
        }
    }

    /// Whether it has no more values than the other, and no larger one.
    pub fn is_within(self, other: Self) -> bool {
        self.count <= other.count && self.value <= other.value
    }

    /// Whether it has a quarter of the other's values at most, and no larger one.
    pub fn is_well_within(self, other: Self) -> bool {
        self.count * 4 <= other.count && self.value <= other.value
    }
}
