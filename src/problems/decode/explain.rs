//! The readings as letters, or the digit that rules them all out.

use super::oracle::memoised;
use super::{Digits, MODULUS};

const MOST_READINGS_SHOWN: usize = 8;
const MOST_LETTERS_SHOWN: usize = 20;

/// The index of the first 0 that cannot end a 10 or a 20. Nothing else makes digits unreadable.
pub(super) fn stranded_zero(digits: &[u8]) -> Option<usize> {
    (0..digits.len())
        .find(|&at| digits[at] == b'0' && !matches!(digits[..at].last(), Some(b'1' | b'2')))
}

pub(super) fn explain(digits: &Digits) -> String {
    let ascii = digits.as_bytes();
    match stranded_zero(ascii) {
        Some(0) => "Digit 1 is 0, and no letter begins with 0, so there is no reading.".into(),
        Some(at) => format!(
            "Digit {} is 0. Neither 0 nor {}0 is a letter, so there is no reading.",
            at + 1,
            char::from(ascii[at - 1])
        ),
        None => list_readings(digits),
    }
}

fn list_readings(digits: &Digits) -> String {
    let (count, readings) = (memoised(digits), first_readings(digits.as_bytes()));
    let mut lines = vec![match readings.len() {
        1 => "There is 1 reading:".into(),
        ..=MOST_READINGS_SHOWN => format!("There are {count} readings:"),
        _ => format!("The number of readings, modulo {MODULUS}, is {count}. The first are:"),
    }];
    lines.extend(
        readings
            .iter()
            .take(MOST_READINGS_SHOWN)
            .map(|letters| spell(letters)),
    );
    // Long readings may differ only in the part that is cut off.
    lines.dedup();
    lines.join("\n")
}

/// One more reading than is shown, if there are that many.
fn first_readings(digits: &[u8]) -> Vec<Vec<u8>> {
    let (mut readings, mut letters) = (Vec::new(), Vec::new());
    let mut untried: Vec<_> = first_letters(digits).map(|step| (0, step)).collect();
    untried.reverse();
    while let Some((depth, (letter, rest))) = untried.pop()
        && readings.len() <= MOST_READINGS_SHOWN
    {
        letters.truncate(depth);
        letters.push(letter);
        if rest.is_empty() {
            readings.push(letters.clone());
        }
        let known = untried.len();
        untried.extend(first_letters(rest).map(|step| (depth + 1, step)));
        untried[known..].reverse();
    }
    readings
}

/// Each letter, from 1 to 26, that the digits can begin with, and the digits after it.
fn first_letters(digits: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    (1..=2).filter_map(|width| {
        let (code, rest) = digits.split_at_checked(width)?;
        let letter = code
            .iter()
            .fold(0, |value, digit| 10 * value + (digit - b'0'));
        (code[0] != b'0' && letter <= 26).then_some((letter, rest))
    })
}

fn spell(letters: &[u8]) -> String {
    let shown = &letters[..letters.len().min(MOST_LETTERS_SHOWN)];
    let more = if shown.len() < letters.len() {
        "…"
    } else {
        ""
    };
    let word: String = shown
        .iter()
        .map(|letter| char::from(b'A' + letter - 1))
        .collect();
    let codes: Vec<_> = shown.iter().map(u8::to_string).collect();
    format!("  {word}{more} ({}{more})", codes.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> String {
        explain(&Digits::new(text.into()))
    }

    #[test]
    fn a_few_readings_are_all_spelled_out() {
        assert_eq!(of("10"), "There is 1 reading:\n  J (10)");
        assert_eq!(
            of("226"),
            "There are 3 readings:\n  BBF (2 2 6)\n  BZ (2 26)\n  VF (22 6)"
        );
    }

    #[test]
    fn the_digit_that_cannot_be_read_is_named() {
        assert!(of("012").starts_with("Digit 1 is 0, and no letter begins with 0"));
        assert!(of("1030").starts_with("Digit 4 is 0. Neither 0 nor 30 is a letter"));
    }

    #[test]
    fn the_longest_input_gets_a_short_explanation() {
        let text = of(&"1".repeat(5000));
        assert!(text.contains("is 470626") && text.len() < 200, "{text}");
    }
}
