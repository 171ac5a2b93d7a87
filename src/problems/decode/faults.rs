//! Solvers that are wrong on purpose, each in one way.

use super::input::MAX_DIGITS;
use super::solvers::rolling;
use super::{Decode, Digits, MODULUS};
use crate::Solver;

pub(super) const FAULTS: &[Solver<Decode>] = &[
    Solver::new("leading_zero_accepted", leading_zero_accepted),
    Solver::new("ten_is_no_letter", |digits| {
        with_pairs(digits, |pair| matches!(pair, 11..=26))
    }),
    Solver::new("seventeen_to_nineteen_are_no_letters", |digits| {
        with_pairs(digits, |pair| matches!(pair, 10..=16 | 20..=26))
    }),
    Solver::new("twenty_six_is_no_letter", |digits| {
        with_pairs(digits, |pair| matches!(pair, 10..=25))
    }),
    Solver::new("twenty_seven_is_a_letter", |digits| {
        with_pairs(digits, |pair| matches!(pair, 10..=29))
    }),
    Solver::new("thirty_is_a_letter", |digits| {
        with_pairs(digits, |pair| matches!(pair, 10..=26 | 30))
    }),
    Solver::new("pair_may_begin_with_zero", |digits| {
        with_pairs(digits, |pair| matches!(pair, 1..=26))
    }),
    Solver::new("reads_before_its_array", reads_before_its_array),
    Solver::new("zero_count_taken_as_unreadable", |digits| {
        let counts = counts(digits, is_letter, reduce);
        if counts.contains(&0) {
            0
        } else {
            last(&counts)
        }
    }),
    Solver::new("reduces_only_above_the_modulus", |digits| {
        let modulus = MODULUS.into();
        last(&counts(digits, is_letter, |sum| {
            if sum > modulus { sum - modulus } else { sum }
        }))
    }),
    Solver::new("modulus_is_a_million_and_seven", |digits| {
        last(&counts(digits, is_letter, |sum| sum % 1_000_007))
    }),
    Solver::new("overflows_64_bits_before_reducing", |digits| {
        reduce(counts(digits, is_letter, |sum| sum)[digits.as_bytes().len()]) as u32
    }),
    Solver::new("array_one_short", |digits| {
        let mut counts = counts(digits, is_letter, reduce);
        counts.truncate(MAX_DIGITS);
        counts
            .get(digits.as_bytes().len())
            .map_or(0, |&count| count as u32)
    }),
];

/// The count of every prefix, from the empty one, under rules that may be wrong.
fn counts(
    digits: &Digits,
    is_letter: impl Fn(u8) -> bool,
    reduce: impl Fn(u64) -> u64,
) -> Vec<u64> {
    let mut counts: Vec<u64> = vec![1];
    let mut tens = None;
    for (at, units) in digits
        .as_bytes()
        .iter()
        .map(|digit| digit - b'0')
        .enumerate()
    {
        let alone = if units == 0 { 0 } else { counts[at] };
        let pairs = tens
            .replace(units)
            .is_some_and(|tens| is_letter(10 * tens + units));
        counts.push(reduce(alone.wrapping_add(if pairs {
            counts[at - 1]
        } else {
            0
        })));
    }
    counts
}

fn is_letter(pair: u8) -> bool {
    matches!(pair, 10..=26)
}

fn reduce(sum: u64) -> u64 {
    sum % u64::from(MODULUS)
}

fn last(counts: &[u64]) -> u32 {
    counts[counts.len() - 1] as u32
}

fn with_pairs(digits: &Digits, is_letter: impl Fn(u8) -> bool) -> u32 {
    last(&counts(digits, is_letter, reduce))
}

/// Starts from one reading of the first digit, whatever it is.
fn leading_zero_accepted(digits: &Digits) -> u32 {
    match digits.as_bytes() {
        [b'0', rest @ ..] => rolling(&Digits::new([b"9", rest].concat())),
        _ => rolling(digits),
    }
}

/// Has no slot for the empty prefix, so a first letter of two digits finds 0 there.
fn reads_before_its_array(digits: &Digits) -> u32 {
    match digits.as_bytes() {
        [b'1'..=b'9', rest @ ..] if !rest.is_empty() => rolling(&Digits::new(rest.to_vec())),
        _ => rolling(digits),
    }
}
