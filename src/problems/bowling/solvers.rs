//! The solvers that take one mark at a time.

use super::Game;

/// Adds up all the pins, then the bonuses of frames 1 to 9.
pub(super) fn two_pass(game: &Game) -> u32 {
    let marks = game.marks();
    let mut pins = Vec::with_capacity(marks.len());
    for &mark in marks {
        pins.push(pins_of(mark, pins.last().copied().unwrap_or(0)));
    }
    let (mut score, mut ball) = (pins.iter().sum(), 0);
    for _ in 1..=9 {
        if marks[ball] == b'S' {
            score += pins[ball + 1] + pins[ball + 2];
            ball += 1;
        } else {
            if marks[ball + 1] == b'P' {
                score += pins[ball + 2];
            }
            ball += 2;
        }
    }
    score
}

/// Scores each frame by looking ahead in the text.
pub(super) fn single_pass(game: &Game) -> u32 {
    let (mut score, mut marks) = (0, game.marks());
    for _ in 1..=10 {
        let (points, balls) = match *marks {
            [b'S', _, b'P', ..] => (20, 1),
            [b'S', next, after, ..] => (10 + pins_of(next, 0) + pins_of(after, 0), 1),
            [_, b'P', next, ..] => (10 + pins_of(next, 0), 2),
            _ => (pins_of(marks[0], 0) + pins_of(marks[1], 0), 2),
        };
        score += points;
        marks = &marks[balls..];
    }
    score
}

fn pins_of(mark: u8, previous_ball: u32) -> u32 {
    match mark {
        b'S' => 10,
        b'P' => 10 - previous_ball,
        b'-' => 0,
        digit => u32::from(digit - b'0'),
    }
}
