//! The validated input and its text form.

use std::fmt;

use crate::InputError;
use crate::problems::common::trimmed;

/// Dashes before the first mark, so that every lane of a vector can look two balls back.
pub(super) const LEAD: usize = 2;
/// The lanes of a vector. A game fills at most 21, and dashes fill the rest.
pub(super) const LANES: usize = 32;

/// One complete game: a mark for each ball, from `1` to `9`, `-`, `S` (strike) and `P` (spare).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Game {
    padded: [u8; LEAD + LANES],
    length: u8,
}

impl Game {
    /// The 11 to 21 marks, in ASCII.
    #[inline]
    pub fn marks(&self) -> &[u8] {
        &self.padded[LEAD..][..self.length.into()]
    }

    #[inline]
    pub(super) fn padded(&self) -> &[u8; LEAD + LANES] {
        &self.padded
    }
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(self.marks()))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Game({self})")
    }
}

/// A game being written down, ball by ball. The only way to make a [`Game`].
#[derive(Clone, Copy)]
pub(super) struct Scorer {
    game: Game,
    /// From 0; 10 once the game is over.
    pub(super) frame: usize,
    /// Within the frame, from 0.
    pub(super) ball: usize,
    /// The pins that the last ball took, if the next is thrown at the rest of them.
    down: Option<u8>,
}

impl Scorer {
    pub(super) const NEW: Self = Self {
        game: Game {
            padded: [b'-'; LEAD + LANES],
            length: 0,
        },
        frame: 0,
        ball: 0,
        down: None,
    };

    pub(super) fn standing(&self) -> u8 {
        10 - self.down.unwrap_or(0)
    }

    pub(super) fn finished(&self) -> Option<Game> {
        (self.frame == 10).then_some(self.game)
    }

    /// Records a ball that takes at most the standing pins.
    pub(super) fn roll(&mut self, pins: u8) {
        let (cleared, fresh_rack) = (pins == self.standing(), self.down.is_none());
        self.game.padded[LEAD + usize::from(self.game.length)] = match pins {
            _ if cleared && fresh_rack => b'S',
            _ if cleared => b'P',
            0 => b'-',
            _ => b'0' + pins,
        };
        self.game.length += 1;
        self.down = (fresh_rack && !cleared).then_some(pins);
        let frame_over = match (self.frame, self.ball) {
            (9, 0) => false,
            // After a strike the second ball meets a fresh rack.
            (9, 1) => !cleared && !fresh_rack,
            (9, _) => true,
            _ => self.down.is_none(),
        };
        self.ball += 1;
        if frame_over {
            (self.frame, self.ball) = (self.frame + 1, 0);
        }
    }

    /// The pins that a mark stands for here, or the rule that it breaks.
    pub(super) fn pins_of(&self, mark: char) -> Result<u8, String> {
        match (mark.to_ascii_uppercase(), self.down) {
            ('-' | '0', _) => Ok(0),
            ('S' | 'X', None) => Ok(10),
            ('S' | 'X', Some(_)) => Err("a second ball cannot be a strike; a spare is P".into()),
            ('P' | '/', Some(_)) => Ok(self.standing()),
            ('P' | '/', None) => Err("a first ball cannot be a spare; a strike is S".into()),
            ('1'..='9', down) => match (down.unwrap_or(0), mark as u8 - b'0') {
                (down, pins) if down + pins < 10 => Ok(pins),
                (down, pins) if down + pins == 10 => Err(format!(
                    "{down} and {pins} are a spare, which is written {down}P"
                )),
                (down, pins) => Err(format!("{down} and {pins} are more than 10 pins")),
            },
            _ => Err(format!(
                "{mark:?} is not a mark; the marks are 1 to 9, -, S and P"
            )),
        }
    }
}

pub(super) fn parse(text: &str) -> Result<Game, InputError> {
    let mut marks = trimmed(text).chars().filter(|mark| !mark.is_whitespace());
    let mut scorer = Scorer::NEW;
    loop {
        let pins = match (scorer.finished(), marks.next()) {
            (Some(game), None) => return Ok(game),
            (Some(_), Some(mark)) => Err(format!("{mark:?} comes after the game's last ball")),
            (None, None) => Err(format!(
                "ball {} is missing; a game has 10 frames",
                scorer.ball + 1
            )),
            (None, Some(mark)) => scorer.pins_of(mark),
        };
        let frame = scorer.frame.min(9) + 1;
        scorer.roll(pins.map_err(|rule| InputError::new(format!("frame {frame}: {rule}")))?);
    }
}

#[cfg(test)]
mod tests {
    use crate::problems::bowling::Bowling;
    use crate::problems::testing::{parsed, refusal};

    #[test]
    fn other_notations_and_untidy_text_are_accepted() {
        for text in [
            "9-8p72s9p-9s-p9-ss8",
            "\u{feff}90 8/ 72 X 9/ 09 x 0/ 90 XX8\r\n",
            "\n\n 9-8P72S9P-9S-P9-SS8 \n\n",
        ] {
            assert_eq!(
                format!("{:?}", parsed::<Bowling>(text)),
                "Game(9-8P72S9P-9S-P9-SS8)"
            );
        }
    }

    #[test]
    fn exactly_the_241_tenth_frames_are_accepted() {
        let marks = || "-123456789SP ".chars();
        let tenths = marks().take(12).flat_map(|a| {
            marks()
                .take(12)
                .flat_map(move |b| marks().map(move |c| format!("SSSSSSSSS{a}{b}{c}")))
        });
        let accepted = tenths
            .filter(|text| super::parse(text).is_ok_and(|game| game.to_string() == text.trim()));
        assert_eq!(accepted.count(), 241);
    }

    #[test]
    fn refusals_give_the_frame_and_the_rule() {
        for (text, start) in [
            ("", "frame 1: ball 1 is missing"),
            ("SSSSSSSSSSS", "frame 10: ball 3 is missing"),
            ("SS75", "frame 3: 7 and 5 are more than 10 pins"),
            ("S73", "frame 2: 7 and 3 are a spare, which is written 7P"),
            ("-S", "frame 1: a second ball cannot be a strike"),
            ("SSSSSSSSSS-S", "frame 10: a second ball cannot be a strike"),
            ("SSSSSSSSSSSP", "frame 10: a first ball cannot be a spare"),
            (
                "SSSSSSSSS123",
                "frame 10: '3' comes after the game's last ball",
            ),
            ("S\u{1b}[0m", r"frame 2: '\u{1b}' is not a mark"),
        ] {
            let message = refusal::<Bowling>(text);
            assert!(message.starts_with(start), "{message}");
        }
    }
}
