//! A game as the pins of each frame, the form in which games are built and edited.

use std::sync::LazyLock;

use super::Game;
use super::input::Scorer;

/// The pins of up to three balls. Balls that are not thrown are 0.
pub(super) type Frame = [u8; 3];
pub(super) type Frames = [Frame; 10];

pub(super) const GUTTER: Frame = [0, 0, 0];
pub(super) const TENTH: usize = 9;

/// Any numbers make a game: a ball takes at most the standing pins, and the rest go unthrown.
pub(super) fn game_of(frames: &Frames) -> Game {
    play(|frame, ball| frames[frame][ball])
}

/// Asks for the pins of each ball, given its frame and its place in that frame.
pub(super) fn play(mut pins: impl FnMut(usize, usize) -> u8) -> Game {
    let mut scorer = Scorer::NEW;
    loop {
        match scorer.finished() {
            Some(game) => return game,
            None => scorer.roll(pins(scorer.frame, scorer.ball).min(scorer.standing())),
        }
    }
}

/// The frame, the ball within it and the pins of each mark.
pub(super) fn balls_of(game: &Game) -> impl Iterator<Item = (usize, usize, u8)> {
    game.marks().iter().scan(Scorer::NEW, |scorer, &mark| {
        let ball = (scorer.frame, scorer.ball, scorer.pins_of(mark.into()).ok()?);
        scorer.roll(ball.2);
        Some(ball)
    })
}

pub(super) fn frames_of(game: &Game) -> Frames {
    let mut frames = [GUTTER; 10];
    for (frame, ball, pins) in balls_of(game) {
        frames[frame][ball] = pins;
    }
    frames
}

/// Every way to bowl the frame with this index: 66, or 241 for the tenth.
pub(super) fn forms(index: usize) -> &'static [Frame] {
    static FORMS: LazyLock<[Vec<Frame>; 2]> = LazyLock::new(|| {
        let racks =
            || (0..=10).flat_map(|first| (0..=10 - first).map(move |second| (first, second)));
        let mut tenths = Vec::new();
        for (first, second) in racks() {
            if first == 10 {
                tenths.extend(
                    racks()
                        .filter(|rack| rack.0 < 10)
                        .map(|(second, third)| [10, second, third]),
                );
                tenths.extend((0..=10).map(|third| [10, 10, third]));
            } else if first + second == 10 {
                tenths.extend((0..=10).map(|third| [first, second, third]));
            } else {
                tenths.push([first, second, 0]);
            }
        }
        [
            racks().map(|(first, second)| [first, second, 0]).collect(),
            tenths,
        ]
    });
    &FORMS[usize::from(index == TENTH)]
}
