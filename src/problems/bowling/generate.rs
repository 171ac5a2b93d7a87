//! Games built from kinds of frame, since faults follow the kind and rarely the pins.

use std::array;

use super::pins::{Frame, Frames, GUTTER, TENTH, forms, game_of};
use super::{Bowling, Game};
use crate::{Choices, Family};

pub(super) const FAMILIES: &[Family<Bowling>] = &[
    Family::new("any_frames", 2, any_frames),
    Family::new("mixed_kinds", 3, |choices| game_of(&mixed(choices, KINDS))),
    Family::new("every_ending", 5, every_ending),
    Family::new("runs", 3, runs),
    Family::new("one_kind_but_a_few", 3, one_kind_but_a_few),
    Family::new("shortest", 1, shortest),
    Family::new("longest", 1, longest),
];

/// The ways to bowl at one rack of ten pins.
#[derive(Clone, Copy)]
enum Kind {
    Gutter,
    Strike,
    Spare,
    GutterThenSpare,
    Open,
    GutterThenHit,
    HitThenGutter,
    OnePinShort,
}

use Kind::*;

/// Strikes and spares weigh more, because only they interact with other frames.
const KINDS: &[Kind] = &[
    Gutter,
    Strike,
    Strike,
    Strike,
    Spare,
    Spare,
    GutterThenSpare,
    Open,
    GutterThenHit,
    HitThenGutter,
    OnePinShort,
];

fn any_frames(choices: &mut Choices<'_>) -> Game {
    game_of(&array::from_fn(|at| choices.pick(forms(at))))
}

/// Every kind of eighth, ninth and tenth, after a quiet or a busy game.
fn every_ending(choices: &mut Choices<'_>) -> Game {
    let mut frames = mixed(choices, KINDS);
    if choices.one_in(2) {
        frames[..7].fill(GUTTER);
    }
    // Half of the tenths are any of the 241, so that each exact form comes up too.
    if choices.one_in(2) {
        frames[TENTH] = choices.pick(forms(TENTH));
    }
    game_of(&frames)
}

fn runs(choices: &mut Choices<'_>) -> Game {
    let mut kind = choices.pick(KINDS);
    game_of(&array::from_fn(|_| {
        if choices.one_in(3) {
            kind = choices.pick(KINDS);
        }
        frame(choices, kind, KINDS)
    }))
}

/// One frame ten times over, such as a perfect or an empty game, with up to three changed.
fn one_kind_but_a_few(choices: &mut Choices<'_>) -> Game {
    let any = choices.pick(KINDS);
    let kind = choices.pick(&[Gutter, Strike, any, any]);
    let mut frames = [frame(choices, kind, &[kind]); 10];
    for _ in 0..choices.below(4) {
        let (at, kind) = (choices.below(10) as usize, choices.pick(KINDS));
        frames[at] = frame(choices, kind, KINDS);
    }
    game_of(&frames)
}

/// Nine strikes and any tenth: 11 or 12 marks.
fn shortest(choices: &mut Choices<'_>) -> Game {
    let mut frames = mixed(choices, KINDS);
    frames[..TENTH].fill([10, 0, 0]);
    game_of(&frames)
}

/// No strike before the tenth, which has three balls: 21 marks.
fn longest(choices: &mut Choices<'_>) -> Game {
    let mut frames = mixed(
        choices,
        &[Gutter, Spare, Spare, GutterThenSpare, Open, OnePinShort],
    );
    let kind = choices.pick(&[Strike, Spare, GutterThenSpare]);
    frames[TENTH] = frame(choices, kind, KINDS);
    game_of(&frames)
}

fn mixed(choices: &mut Choices<'_>, kinds: &[Kind]) -> Frames {
    array::from_fn(|_| {
        let kind = choices.pick(kinds);
        frame(choices, kind, KINDS)
    })
}

/// A frame of this kind, with the extra balls that it would get as the tenth.
fn frame(choices: &mut Choices<'_>, kind: Kind, extra_kinds: &[Kind]) -> Frame {
    let mut balls = GUTTER;
    let (mut thrown, mut kind) = (0, kind);
    while thrown < balls.len() {
        let (first, second) = rack(choices, kind);
        for pins in [first]
            .into_iter()
            .chain((first < 10).then_some(second))
            .take(balls.len() - thrown)
        {
            balls[thrown] = pins;
            thrown += 1;
        }
        kind = choices.pick(extra_kinds);
    }
    balls
}

fn rack(choices: &mut Choices<'_>, kind: Kind) -> (u8, u8) {
    let hit = choices.range(1..=9) as u8;
    match kind {
        Gutter => (0, 0),
        Strike => (10, 0),
        Spare => (hit, 10 - hit),
        GutterThenSpare => (0, 10),
        Open => (hit, choices.below(u64::from(10 - hit)) as u8),
        GutterThenHit => (0, hit),
        HitThenGutter => (hit, 0),
        OnePinShort => (hit, 9 - hit),
    }
}
