//! Records near every place where arithmetic on a percentage can slip.

use super::input::MAX_GAMES;
use super::{Record, WinRate};
use crate::problems::common::{any_magnitude, on_or_beside};
use crate::{Choices, Family};

pub(super) const FAMILIES: &[Family<WinRate>] = &[
    Family::new("few_games", 2, few_games),
    Family::new("any_magnitude", 2, any_wins),
    Family::new("beside_a_boundary", 3, beside_a_boundary),
    Family::new("exact_percentage", 6, exact_percentage),
    Family::new("simple_fraction", 6, simple_fraction),
    Family::new("least_remainder", 3, least_remainder),
    Family::new("chosen_answer", 4, chosen_answer),
    Family::new("longest_wait", 1, longest_wait),
    Family::new("few_wins_or_losses", 2, few_wins_or_losses),
    Family::new("machine_edges", 2, machine_edges),
];

fn few_games(choices: &mut Choices<'_>) -> Record {
    let games = choices.range(1..=300);
    Record::clamped(games, choices.range(0..=games))
}

fn any_wins(choices: &mut Choices<'_>) -> Record {
    let games = games(choices);
    Record::clamped(games, choices.range(0..=games))
}

/// The fewest wins that reach a percentage, or one more or fewer.
fn beside_a_boundary(choices: &mut Choices<'_>) -> Record {
    let games = games(choices);
    let boundary = (percentage(choices) * games).div_ceil(100);
    Record::clamped(games, on_or_beside(choices, boundary))
}

fn exact_percentage(choices: &mut Choices<'_>) -> Record {
    let percentage = percentage(choices);
    reaching(choices, percentage, 100)
}

/// Halves, quarters, fifths and so on: a whole percentage although X/100 is not whole.
fn simple_fraction(choices: &mut Choices<'_>) -> Record {
    let denominator = choices.pick(&[2, 4, 5, 10, 20, 25, 50]);
    let numerator = choices.range(1..=denominator);
    reaching(choices, numerator, denominator)
}

/// Y/X is exactly this fraction, now or after a win or two.
fn reaching(choices: &mut Choices<'_>, numerator: u64, denominator: u64) -> Record {
    let scale = games(choices);
    let scale = if scale > MAX_GAMES / denominator {
        scale / denominator
    } else {
        scale
    };
    let earlier = choices.pick(&[0, 0, 1, 2]).min(numerator * scale);
    Record::clamped(denominator * scale - earlier, numerator * scale - earlier)
}

/// 100·Y/X misses a whole number by as little as it can, from below or above.
fn least_remainder(choices: &mut Choices<'_>) -> Record {
    let percentage = percentage(choices);
    let most = if choices.one_in(2) {
        near_the_limit(choices)
    } else {
        games(choices)
    };
    // Every remainder is a multiple of the common divisor of the percentage and 100.
    let least = (1..100)
        .map(|games| percentage * games % 100)
        .filter(|&rest| rest > 0)
        .min();
    let remainder = least.map_or(0, |least| choices.pick(&[least, 100 - least]));
    let games = with_remainder(most.max(100), percentage, remainder);
    Record::clamped(games, (percentage * games + 50) / 100)
}

/// Works back from an answer, whose last win lands on the next percentage or only just past it,
/// or whose last win but one falls only just short.
fn chosen_answer(choices: &mut Choices<'_>) -> Record {
    let target = percentage(choices).clamp(1, 99);
    let gain = 100 - target;
    let answer = if choices.one_in(4) {
        edge(choices)
    } else {
        any_magnitude(choices, MAX_GAMES / gain)
    };
    let shortfall = on_or_beside(choices, answer.min(MAX_GAMES / gain) * gain);
    let most = (shortfall + 99 + games(choices)).min(MAX_GAMES);
    let games = with_remainder(most, target, shortfall % 100);
    Record::clamped(games, (target * games).saturating_sub(shortfall) / 100)
}

/// The most games, at the start of the last percentage that can still change.
fn longest_wait(choices: &mut Choices<'_>) -> Record {
    let games = near_the_limit(choices);
    Record::clamped(games, on_or_beside(choices, (98 * games).div_ceil(100)))
}

fn few_wins_or_losses(choices: &mut Choices<'_>) -> Record {
    let games = games(choices);
    let few = if choices.one_in(3) {
        any_magnitude(choices, games)
    } else {
        choices.below(3)
    };
    Record::clamped(games, choices.pick(&[few, games.saturating_sub(few)]))
}

/// The games, the wins or both sit where a machine number runs out.
fn machine_edges(choices: &mut Choices<'_>) -> Record {
    let first = edge(choices);
    let second = match choices.below(3) {
        0 => edge(choices),
        1 => choices.range(0..=first),
        _ => choices.range(first..=MAX_GAMES),
    };
    Record::clamped(first.max(second), first.min(second))
}

fn games(choices: &mut Choices<'_>) -> u64 {
    match choices.below(10) {
        0..7 => any_magnitude(choices, MAX_GAMES),
        7 => choices.range(1..=MAX_GAMES),
        8 => edge(choices),
        _ => near_the_limit(choices),
    }
}

fn near_the_limit(choices: &mut Choices<'_>) -> u64 {
    let gap = any_magnitude(choices, 1 << 20);
    MAX_GAMES - choices.pick(&[0, gap])
}

/// Beside a power of ten or of two, or where a hundredfold passes a power of two: 2²⁴ ends the
/// integers of a float, and 2³¹ and 2³² those of a word.
fn edge(choices: &mut Choices<'_>) -> u64 {
    let edge = match choices.below(3) {
        0 => 10u64.pow(choices.range(1..=9) as u32),
        1 => 1 << choices.range(7..=29),
        _ => (1 << choices.pick(&[15, 16, 24, 31, 32])) / 100 + 1,
    };
    on_or_beside(choices, edge).min(MAX_GAMES)
}

/// Any percentage, with extra weight on both ends.
fn percentage(choices: &mut Choices<'_>) -> u64 {
    if choices.one_in(6) {
        choices.pick(&[0, 1, 2, 97, 98, 99, 99, 100])
    } else {
        choices.range(1..=99)
    }
}

/// The most games up to `most` for which percentage · games leaves this remainder modulo 100,
/// or `most` if there are none.
fn with_remainder(most: u64, percentage: u64, remainder: u64) -> u64 {
    let mut candidates = (1..=most).rev().take(100);
    candidates
        .find(|games| percentage * games % 100 == remainder)
        .unwrap_or(most)
}
