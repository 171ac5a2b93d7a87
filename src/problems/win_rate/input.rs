//! The validated input and its text form.

use std::fmt;

use crate::InputError;
use crate::problems::common::trimmed;

pub(super) const MAX_GAMES: u64 = 1_000_000_000;

/// Games played and won: 1 ≤ games ≤ 10⁹ and wins ≤ games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    games: u32,
    wins: u32,
}

impl Record {
    /// X, the games played.
    #[inline]
    pub fn games(self) -> u64 {
        self.games.into()
    }

    /// Y, the games won.
    #[inline]
    pub fn wins(self) -> u64 {
        self.wins.into()
    }

    /// The valid record nearest to these numbers.
    pub(super) fn clamped(games: u64, wins: u64) -> Self {
        let games = games.clamp(1, MAX_GAMES);
        Self {
            games: games as u32,
            wins: wins.min(games) as u32,
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.games, self.wins)
    }
}

pub(super) fn parse(text: &str) -> Result<Record, InputError> {
    const X: &str = "number 1 (X, the games)";
    const Y: &str = "number 2 (Y, the wins)";
    let mut words = trimmed(text).split_whitespace();
    let games = number(words.next()).map_err(|rule| broken(X, &rule))?;
    if games == 0 {
        return Err(broken(X, "must be at least 1"));
    }
    let wins = number(words.next()).map_err(|rule| broken(Y, &rule))?;
    if wins > games {
        return Err(broken(Y, &format!("{wins} is more than X, {games}")));
    }
    match words.next() {
        Some(_) => Err(broken("number 3", "an input is only two numbers, X and Y")),
        None => Ok(Record::clamped(games, wins)),
    }
}

fn number(word: Option<&str>) -> Result<u64, String> {
    let word = word.ok_or("missing; an input is two numbers, such as 10 8")?;
    word.chars().try_fold(0, |value, character| {
        match character
            .to_digit(10)
            .map(|digit| 10 * value + u64::from(digit))
        {
            Some(value @ ..=MAX_GAMES) => Ok(value),
            Some(_) => Err(format!("must be at most {MAX_GAMES}")),
            None => Err(format!("{character:?} is not a digit")),
        }
    })
}

fn broken(position: &str, rule: &str) -> InputError {
    InputError::new(format!("{position}: {rule}"))
}

#[cfg(test)]
mod tests {
    use crate::problems::testing::{parsed, refusal};
    use crate::problems::win_rate::WinRate;

    #[test]
    fn untidy_text_is_accepted() {
        for text in ["10 8", "\u{feff}10 8\r\n", "\n\n 010\t 8 \n\n", "10\n8"] {
            let record = parsed::<WinRate>(text);
            assert_eq!((record.games(), record.wins()), (10, 8));
            assert_eq!(record.to_string(), "10 8");
        }
    }

    #[test]
    fn refusals_give_the_position_and_the_rule() {
        let endless = "9".repeat(10_000);
        for (text, position, rule) in [
            ("", "number 1", "missing"),
            ("10", "number 2", "missing"),
            ("0 0", "number 1", "must be at least 1"),
            ("1000000001 0", "number 1", "must be at most 1000000000"),
            (&endless, "number 1", "must be at most 1000000000"),
            ("10 11", "number 2", "11 is more than X, 10"),
            ("10 -1", "number 2", "'-' is not a digit"),
            ("1\u{1b} 1", "number 1", r"'\u{1b}' is not a digit"),
            ("10 8 1", "number 3", "only two numbers"),
        ] {
            let message = refusal::<WinRate>(text);
            assert!(message.starts_with(position), "{message}");
            assert!(message.contains(rule) && message.len() < 100, "{message}");
        }
    }
}
