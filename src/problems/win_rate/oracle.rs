//! The statement, word by word. Nothing here knows the solvers' rule about 99%.

use super::{NEVER, Record};
use crate::problems::common::ORACLE_BUDGET;

pub(super) fn rate_after(record: Record, more_wins: u64) -> u64 {
    100 * (record.wins() + more_wins) / (record.games() + more_wins)
}

/// After this many wins the losses are under 1% of the games, so the rate has stopped moving.
fn horizon(record: Record) -> u64 {
    100 * record.games()
}

/// Wins one game at a time until the rate changes.
pub(super) fn scan(record: Record) -> Option<i32> {
    let changed = |more_wins| rate_after(record, more_wins) != rate_after(record, 0);
    // The rate never falls, so one look ahead tells whether the scan would run out of budget.
    if horizon(record) > ORACLE_BUDGET && !changed(ORACLE_BUDGET) {
        return None;
    }
    let first = (1..=horizon(record)).find(|&more_wins| changed(more_wins));
    Some(first.map_or(NEVER, |more_wins| more_wins as i32))
}

/// The k at which the rate has changed while at k − 1 it has not, spelled out bit by bit.
pub(super) fn first_change(record: Record) -> i32 {
    let unchanged = |more_wins| rate_after(record, more_wins) == rate_after(record, 0);
    if unchanged(horizon(record)) {
        return NEVER;
    }
    let mut last_unchanged = 0;
    for bit in (0..=horizon(record).ilog2()).rev() {
        if unchanged(last_unchanged + (1 << bit)) {
            last_unchanged += 1 << bit;
        }
    }
    last_unchanged as i32 + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scan_gives_up_exactly_past_its_budget() {
        assert_eq!(scan(Record::clamped(9_900_000, 0)), Some(100_000));
        assert_eq!(scan(Record::clamped(9_900_001, 0)), None);
        assert_eq!(first_change(Record::clamped(9_900_001, 0)), 100_001);
        assert_eq!(scan(Record::clamped(1000, 999)), Some(NEVER));
        assert_eq!(scan(Record::clamped(1001, 1000)), None);
    }
}
