//! A score sheet with running totals, and the sum behind each bonus.

use super::Game;
use super::pins::{TENTH, balls_of};

pub(super) fn explain(game: &Game) -> String {
    let balls: Vec<_> = balls_of(game).collect();
    let mut rows = ["frame │", "marks │", "total │"].map(String::from);
    let mut notes = Vec::new();
    let (mut first, mut total) = (0, 0);
    for frame in 0..=TENTH {
        let thrown = balls.iter().filter(|ball| ball.0 == frame).count();
        let marks = &game.marks()[first..first + thrown];
        let cleared = match marks {
            [b'S', ..] => Some(("strike", 1)),
            [_, b'P', ..] => Some(("spare", 2)),
            _ => None,
        };
        let counted = &balls[first..first + if cleared.is_some() { 3 } else { 2 }];
        let points: u32 = counted.iter().map(|ball| u32::from(ball.2)).sum();
        if let Some((name, own_balls)) = cleared {
            let bonus: Vec<_> = counted[own_balls..]
                .iter()
                .map(|ball| ball.2.to_string())
                .collect();
            let note = format!(
                "Frame {}: {name}, 10 + {} = {points}.",
                frame + 1,
                bonus.join(" + ")
            );
            notes.push(if frame == TENTH {
                note + " Extra balls earn no bonus of their own."
            } else {
                note
            });
        }
        total += points;
        first += thrown;
        let cells = [
            (frame + 1).to_string(),
            String::from_utf8_lossy(marks).into(),
            total.to_string(),
        ];
        for (row, cell) in rows.iter_mut().zip(cells) {
            *row += &format!("{cell:>4} │");
        }
    }
    [&rows[..], &notes].concat().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::bowling::{Bowling, oracle};
    use crate::problems::testing::{generated, parsed};

    #[test]
    fn the_sheet_shows_running_totals_and_each_bonus() {
        let lines = [
            "frame │   1 │   2 │   3 │   4 │   5 │   6 │   7 │   8 │   9 │  10 │",
            "marks │  9- │  8P │  72 │  -- │  -- │  -- │  -- │  -- │  -- │ S-P │",
            "total │   9 │  26 │  35 │  35 │  35 │  35 │  35 │  35 │  35 │  55 │",
            "Frame 2: spare, 10 + 7 = 17.",
            "Frame 10: strike, 10 + 0 + 10 = 20. Extra balls earn no bonus of their own.",
        ];
        assert_eq!(
            explain(&parsed::<Bowling>("9-8P72------------S-P")),
            lines.join("\n")
        );
    }

    #[test]
    fn the_last_total_is_the_score() {
        for game in generated::<Bowling>(50) {
            let ending = format!(" {} │", oracle::simulate(&game));
            assert!(
                explain(&game).lines().nth(2).unwrap().ends_with(&ending),
                "{game}"
            );
        }
    }
}
