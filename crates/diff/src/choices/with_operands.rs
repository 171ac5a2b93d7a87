//! Edits of a tape that make the two sides of a comparison meet.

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
    let tries = rng.pick(&[0, 4, 4]);
    let step = rng.pick(&[0, 0, 0, 1, -1]);
    let copied = (0..tries).find_map(|_| replace_side(tape, any(comparisons, rng)?, step, rng));
    copied.or_else(|| add_difference(tape, any(comparisons, rng)?, rng))
}

/// An edit may have spoilt a checksum, or a length that the input states. Of the comparisons that
/// the edited input then failed, one of the last with a large side says what to put there.
pub(crate) fn repaired(tape: &Tape, comparisons: &[Comparison], seed: u64) -> Option<Vec<Token>> {
    let rng = &mut Rng::new(seed);
    let is_large = |it: &&Comparison| !matches!(it, Comparison::Numbers(sides, _) if sides[0].min(sides[1]) < 256);
    let mut last = comparisons
        .iter()
        .rev()
        .filter(is_large)
        .skip(rng.pick(&[0, 0, 0, 1, 2]));
    last.find_map(|it| replace_side(tape, it, 0, rng))
}

/// Where the input holds one side as it is, that becomes the other side, plus a step.
fn replace_side(
    tape: &Tape,
    comparison: &Comparison,
    step: i64,
    rng: &mut Rng,
) -> Option<Vec<Token>> {
    let (first, first_way) = (rng.pick(&[0, 0, 1]), rng.below(4));
    [first, 1 - first]
        .into_iter()
        .find_map(|from| match comparison {
            Comparison::Bytes(sides) => replace_bytes(tape, &sides[from], &sides[1 - from], rng),
            Comparison::Numbers(sides, width) => {
                let sides = [sides[from], sides[1 - from].wrapping_add_signed(step)];
                (0..4).find_map(|way| {
                    replace_number(
                        tape,
                        sides,
                        (*width).clamp(1, 8),
                        (first_way + way) % 4,
                        rng,
                    )
                })
            }
        })
}

/// The ways to hold a number: as a choice, as a length, and as bytes in either order.
fn replace_number(
    tape: &Tape,
    [old, new]: [u64; 2],
    width: usize,
    way: u64,
    rng: &mut Rng,
) -> Option<Vec<Token>> {
    if way == 0 {
        let holds_it =
            |int: &&Int| [unsigned(old, width), signed(old, width)].contains(&tape.value_of(int));
        let int = *any(&Vec::from_iter(tape.ints.iter().filter(holds_it)), rng)?;
        return with_value(tape, int, [unsigned(new, width), signed(new, width)]);
    } else if way == 1 {
        let lists = Vec::from_iter(tape.lists.iter().filter(|it| it.len() as u64 == old));
        return resized(
            tape,
            any(&lists, rng)?,
            (new <= LONGEST).then_some(new as usize)?,
        );
    }
    let width = Some((old.max(new) | 1).ilog2() as usize / 8 + 1).filter(|&it| it > 1)?;
    let mut sides = [old, new].map(|it| it.to_le_bytes()[..width].to_vec());
    if way == 3 {
        sides.iter_mut().for_each(|it| it.reverse());
    }
    replace_bytes(tape, &sides[0], &sides[1], rng)
}

/// A side may be a sum with one of the input's numbers in it, or that number's bits flipped.
fn add_difference(tape: &Tape, comparison: &Comparison, rng: &mut Rng) -> Option<Vec<Token>> {
    let (&Comparison::Numbers([one, other], width), int) = (comparison, any(&tape.ints, rng)?)
    else {
        return None;
    };
    let (value, width) = (tape.value_of(int) as u64, width.clamp(1, 8));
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

/// With the first of the values that fits.
fn with_value(tape: &Tape, int: &Int, values: [i128; 2]) -> Option<Vec<Token>> {
    let token = values.into_iter().find_map(|it| tape.choice_for(int, it))?;
    let mut tokens = tape.tokens.to_vec();
    tokens[int.at] = token;
    Some(tokens)
}

/// Choices in a row that spell the old bytes get the new ones.
fn replace_bytes(tape: &Tape, old: &[u8], new: &[u8], rng: &mut Rng) -> Option<Vec<Token>> {
    let spells = |run: &&[Int]| {
        run.iter()
            .zip(old)
            .all(|(int, &byte)| tape.value_of(int) == byte.into())
    };
    let runs = Vec::from_iter(tape.ints.windows(old.len().max(1)).filter(spells));
    let (run, mut tokens) = (any(&runs, rng)?, tape.tokens.to_vec());
    for (int, &byte) in run.iter().zip(new) {
        tokens[int.at] = tape.choice_for(int, byte.into())?;
    }
    Some(tokens)
}
