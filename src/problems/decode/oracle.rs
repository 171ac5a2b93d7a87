//! The statement, word by word: take a letter off the front in every possible way.

use super::{Digits, MODULUS};
use crate::problems::common::ORACLE_BUDGET;

/// Each letter, from 1 to 26, that the digits can begin with, and the digits after it.
pub(super) fn first_letters(digits: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    (1..=2).filter_map(|width| {
        let (code, rest) = digits.split_at_checked(width)?;
        let letter = code
            .iter()
            .fold(0, |value, digit| 10 * value + (digit - b'0'));
        (code[0] != b'0' && letter <= 26).then_some((letter, rest))
    })
}

/// Visits every reading. The budget keeps the count below the modulus.
pub(super) fn recursive(digits: &Digits) -> Option<u32> {
    fn readings(digits: &[u8], steps_left: &mut u64) -> Option<u32> {
        *steps_left = steps_left.checked_sub(1)?;
        let mut count = u32::from(digits.is_empty());
        for (_, rest) in first_letters(digits) {
            count += readings(rest, steps_left)?;
        }
        Some(count)
    }
    const { assert!(ORACLE_BUDGET < MODULUS as u64) };
    readings(digits.as_bytes(), &mut { ORACLE_BUDGET })
}

/// The same recursion, remembering the count for each number of digits left.
pub(super) fn memoised(digits: &Digits) -> u32 {
    fn readings(digits: &[u8], known: &mut [Option<u32>]) -> u32 {
        if let Some(count) = known[digits.len()] {
            return count;
        }
        let mut count = u32::from(digits.is_empty());
        for (_, rest) in first_letters(digits) {
            count = (count + readings(rest, known)) % MODULUS;
        }
        known[digits.len()] = Some(count);
        count
    }
    let digits = digits.as_bytes();
    readings(digits, &mut vec![None; digits.len() + 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recursion_gives_up_past_its_budget_and_the_memo_carries_on() {
        let ones = |length| Digits::new(vec![b'1'; length]);
        assert_eq!(recursive(&ones(22)), Some(28_657));
        assert_eq!(recursive(&ones(23)), None);
        assert_eq!(memoised(&ones(23)), 46_368);
    }
}
