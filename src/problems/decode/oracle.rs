//! The statement, word by word: take a letter off the front in every possible way.

use super::{Digits, MODULUS};
use crate::problems::common::ORACLE_BUDGET;

/// Whether two digits, the first of which is not 0, are the code of a letter.
fn is_letter(tens: u8, units: u8) -> bool {
    10 * (tens - b'0') + (units - b'0') <= 26
}

/// Visits every reading. The budget keeps the count below the modulus.
pub(super) fn recursive(digits: &Digits) -> Option<u32> {
    fn readings(digits: &[u8], steps_left: &mut u64) -> Option<u32> {
        *steps_left = steps_left.checked_sub(1)?;
        match *digits {
            [] => Some(1),
            [b'0', ..] => Some(0),
            [tens, units, ..] if is_letter(tens, units) => {
                Some(readings(&digits[1..], steps_left)? + readings(&digits[2..], steps_left)?)
            }
            _ => readings(&digits[1..], steps_left),
        }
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
        let count = match *digits {
            [] => 1,
            [b'0', ..] => 0,
            [tens, units, ..] if is_letter(tens, units) => {
                (readings(&digits[1..], known) + readings(&digits[2..], known)) % MODULUS
            }
            _ => readings(&digits[1..], known),
        };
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
