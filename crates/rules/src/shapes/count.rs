//! The numbers that govern an input's size.

use rand::RngExt;

use super::{Random, weighted};
use banrye_engine::ablation::or_plain;

#[derive(Clone, Debug)]
pub(crate) struct Count {
    amount: Amount,
    random: Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Amount {
    Least,
    /// Just above the least, whatever the budget.
    Small,
    Half,
    Largest,
    Uniform,
    UpperHalf,
}

const MOST_ABOVE_LEAST: u64 = 12;

const AMOUNTS: &[(u32, Amount)] = &[
    (1, Amount::Least),
    (1, Amount::Small),
    (5, Amount::Largest),
    (7, Amount::Uniform),
    (6, Amount::UpperHalf),
];

impl Amount {
    pub fn any(random: &mut Random) -> Self {
        weighted(random, AMOUNTS)
    }
}

impl Count {
    pub(super) fn of(amount: Amount, random: Random) -> Self {
        let amount = or_plain("count", amount, Amount::Uniform);
        Self { amount, random }
    }

    /// A count in `least..=most`. The caller lowers `most` to what the budget allows.
    pub fn next(&mut self, least: u64, most: u64) -> u64 {
        let most = most.max(least);
        match self.amount {
            Amount::Least => least,
            Amount::Small => {
                let reach = self.random.random_range(1..=MOST_ABOVE_LEAST);
                most.min(least.saturating_add(self.random.random_range(1..=reach)))
            }
            Amount::Half => least.midpoint(most),
            Amount::Largest => most,
            Amount::Uniform => self.random.random_range(least..=most),
            Amount::UpperHalf => self.random.random_range(least.midpoint(most)..=most),
        }
    }

    /// Whether it takes no share of the budget.
    pub fn is_least(&self) -> bool {
        self.amount == Amount::Least
    }
}
