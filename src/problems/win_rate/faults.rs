//! Solvers that are wrong on purpose, each in one way.

use super::input::MAX_GAMES;
use super::solvers::closed_form;
use super::{NEVER, Record, WinRate};
use crate::Solver;

pub(super) const FAULTS: &[Solver<WinRate>] = &[
    Solver::new("float_divides_by_a_hundredth", |record| {
        search(record, |x, y| (y as f64 / (x as f64 / 100.0)) as u64)
    }),
    Solver::new("float_ratio_times_100", |record| {
        search(record, |x, y| (y as f64 / x as f64 * 100.0) as u64)
    }),
    Solver::new("single_precision", |record| {
        search(record, |x, y| ((100 * y) as f32 / x as f32) as u64)
    }),
    Solver::new("epsilon_too_large", |record| {
        search(record, |x, y| ((100 * y) as f64 / x as f64 + 1e-9) as u64)
    }),
    Solver::new("product_overflows_32_bits", product_overflows_32_bits),
    Solver::new("rate_rounded", |record| {
        search(record, |x, y| (200 * y + x) / (2 * x))
    }),
    Solver::new("rate_not_truncated", rate_not_truncated),
    Solver::new("no_minus_one", |record| closed_form(record).max(0)),
    Solver::new("no_wins_taken_as_impossible", |record: &Record| {
        if record.wins() == 0 {
            NEVER
        } else {
            closed_form(record)
        }
    }),
    Solver::new("only_100_is_impossible", only_100_is_impossible),
    Solver::new("exact_landing_overshot", exact_landing_overshot),
    Solver::new("scan_stops_at_a_million", |record| {
        within(record, 1_000_000)
    }),
    Solver::new("upper_bound_one_short", |record| {
        within(record, 999_999_999)
    }),
];

/// A correct bisection over a rate that may not be.
fn search(record: &Record, rate: impl Fn(u64, u64) -> u64) -> i32 {
    if 100 * record.wins() >= 99 * record.games() {
        return NEVER;
    }
    let after = |more| rate(record.games() + more, record.wins() + more);
    let (mut unchanged, mut changed) = (0, MAX_GAMES + 1);
    while changed - unchanged > 1 {
        let middle = unchanged.midpoint(changed);
        if after(middle) > after(0) {
            changed = middle;
        } else {
            unchanged = middle;
        }
    }
    if changed > MAX_GAMES {
        NEVER
    } else {
        changed as i32
    }
}

fn within(record: &Record, most: i32) -> i32 {
    Some(closed_form(record))
        .filter(|&answer| answer <= most)
        .unwrap_or(NEVER)
}

/// Only the first rate is computed in a signed 32-bit integer.
fn product_overflows_32_bits(record: &Record) -> i32 {
    let first_rate = ((100 * record.wins()) as i32 / record.games() as i32).max(0) as u64;
    search(record, |x, y| {
        if x == record.games() {
            first_rate
        } else {
            100 * y / x
        }
    })
}

/// Any win moves an exact rate.
fn rate_not_truncated(record: &Record) -> i32 {
    closed_form(record).min(1)
}

/// At 99% the bisection ends on its upper bound.
fn only_100_is_impossible(record: &Record) -> i32 {
    match closed_form(record) {
        NEVER if record.wins() < record.games() => MAX_GAMES as i32,
        answer => answer,
    }
}

/// Rounds up by adding one to the floor.
fn exact_landing_overshot(record: &Record) -> i32 {
    let (games, points) = (record.games(), 100 * record.wins());
    match points / games {
        99.. => NEVER,
        rate => (((rate + 1) * games - points) / (99 - rate) + 1) as i32,
    }
}
