//! The solvers for one record.

use super::input::MAX_GAMES;
use super::{NEVER, Record};

/// Bisects the number of further wins, in integers.
pub(super) fn binary_search(record: &Record) -> i32 {
    let (games, wins) = (record.games(), record.wins());
    let rate = 100 * wins / games;
    if rate >= 99 {
        return NEVER;
    }
    let (mut low, mut high) = (1, MAX_GAMES);
    while low < high {
        let middle = low.midpoint(high);
        if 100 * (wins + middle) / (games + middle) > rate {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low as i32
}

/// Solves 100·(Y + k) ≥ (Z + 1)·(X + k) for the least k.
pub(super) fn closed_form(record: &Record) -> i32 {
    let (games, wins) = (record.games(), record.wins());
    let rate = 100 * wins / games;
    if rate >= 99 {
        return NEVER;
    }
    // The shortfall is at most X, and 32-bit division is the faster kind.
    let shortfall = ((rate + 1) * games - 100 * wins) as u32;
    shortfall.div_ceil(99 - rate as u32) as i32
}
