//! Makes a list longer, together with the count that governs it.

use std::collections::HashSet;
use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::table::{Cell, Number, Table};

/// Counts are looked for among so many numbers at the start of the text, and as many that stand
/// alone on later lines.
const LEADING_NUMBERS: usize = 6;
/// A new row is drawn again this often while it repeats an old one.
const TRIES: usize = 8;
/// What words have in common is told from so many of them, and so many letters of each.
const WORDS_COMPARED: usize = 32;

/// One way to grow a text, which holds for the texts that it makes too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth {
    pub(super) count: Cell,
    /// A number that bounds the first two columns, as that of a graph's vertices does. It grows as
    /// much, and each new row joins a new value to an old one.
    vertices: Option<Cell>,
}

/// What a count seems to govern.
enum List {
    Lines(Range<usize>),
    Tokens { line: usize },
    Letters { line: usize },
}

pub fn growths(text: &[u8]) -> Vec<Growth> {
    let Some(table) = Table::parse(text) else {
        return Vec::new();
    };
    let is_natural = |&cell: &Cell| table.integer(cell).is_some_and(|it| it > 0);
    let leading = Vec::from_iter(table.cells().take(LEADING_NUMBERS).filter(is_natural));
    let with_count = |count| {
        let bounds = [None].into_iter().chain(leading.iter().copied().map(Some));
        bounds.map(move |vertices| Growth { count, vertices })
    };
    let is_alone = |cell: &Cell| table.0[cell.0].len() == 1 && is_natural(cell);
    let later = table
        .cells()
        .skip(LEADING_NUMBERS)
        .filter(is_alone)
        .take(LEADING_NUMBERS);
    let later = later.map(|count| Growth {
        count,
        vertices: None,
    });
    let all = leading.iter().copied().flat_map(with_count).chain(later);
    all.filter(|it| !it.lists(&table).is_empty()).collect()
}

impl Growth {
    /// The text with up to `more` further items.
    pub fn apply(self, text: &[u8], more: usize, seed: u64) -> Option<Vec<u8>> {
        let mut table = Table::parse(text)?;
        self.apply_to(&mut table, more, &mut Random::seed_from_u64(seed))?;
        Some(table.text())
    }

    /// The last first, so that growing one moves none of the others.
    fn lists(self, table: &Table) -> Vec<List> {
        let Some(count) = table
            .integer(self.count)
            .and_then(|it| usize::try_from(it).ok())
        else {
            return Vec::new();
        };
        // Where the count is that of the vertices too, the rows are the edges of a tree.
        let rows = count - usize::from(self.vertices == Some(self.count));
        // New rows must not move either number.
        let (last_line, _) = self.count.max(self.vertices.unwrap_or_default());
        let (mut lists, mut start) = (Vec::new(), last_line + 1);
        // Queries of several kinds have lines of several widths.
        if self.vertices.is_none() && table.0.len() - start == count && is_ragged(&table.0[start..])
        {
            return vec![List::Lines(start..start + count)];
        }
        for block in table.0[start..].chunk_by(|one, next| one.len() == next.len()) {
            let lines = start..start + block.len();
            start = lines.end;
            if (rows..=rows + 1).contains(&block.len())
                && rows > 0
                && self.fits_vertices(table, &block[..rows])
            {
                lists.push(List::Lines(lines.start..lines.start + rows));
            } else if self.vertices.is_none() && block[0].len() == count {
                lists.extend(lines.map(|line| List::Tokens { line }));
            } else if self.vertices.is_none()
                && block.iter().all(|it| it.len() == 1 && it[0].len() == count)
            {
                lists.extend(lines.map(|line| List::Letters { line }));
            }
        }
        lists.reverse();
        lists
    }

    fn fits_vertices(self, table: &Table, rows: &[Vec<String>]) -> bool {
        self.vertices
            .and_then(|it| table.integer(it))
            .is_none_or(|vertices| {
                let is_vertex =
                    |token: &String| token.parse().is_ok_and(|it| (0..=vertices).contains(&it));
                rows.iter()
                    .all(|row| row.len() >= 2 && row[..2].iter().all(is_vertex))
            })
    }

    pub(super) fn apply_to(
        self,
        table: &mut Table,
        mut more: usize,
        random: &mut Random,
    ) -> Option<()> {
        let (lists, count) = (self.lists(table), table.integer(self.count)?);
        let vertices = self.vertices.and_then(|it| Some((it, table.integer(it)?)));
        for list in Some(lists).filter(|it| !it.is_empty())? {
            match list {
                List::Lines(lines) => {
                    let rows = new_rows(
                        &table.0[lines.clone()],
                        vertices.map(|it| it.1),
                        more,
                        random,
                    );
                    more = rows.len();
                    table.0.splice(lines.end..lines.end, rows);
                }
                List::Tokens { line } => {
                    let column = Vec::from_iter(table.0[line].iter().map(|it| vec![it.clone()]));
                    let (new, like) = (
                        new_rows(&column, None, more, random),
                        Column::of(&column, 0),
                    );
                    let repeats = (new.len()..more).map(|_| like.draw(random));
                    table.0[line].extend(new.into_iter().flatten().chain(repeats));
                }
                List::Letters { line } => {
                    let letters = Vec::from_iter(table.0[line][0].chars());
                    table.0[line][0].extend((0..more).filter_map(|_| letters.choose(random)));
                }
            }
        }
        for (cell, value) in vertices.into_iter().chain([(self.count, count)]) {
            table.set(cell, value + more as i128);
        }
        (more > 0).then_some(())
    }
}

fn is_ragged(rows: &[Vec<String>]) -> bool {
    rows.iter().any(|row| row.len() != rows[0].len())
}

/// The values that one column has had.
struct Column<'a> {
    tokens: Vec<&'a str>,
    /// Its least and its greatest, if they are all numbers with as many places.
    range: Option<(Number, i128)>,
}

impl<'a> Column<'a> {
    fn of(rows: &'a [Vec<String>], place: usize) -> Self {
        let tokens = Vec::from_iter(rows.iter().map(|row| &*row[place]));
        let numbers = Option::<Vec<_>>::from_iter(tokens.iter().map(|it| Number::parse(it)));
        let range = numbers.and_then(|numbers| {
            let least = *numbers.iter().min_by_key(|it| it.units)?;
            let greatest = numbers.iter().map(|it| it.units).max()?;
            (numbers.iter().all(|it| it.places == least.places)).then_some((least, greatest))
        });
        Self { tokens, range }
    }

    fn draw(&self, random: &mut Random) -> String {
        match self.range {
            Some((least, greatest)) => least.spelt(random.random_range(least.units..=greatest)),
            None => self
                .tokens
                .choose(random)
                .copied()
                .unwrap_or_default()
                .into(),
        }
    }

    /// A word with one letter of another, outside the start and the end that all its words share.
    fn draw_new(&self, random: &mut Random) -> String {
        let [mut word, other] =
            [self.draw(random), self.draw(random)].map(|it| Vec::from_iter(it.chars()));
        let is_free = |at: &usize| {
            let (before, after) = (
                String::from_iter(&word[..=*at]),
                String::from_iter(&word[*at..]),
            );
            let shared = |holds: &dyn Fn(&str) -> bool| {
                self.tokens.iter().take(WORDS_COMPARED).all(|it| holds(it))
            };
            !shared(&|it| it.starts_with(&before)) && !shared(&|it| it.ends_with(&after))
        };
        let places =
            (0..word.len().min(WORDS_COMPARED)).filter(|it| self.range.is_none() && is_free(it));
        if let Some((&at, &letter)) = Vec::from_iter(places)
            .choose(random)
            .zip(other.choose(random))
        {
            word[at] = letter;
        }
        String::from_iter(word)
    }
}

/// Rows like these. They keep what holds of the first two columns in all of them: that no pair
/// repeats, and that the two differ or ascend. There are fewer than `count` if such rows run out.
fn new_rows(
    rows: &[Vec<String>],
    vertices: Option<i128>,
    count: usize,
    random: &mut Random,
) -> Vec<Vec<String>> {
    if is_ragged(rows) {
        return (0..count)
            .filter_map(|_| rows.choose(random).cloned())
            .collect();
    }
    let key = |row: &[String]| {
        let mut key = row[..row.len().min(2)].to_vec();
        key.sort();
        key
    };
    let order = |row: &[String]| {
        Some(
            Number::parse(row.first()?)?
                .units
                .cmp(&Number::parse(row.get(1)?)?.units),
        )
    };
    let mut seen: HashSet<_> = rows.iter().map(|row| key(row)).collect();
    let orders: HashSet<_> = rows.iter().map(|row| order(row)).collect();
    let are_distinct = seen.len() == rows.len();
    let columns = Vec::from_iter((0..rows[0].len()).map(|place| Column::of(rows, place)));
    let first_vertex = (columns.iter().take(2))
        .filter_map(|it| Some(it.range?.0.units))
        .min()
        .unwrap_or(1)
        .min(1);
    let mut new = Vec::new();
    for _ in 0..count * TRIES {
        let mut row =
            Vec::from_iter(
                columns
                    .iter()
                    .map(|it| match columns.len() == 1 && are_distinct {
                        true => it.draw_new(random),
                        false => it.draw(random),
                    }),
            );
        if let Some(vertices) = vertices {
            let vertex = first_vertex + vertices + new.len() as i128;
            (row[0], row[1]) = (
                random.random_range(first_vertex..vertex).to_string(),
                vertex.to_string(),
            );
        }
        if row.len() > 1 && !orders.contains(&order(&row)) {
            row.swap(0, 1);
        }
        if orders.contains(&order(&row)) && (!are_distinct || seen.insert(key(&row))) {
            new.push(row);
        }
        if new.len() >= count {
            break;
        }
    }
    new.truncate(count);
    new
}
