//! Changes a few values of a text.

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::grow::growths;
use super::table::{Cell, Table};
use banrye_engine::ablation::is_on;
use banrye_engine::input::literals::Literals;

/// A literal beyond this is taken for a value, and never for a length.
const LONGEST_LIST: i128 = 5_000;

/// Each gives `None` if the text has nothing for it to change.
type Change = fn(&mut Table, &Literals, &mut Random) -> Option<()>;

/// With their weights.
const CHANGES: [(u32, &str, Change); 9] = [
    (3, "rescale", rescale),
    (2, "copy", copy),
    (2, "change_letter", change_letter),
    (2, "put_number", put_number),
    (4, "combine_to_number", combine_to_number),
    (2, "divide_exactly", divide_exactly),
    (2, "put_word", put_word),
    (2, "grow", grow),
    (1, "repeat_or_drop_word", repeat_or_drop_word),
];

pub fn mutate(text: &[u8], literals: &Literals, seed: u64) -> Option<Vec<u8>> {
    let (mut table, random) = (Table::parse(text)?, &mut Random::seed_from_u64(seed));
    (0..CHANGES.len())
        .find_map(|_| {
            let (_, name, change) = CHANGES.choose_weighted(random, |it| it.0).ok()?;
            change(&mut table, literals, random).map(|()| is_on("change", name))
        })?
        .then_some(())?;
    Some(table.text()).filter(|changed| changed != text)
}

/// For two texts that differ in one number, the text halfway between them.
pub fn between(one: &[u8], other: &[u8]) -> Option<Vec<u8>> {
    let (mut one, other) = (Table::parse(one)?, Table::parse(other)?);
    let differs = |&cell: &Cell| one.token(cell) != other.token(cell);
    let differing =
        (one.cells().eq(other.cells())).then(|| Vec::from_iter(one.cells().filter(differs)))?;
    let [cell] = differing[..] else { return None };
    let (low, high) = (one.number(cell)?, other.number(cell)?);
    let has_room = low.places == high.places && low.units.abs_diff(high.units) > 1;
    one.set(
        cell,
        low.spelt(has_room.then(|| low.units.midpoint(high.units))?),
    );
    Some(one.text())
}

fn any_cell(table: &Table, random: &mut Random, is_number: bool) -> Option<Cell> {
    let fits =
        |&cell: &Cell| !table.token(cell).is_empty() && table.number(cell).is_some() == is_number;
    Vec::from_iter(table.cells().filter(fits))
        .choose(random)
        .copied()
}

/// Half of the time the literal itself, and otherwise one beside it.
fn near_literal(literals: &Literals, random: &mut Random) -> Option<i128> {
    Some(literals.numbers.choose(random)? + [-1, 0, 0, 1].choose(random)?)
}

/// Gives a number another order of magnitude, or another value of its own.
fn rescale(table: &mut Table, _: &Literals, random: &mut Random) -> Option<()> {
    let cell = any_cell(table, random, true)?;
    let number = table.number(cell)?;
    let own_bits = (number.units.unsigned_abs() + 1).ilog2();
    let bits = [
        own_bits,
        own_bits,
        own_bits + 1,
        random.random_range(0..=own_bits + 8),
    ];
    let bits = *bits.choose(random)?;
    let size = random.random_range(0..=1_i128 << bits);
    table.set(
        cell,
        number.spelt(if number.units < 0 { -size } else { size }),
    );
    Some(())
}

fn copy(table: &mut Table, _: &Literals, random: &mut Random) -> Option<()> {
    let is_number = random.random();
    let [from, to] = [
        any_cell(table, random, is_number)?,
        any_cell(table, random, is_number)?,
    ];
    table.set(to, table.token(from).to_owned());
    Some(())
}

/// For a letter of any word. A long run of digits is a word too.
fn change_letter(table: &mut Table, _: &Literals, random: &mut Random) -> Option<()> {
    let [from, to] = [
        any_cell(table, random, false)?,
        any_cell(table, random, false)?,
    ];
    let [given, mut word] = [from, to].map(|it| Vec::from_iter(table.token(it).chars()));
    let [at, other] = [(); 2].map(|()| random.random_range(0..word.len()));
    match random.random_ratio(1, 3) {
        true => word.swap(at, other),
        false => word[at] = *given.choose(random)?,
    }
    table.set(to, String::from_iter(word));
    Some(())
}

fn put_number(table: &mut Table, literals: &Literals, random: &mut Random) -> Option<()> {
    let (cell, value) = (
        any_cell(table, random, true)?,
        near_literal(literals, random)?,
    );
    let is_negative = table.number(cell)?.units < 0;
    table.set(cell, if is_negative { -value } else { value });
    Some(())
}

/// Makes the sum, the difference or the product of neighbours on a line, or in a column, a literal.
fn combine_to_number(table: &mut Table, literals: &Literals, random: &mut Random) -> Option<()> {
    let ((line, place), target) = (
        any_cell(table, random, true)?,
        near_literal(literals, random)?,
    );
    let is_across = random.random_ratio(3, 4);
    let is_in_line = |&cell: &Cell| match is_across {
        true => cell.0 == line,
        false => cell.1 == place && table.0[cell.0].len() == table.0[line].len(),
    };
    let all = Vec::from_iter(
        table
            .cells()
            .filter(is_in_line)
            .filter(|&it| table.integer(it).is_some()),
    );
    let count = *[2, 2, 3, all.len()].choose(random)?;
    let first = random.random_range(0..=all.len().checked_sub(count.max(2))?);
    let cells = &all[first..first + count];
    let own = table.integer(cells[0])?;
    let values = match random.random_range(0..6) {
        0 if count == 2 => vec![own, own + target],
        1 if count == 2 => vec![own + target, own],
        2 if count == 2 => {
            let factor = (1..=random.random_range(1..=1000)).rfind(|it| target % it == 0)?;
            vec![factor, target / factor]
        }
        _ => {
            let mut cuts = Vec::from_iter((1..count).map(|_| random.random_range(0..=target)));
            cuts.extend([0, target]);
            cuts.sort_unstable();
            cuts.windows(2).map(|pair| pair[1] - pair[0]).collect()
        }
    };
    cells
        .iter()
        .zip(values)
        .for_each(|(&cell, value)| table.set(cell, value));
    Some(())
}

/// Makes two neighbours a whole number of parts of a literal, such as 29 in 100, where a quotient
/// that is rounded may land on the wrong side. The greater stays the greater.
fn divide_exactly(table: &mut Table, literals: &Literals, random: &mut Random) -> Option<()> {
    let (cell, &whole) = (
        any_cell(table, random, true)?,
        literals.numbers.choose(random)?,
    );
    let mut pair = [cell, table.cells().skip_while(|&it| it != cell).nth(1)?];
    pair.sort_by_key(|&it| table.integer(it));
    let scale = (table.integer(pair[0]).and(table.integer(pair[1]))? / whole).max(1);
    table.set(pair[0], scale * random.random_range(1..=whole));
    table.set(pair[1], scale * whole);
    Some(())
}

/// In place of a word or a line of words, or within a word, whose length may be fixed.
fn put_word(table: &mut Table, literals: &Literals, random: &mut Random) -> Option<()> {
    let (cell, literal) = (
        any_cell(table, random, false)?,
        literals.words.choose(random)?,
    );
    if literal.contains(' ') || random.random_ratio(1, 3) {
        // A few such words may have to meet, so other lines get them too.
        let few = Vec::from_iter(literals.words.sample(random, 2).chain([literal]));
        let share = random.random_range(0.0..1.0);
        for (at, line) in table.0.iter_mut().enumerate() {
            let is_words = !line.concat().contains(|it: char| it.is_ascii_digit());
            if at == cell.0 || (is_words && random.random_bool(share)) {
                *line = vec![(*few.choose(random)?).clone()];
            }
        }
        return Some(());
    }
    let mut word = table.token(cell).to_owned();
    match word
        .len()
        .checked_sub(literal.len())
        .filter(|_| word.is_ascii() && random.random())
    {
        Some(room) => {
            let start = random.random_range(0..=room);
            word.replace_range(start..start + literal.len(), literal);
        }
        None => word.clone_from(literal),
    }
    table.set(cell, word);
    Some(())
}

/// A list gets up to as many items again, or the length of a literal.
fn grow(table: &mut Table, literals: &Literals, random: &mut Random) -> Option<()> {
    let growth = *growths(&table.text()).choose(random)?;
    let count = table.integer(growth.count)?;
    let length = (near_literal(literals, random)
        .filter(|&it| it <= LONGEST_LIST && random.random()))
    .unwrap_or(count + random.random_range(1..=count));
    growth.apply_to(table, usize::try_from(length - count).ok()?, random)
}

/// A line of words seldom has a count.
fn repeat_or_drop_word(table: &mut Table, _: &Literals, random: &mut Random) -> Option<()> {
    let (line, place) = any_cell(table, random, false)?;
    let words = Some(&mut table.0[line]).filter(|it| it.len() > 2)?;
    match random.random() {
        true => words.insert(random.random_range(0..words.len()), words[place].clone()),
        false => drop(words.remove(place)),
    }
    Some(())
}
