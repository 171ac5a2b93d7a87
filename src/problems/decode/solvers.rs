//! The solvers that take one digit at a time.

use super::{Digits, MODULUS};

/// The readings of a prefix, by the width of their last letter.
#[derive(Clone, Copy, Default)]
struct Row {
    ending_in_one_digit: u32,
    ending_in_two_digits: u32,
    total: u32,
}

/// Fills a row for each prefix.
pub(super) fn table(digits: &Digits) -> u32 {
    let digits = digits.as_bytes();
    let mut rows = vec![Row::default(); digits.len() + 1];
    rows[0].total = 1;
    for end in 1..=digits.len() {
        let mut row = Row::default();
        if digits[end - 1] != b'0' {
            row.ending_in_one_digit = rows[end - 1].total;
        }
        if end >= 2 && is_letter(digits[end - 2], digits[end - 1]) {
            row.ending_in_two_digits = rows[end - 2].total;
        }
        row.total = (row.ending_in_one_digit + row.ending_in_two_digits) % MODULUS;
        rows[end] = row;
    }
    rows[digits.len()].total
}

/// Keeps the last two totals, and reduces them only before they could overflow.
pub(super) fn rolling(digits: &Digits) -> u32 {
    // Totals below 10⁶ < 2²⁰ grow by less than 2⁴⁴ in this many digits.
    const DIGITS_PER_REDUCTION: usize = 62;
    let modulus = u64::from(MODULUS);
    let (mut before, mut total, mut previous) = (0, 1, b'0');
    for stretch in digits.as_bytes().chunks(DIGITS_PER_REDUCTION) {
        for &digit in stretch {
            let alone = total * u64::from(digit != b'0');
            let paired = before * u64::from(is_letter(previous, digit));
            (before, total, previous) = (total, alone + paired, digit);
        }
        (before, total) = (before % modulus, total % modulus);
    }
    total as u32
}

fn is_letter(tens: u8, units: u8) -> bool {
    (10..=26).contains(&(10 * (tens - b'0') + (units - b'0')))
}
