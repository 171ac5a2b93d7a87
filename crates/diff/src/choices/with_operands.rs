//! Edits of a tape that make the two sides of a comparison meet.

use super::domain::{Ints, chars};
use super::random::Rng;
use super::tape::{Int, Tape, Token};
use super::with_literals::{any, resized};

/// No list is given a greater length than this.
const LONGEST: u64 = 1 << 16;

/// Two values that the code under test compared, and that differed.
pub(crate) enum Comparison {
    /// With their width in bytes.
    Numbers([u64; 2], usize),
    Bytes([Vec<u8>; 2]),
}

/// `None` if the tape has no place for the comparison that the seed picks.
pub(crate) fn with_operand(
    tape: &Tape,
    comparisons: &[Comparison],
    seed: u64,
) -> Option<Vec<Token>> {
    let rng = &mut Rng::new(seed);
    // Most comparisons are of a program's own state, and one whose side is in the input says more.
    let tries = rng.pick(&[1, 8, 8]);
    let copied = (0..tries).find_map(|_| replace_side(tape, any(comparisons, rng)?, rng));
    copied.or_else(|| add_difference(tape, any(comparisons, rng)?, rng))
}

/// Where the input holds one side as it is, that becomes the other side, or a neighbour of it.
fn replace_side(tape: &Tape, comparison: &Comparison, rng: &mut Rng) -> Option<Vec<Token>> {
    let from = rng.pick(&[0, 0, 1]);
    let (sides, width) = match comparison {
        Comparison::Bytes(sides) => {
            return replace_bytes(tape, &sides[from], &sides[1 - from], rng);
        }
        Comparison::Numbers(sides, width) => (sides, (*width).clamp(1, 8)),
    };
    let old = sides[from];
    let new = sides[1 - from].wrapping_add_signed(rng.pick(&[0, 0, 0, 1, -1]));
    let way = rng.below(4);
    if way == 0 {
        let lists = Vec::from_iter(tape.lists.iter().filter(|it| it.len() as u64 == old));
        return resized(
            tape,
            any(&lists, rng)?,
            (new <= LONGEST).then_some(new as usize)?,
        );
    } else if way == 1 && width > 1 {
        let width = rng.pick(&[width, (old.max(new) | 1).ilog2() as usize / 8 + 1]);
        let mut sides = [old, new].map(|it| it.to_le_bytes()[..width].to_vec());
        if rng.one_in(2) {
            sides.iter_mut().for_each(|it| it.reverse());
        }
        return replace_bytes(tape, &sides[0], &sides[1], rng);
    }
    let holds_it = |int: &&Int| [unsigned(old, width), signed(old, width)].contains(&value_of(int));
    let int = *any(&Vec::from_iter(tape.ints.iter().filter(holds_it)), rng)?;
    with_value(tape, int, [unsigned(new, width), signed(new, width)])
}

/// A side may be a sum with one of the input's numbers in it, or that number's bits flipped.
fn add_difference(tape: &Tape, comparison: &Comparison, rng: &mut Rng) -> Option<Vec<Token>> {
    let (&Comparison::Numbers([one, other], width), int) = (comparison, any(&tape.ints, rng)?)
    else {
        return None;
    };
    let (value, width) = (value_of(int) as u64, width.clamp(1, 8));
    let step = other
        .wrapping_sub(one)
        .wrapping_add_signed(rng.pick(&[0, 0, 0, 1, -1]));
    let (up, down) = (value.wrapping_add(step), value.wrapping_sub(step));
    let new = rng.pick(&[up, up, down, value ^ one ^ other]);
    with_value(tape, int, [unsigned(new, width), signed(new, width)])
}

fn unsigned(bits: u64, width: usize) -> i128 {
    (bits << (64 - 8 * width) >> (64 - 8 * width)).into()
}

fn signed(bits: u64, width: usize) -> i128 {
    ((bits as i64) << (64 - 8 * width) >> (64 - 8 * width)).into()
}

/// As the code under test sees it.
fn value_of(int: &Int) -> i128 {
    match int.domain == chars::ALL {
        true => u32::from(chars::numbered(int.value)).into(),
        false => int.value,
    }
}

fn choice(domain: Ints, value: i128) -> Option<Token> {
    let choice = match domain == chars::ALL {
        true => chars::number(char::from_u32(value.try_into().ok()?)?),
        false => value,
    };
    domain.contains(choice).then_some(Token::Int(choice))
}

/// With the first of the values that fits.
fn with_value(tape: &Tape, int: &Int, values: [i128; 2]) -> Option<Vec<Token>> {
    let token = values.into_iter().find_map(|it| choice(int.domain, it))?;
    let mut tokens = tape.tokens.to_vec();
    tokens[int.at] = token;
    Some(tokens)
}

/// Choices in a row that spell the old bytes get the new ones.
fn replace_bytes(tape: &Tape, old: &[u8], new: &[u8], rng: &mut Rng) -> Option<Vec<Token>> {
    let spells = |run: &&[Int]| {
        run.iter()
            .zip(old)
            .all(|(int, &byte)| value_of(int) == byte.into())
    };
    let runs = Vec::from_iter(tape.ints.windows(old.len().max(1)).filter(spells));
    let (run, mut tokens) = (any(&runs, rng)?, tape.tokens.to_vec());
    for (int, &byte) in run.iter().zip(new) {
        tokens[int.at] = choice(int.domain, byte.into())?;
    }
    Some(tokens)
}
