//! The validated input and its text form.

use std::fmt;

use crate::InputError;
use crate::problems::common::trimmed;

pub(super) const MAX_DIGITS: usize = 5_000;

/// From 1 to 5,000 decimal digits. The first may be 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Digits(String);

impl Digits {
    /// The digits in ASCII.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// For digits that this module's own code built.
    pub(super) fn new(ascii: Vec<u8>) -> Self {
        debug_assert!((1..=MAX_DIGITS).contains(&ascii.len()));
        debug_assert!(ascii.iter().all(u8::is_ascii_digit));
        Self(String::from_utf8(ascii).expect("digits are ASCII"))
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub(super) fn parse(text: &str) -> Result<Digits, InputError> {
    let text = trimmed(text);
    let bytes = text.bytes().take(MAX_DIGITS);
    let valid = bytes.take_while(u8::is_ascii_digit).count();
    let rule = match text[valid..].chars().next() {
        None if valid > 0 => return Ok(Digits(text.to_owned())),
        None => format!("missing; an input is 1 to {MAX_DIGITS} digits"),
        Some('0'..='9') => format!("an input has at most {MAX_DIGITS} digits"),
        Some(other) => format!("{other:?} is not a digit; an input is one unbroken line of digits"),
    };
    Err(InputError::new(format!("digit {}: {rule}", valid + 1)))
}

#[cfg(test)]
mod tests {
    use crate::problems::decode::Decode;
    use crate::problems::testing::{parsed, refusal};

    #[test]
    fn untidy_text_is_accepted() {
        for text in ["025", "\u{feff}025\r\n", "\n\n \t025 \n\n"] {
            assert_eq!(parsed::<Decode>(text).as_bytes(), b"025");
        }
    }

    #[test]
    fn refusals_give_the_position_and_the_rule() {
        for (text, start) in [
            (" \n", "digit 1: missing"),
            ("12a", "digit 3: 'a' is not a digit"),
            ("12\n34", r"digit 3: '\n' is not a digit"),
            ("1\u{202e}", r"digit 2: '\u{202e}' is not a digit"),
            (&"1".repeat(5001), "digit 5001: an input has at most 5000"),
        ] {
            let message = refusal::<Decode>(text);
            assert!(
                message.starts_with(start) && message.len() < 100,
                "{message}"
            );
        }
    }
}
