//! Edits of a tape that put the literals of the code under test into an input.

use banrye_engine::input::literals::Literals;

use super::random::Rng;
use super::tape::{Int, List, Tape, Token};

/// Code mostly tests the first fields of an input, so a run of literals covers no more.
const LONGEST_RUN: usize = 8;
const NEAREST: usize = 8;
const NEAR_WORDS: usize = 4;

/// `None` if the tape has no place for the literals that the seed picks.
pub(crate) fn with_literals(tape: &Tape, literals: &Literals, seed: u64) -> Option<Vec<Token>> {
    let (mut tokens, rng) = (tape.tokens.to_vec(), &mut Rng::new(seed));
    let first = place_among(literals.numbers.len(), rng);
    let numbers = literals.numbers.get(first..).unwrap_or_default();
    match rng.below(9) {
        0 | 1 => put_number(&mut tokens, tape, *numbers.first()?, rng),
        2 => put_sum(&mut tokens, tape, *numbers.first()?, rng),
        3..=5 if literals.words.is_empty() || rng.one_in(2) => {
            put_run(&mut tokens, tape, numbers, rng)
        }
        7 => put_digits(&mut tokens, tape, numbers.first().copied(), rng),
        6 => put_encoded(&mut tokens, tape, *numbers.first()?, rng),
        _ => {
            // Words that belong together stand close together in the source.
            let first = place_among(literals.words.len(), rng);
            let near = &literals.words[first..literals.words.len().min(first + NEAR_WORDS)];
            let count = rng.pick(&[1, 1, 2, 3]);
            let words = (0..count).map(|_| any(near, rng).map(String::as_str));
            put_bytes(
                &mut tokens,
                tape,
                words.collect::<Option<String>>()?.as_bytes(),
                rng,
            )
        }
    }?;
    Some(tokens)
}

/// The first literals are the nearest to the `Diff`, and the likeliest to matter.
fn place_among(count: usize, rng: &mut Rng) -> usize {
    let among = rng.pick(&[count, count.min(NEAREST)]);
    rng.below(among as u64) as usize
}

/// One of the outer lists gets this length, as its items repeat.
pub(crate) fn with_length(tape: &Tape, length: usize, seed: u64) -> Option<Vec<Token>> {
    let mut end = 0;
    let is_outer = |list: &&List| {
        let is_outer = list.whole().start >= end;
        end = end.max(list.whole().end);
        is_outer
    };
    let outer = Vec::from_iter(tape.lists.iter().filter(is_outer));
    resized(tape, any(&outer, &mut Rng::new(seed))?, length)
}

pub(super) fn resized(tape: &Tape, list: &List, length: usize) -> Option<Vec<Token>> {
    (list.len() > 0).then_some(())?;
    let item = |index: usize| &tape.tokens[list.items(index % list.len()..index % list.len() + 1)];
    let mut tokens = tape.tokens.to_vec();
    tokens.splice(list.body(), (0..length).flat_map(item).copied());
    Some(tokens)
}

pub(super) fn any<'a, T>(items: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    items.get(rng.below(items.len() as u64) as usize)
}

fn put(tokens: &mut [Token], int: &Int, value: i128) -> Option<()> {
    (int.domain.contains(value)).then(|| tokens[int.at] = Token::Int(value))
}

fn put_number(tokens: &mut [Token], tape: &Tape, number: i128, rng: &mut Rng) -> Option<()> {
    let value = number.checked_add(rng.pick(&[-1, 0, 0, 1]))?;
    let signed = rng.pick(&[value, value, -value]);
    if let Some(float) = any(&tape.floats, rng).filter(|_| tape.ints.is_empty() || rng.one_in(2)) {
        tokens[float.at] = Token::float(signed as f64);
        return Some(());
    }
    let int = any(&tape.ints, rng)?;
    put(tokens, int, signed).or_else(|| put(tokens, int, value))
}

/// Two neighbours get the number as their sum or their difference.
fn put_sum(tokens: &mut [Token], tape: &Tape, number: i128, rng: &mut Rng) -> Option<()> {
    let first = rng.below(tape.ints.len().saturating_sub(1) as u64) as usize;
    let first = rng.pick(&[0, first]);
    let [one, other] = tape.ints.get(first..)?.first_chunk()?;
    let values = [
        number.checked_sub(one.value)?,
        one.value.checked_add(number)?,
    ];
    put(tokens, other, rng.pick(&values))
}

/// Nested conditions tend to test fields in their order, so choices in a row get literals in a
/// row. One of them may be off by one, for a strict comparison.
fn put_run(tokens: &mut [Token], tape: &Tape, numbers: &[i128], rng: &mut Rng) -> Option<()> {
    let start = rng.below(tape.ints.len() as u64) as usize;
    let ints = tape.ints.get(rng.pick(&[0, 0, start])..)?;
    let (odd_one, step) = (rng.below(LONGEST_RUN as u64) as usize, rng.pick(&[-1, 1]));
    let run = ints.iter().zip(numbers).take(LONGEST_RUN).enumerate();
    let placed = run.filter_map(|(place, (int, number))| {
        put(
            tokens,
            int,
            number.checked_add(step * i128::from(place == odd_one))?,
        )
    });
    (placed.count() > 0).then_some(())
}

/// For a parser: the digits of a number beside this one, or beside the end of an integer type.
fn put_digits(
    tokens: &mut Vec<Token>,
    tape: &Tape,
    number: Option<i128>,
    rng: &mut Rng,
) -> Option<()> {
    let type_end = 1 << (rng.pick(&[8, 16, 32, 32, 64, 64]) - rng.below(2));
    let value = number
        .filter(|_| rng.one_in(2))
        .unwrap_or(type_end)
        .checked_add(rng.pick(&[-1, 0, 0, 1]))?;
    put_bytes(
        tokens,
        tape,
        rng.pick(&[value, value, -value]).to_string().as_bytes(),
        rng,
    )
}

/// The number's bytes, in either order.
fn put_encoded(tokens: &mut Vec<Token>, tape: &Tape, number: i128, rng: &mut Rng) -> Option<()> {
    let width = (number.checked_ilog2()? as usize / 8 + 1).next_power_of_two();
    let mut bytes = number.to_le_bytes()[..width].to_vec();
    if rng.one_in(2) {
        bytes.reverse();
    }
    put_bytes(tokens, tape, &bytes, rng)
}

/// Into a list of bytes or of characters: as all of it, or at either end or anywhere, over its items
/// or between them.
fn put_bytes(tokens: &mut Vec<Token>, tape: &Tape, bytes: &[u8], rng: &mut Rng) -> Option<()> {
    let list = any(&tape.lists, rng).filter(|it| it.len() > 0)?;
    let [letter] = tape.ints_in(list.items(0..1)) else {
        return None;
    };
    let covered = rng.pick(&[0, bytes.len(), usize::MAX]).min(list.len());
    let anywhere = rng.below((list.len() - covered) as u64 + 1) as usize;
    let start = rng.pick(&[0, list.len() - covered, anywhere]);
    let item = |&byte: &u8| Some([tape.choice_for(letter, byte.into())?, Token::Next]);
    let items =
        (tape.is_letter(letter)).then(|| Option::<Vec<_>>::from_iter(bytes.iter().map(item)))??;
    tokens.splice(list.items(start..start + covered), items.into_flattened());
    Some(())
}
