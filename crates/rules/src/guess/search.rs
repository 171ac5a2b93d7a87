//! Finds the simplest layouts that read all the samples. Each part has a price, and a part that a
//! count explains is cheaper than the lines that it stands for.

use std::collections::{BTreeSet, HashMap};

use super::layout::{
    ColumnId, Count, Cursor, FORMULAS, LinearTerm, Part, Row, Table, WIDEST, number, whole,
};

/// How many layouts are extended, by how deep in loops they begin.
const BREADTHS: [usize; 4] = [100, 16, 5, 2];
const MOST_COLUMNS: usize = 200;
/// Only the latest numbers are tried as counts.
const MOST_COUNTS: usize = 8;
/// So many lines are tried as the beginning of a test case, which has at most so many parts. Of its
/// beginnings with one number of parts, so many are extended.
const CASE_STARTS: usize = 20;
const CASE_PARTS: usize = 6;
const CASE_BREADTH: usize = 40;

/// The beginning of a block.
#[derive(Clone)]
struct Partial<'a> {
    parts: Vec<Part>,
    cursors: Vec<Cursor<'a>>,
    price: u32,
    next_column: ColumnId,
    /// The single values in sight, and how many parts each of them counts already.
    singles: Vec<(ColumnId, u32)>,
}

/// The cheapest first, each with what it read and its price.
pub(super) fn layouts(samples: &[Vec<Vec<&str>>]) -> impl Iterator<Item = (Vec<Part>, Table, u32)> {
    let start = Partial {
        parts: Vec::new(),
        cursors: samples.iter().map(|lines| Cursor::new(lines)).collect(),
        price: 0,
        next_column: 0,
        singles: Vec::new(),
    };
    let read = move |Partial { parts, price, .. }| {
        let mut table = Table::default();
        for (nth, lines) in samples.iter().enumerate() {
            let mut cursor = Cursor::new(lines);
            (cursor.table, cursor.sample) = (table, Some(nth));
            parts.iter().try_for_each(|part| cursor.read(part))?;
            table = cursor.table;
        }
        Some((parts, table, price))
    };
    let whole = blocks(start, 0).filter(Partial::has_read_all);
    whole.filter_map(read)
}

/// Blocks that go on from a start, the cheapest first.
fn blocks(start: Partial<'_>, depth: usize) -> impl Iterator<Item = Partial<'_>> {
    let (mut waiting, mut last) = (Vec::new(), Some(start));
    let mut visits = HashMap::<Vec<usize>, u32>::new();
    let next = move || {
        waiting.extend(last.take()?.extensions(depth));
        waiting.sort_by_key(|it: &Partial| it.price);
        while last.is_none() && !waiting.is_empty() {
            let cheapest = waiting.remove(0);
            let lines = cheapest.cursors.iter().map(|it| it.line).collect();
            let visits = visits.entry(lines).or_default();
            *visits += 1;
            let is_whole = depth == 0 && cheapest.has_read_all();
            last = (*visits <= 2 || is_whole).then_some(cheapest);
        }
        last.clone()
    };
    std::iter::from_fn(next).take(BREADTHS[depth])
}

impl<'a> Partial<'a> {
    fn has_read_all(&self) -> bool {
        self.cursors.iter().all(|it| it.rest().is_empty())
    }

    fn extensions(&self, depth: usize) -> Vec<Self> {
        let mut offers = self.lines(depth);
        if depth + 1 < BREADTHS.len() {
            offers.extend(self.repeats(depth));
        }
        if depth == 0 {
            offers.extend(self.test_cases());
        }
        let offers = offers.into_iter().filter(|it| it.2 <= MOST_COLUMNS);
        offers.filter_map(|it| self.with(it)).collect()
    }

    fn with(&self, (part, price, next_column): Offer) -> Option<Self> {
        let mut cursors = self.cursors.clone();
        cursors.iter_mut().try_for_each(|it| it.read(&part))?;
        let progress = |cursors: &[Cursor]| cursors.iter().map(|it| it.line).sum::<usize>();
        let mixtures = |cursors: &[Cursor]| cursors.iter().map(|it| it.mixtures).sum::<usize>();
        let mixtures = (mixtures(&cursors) - mixtures(&self.cursors)).min(3) as u32;
        let mut singles = self.singles.clone();
        if let Part::Row(row) = &part {
            singles.extend((row.first..row.first + row.singles).map(|column| (column, 0)));
        }
        for column in part.counts() {
            (singles.iter_mut().filter(|it| it.0 == column)).for_each(|it| it.1 += 1);
        }
        (progress(&cursors) > progress(&self.cursors)).then(|| Self {
            parts: [&self.parts[..], &[part]].concat(),
            cursors,
            price: self.price + price + 150 * mixtures,
            next_column,
            singles,
        })
    }

    /// What the values in sight may count, at a price that is higher where it may be chance.
    fn counts(&self) -> Vec<(Count, u32)> {
        let latest = &self.singles[self.singles.len().saturating_sub(MOST_COUNTS)..];
        let mut counts = Vec::new();
        let is_word = |column: ColumnId| !self.cursors.iter().all(|it| it.is_number[column]);
        for (nth, &(column, uses)) in latest.iter().enumerate() {
            let price = nth as u32 + 12 * uses.min(1) + 100 * u32::from(is_word(column));
            let forms = [
                (1, 0, 10),
                (1, -1, 50),
                (1, 1, 90),
                (2, 0, 90),
                (3, 0, 130),
                (2, -1, 140),
                (2, 1, 140),
            ];
            for (times, plus, more) in forms {
                let link = LinearTerm {
                    column,
                    times,
                    plus,
                };
                counts.push((Count::Of(link), price + more));
            }
            counts
                .extend((0..FORMULAS.len()).map(|nth| (Count::Formula(column, nth), price + 150)));
            for &(other, _) in latest[nth..].iter().take(2).filter(|_| !is_word(column)) {
                counts.push((Count::Product(column, other), price + 140));
                counts.extend((other != column).then_some((Count::Sum(column, other), 150)));
            }
        }
        counts
    }

    fn most(&self, count: &Count) -> usize {
        let counts = self.cursors.iter().filter_map(|it| it.count(count));
        counts.max().unwrap_or(0)
    }

    fn lines(&self, depth: usize) -> Vec<Offer> {
        let lines = self.cursors.iter().filter_map(|it| it.rest().first());
        let Some(line) = lines.max_by_key(|line| line.len()) else {
            return Vec::new();
        };
        let (first, width) = (self.next_column, line.len());
        let row = |singles: usize, list: Option<Count>, price: u32| {
            let row = Row {
                first,
                singles,
                list,
            };
            let price = 100 + 30 * singles as u32 + price;
            (Part::Row(row), price, first + singles + 2)
        };
        let mut offers = Vec::from_iter((width <= WIDEST).then(|| row(width, None, 0)));
        // Digits whose length was given are a word, and explain that number as a list does.
        let is_length = |&(column, _): &(ColumnId, u32)| {
            let length = Count::Of(LinearTerm::to(column));
            (self.cursors.iter()).all(|it| {
                it.count(&length) == it.rest().first().and_then(|it| Some(it.first()?.len()))
            })
        };
        let is_digits = matches!(line[..], [word] if word.len() > 2 && word.bytes().all(|it| it.is_ascii_digit()));
        if is_digits && self.singles.last().is_some_and(is_length) {
            offers[0].1 -= 70;
        }
        offers.extend((width > 4).then(|| row(0, Some(Count::Fixed(width)), 170)));
        for singles in 0..width.min(4) {
            let chance = match width - singles {
                1 => 90,
                2 => 55,
                3 if depth > 0 => 25,
                _ => 0,
            } + 40 * singles.min(1) as u32;
            let counts = self.counts().into_iter();
            let fitting = counts.filter(|it| self.most(&it.0) == width - singles);
            let price = |price| {
                price * (1 + u32::from(depth > 0 && price > 45))
                    + chance
                    + 60 * singles.min(1) as u32
            };
            offers.extend(fitting.map(|it| row(singles, Some(it.0), price(it.1))));
            let own = (first..first + singles).map(|column| Count::Of(LinearTerm::to(column)));
            offers.extend(own.map(|count| row(singles, Some(count), chance)));
            if singles > 0 {
                let pairs = LinearTerm {
                    times: 2,
                    ..LinearTerm::to(first + singles - 1)
                };
                offers.push(row(singles, Some(Count::Of(pairs)), 90 + chance));
            }
        }
        offers.extend((depth > 0 && width == 1).then(|| row(0, Some(Count::Round), 120)));
        let until = |last: &[&str], price| {
            let last = last.iter().map(|&it| it.into()).collect();
            row(0, Some(Count::Until(last, first + 1)), price)
        };
        if line.iter().all(|token| number(token).is_some()) {
            offers.push(until(&[], 330));
            let ends = line.last().filter(|&&it| it == "0" || it == "-1");
            offers.extend(ends.map(|&last| until(&[last], 250)));
        } else {
            offers.push((Part::Text(first), 300, first + 1));
        }
        offers
    }

    /// The start of a loop's body, in some of the samples.
    fn inside(&self, cursors: impl Iterator<Item = Cursor<'a>>) -> Self {
        let mut cursors = Vec::from_iter(cursors);
        cursors.iter_mut().for_each(Cursor::enter);
        Self {
            parts: Vec::new(),
            cursors,
            price: 0,
            next_column: self.next_column + 1,
            singles: self.singles.clone(),
        }
    }

    /// The usual parts of a test case: a row, or a counted run of rows or of queries.
    fn plain_extensions(&self) -> impl Iterator<Item = Self> {
        let is_plain = |offer: &Offer| matches!(&offer.0, Part::Row(row) if matches!(row.list, None | Some(Count::Of(_))));
        let mut offers = Vec::from_iter(self.lines(1).into_iter().filter(is_plain));
        let inside = self.inside(self.cursors.iter().cloned());
        let mut rounds = Vec::from_iter(inside.lines(2).into_iter().filter(is_plain));
        let first = inside.next_column;
        rounds.push((Part::Query(first), 400, first + WIDEST * WIDEST));
        for (count, price) in self.counts().into_iter().filter(|it| it.1 < 100) {
            let repeated = |(part, own, next): &Offer| {
                (
                    Part::Repeat(count.clone(), vec![part.clone()]),
                    30 + price + own,
                    *next,
                )
            };
            offers.extend(rounds.iter().map(repeated));
        }
        offers.into_iter().filter_map(|it| self.with(it))
    }

    /// Loops over test cases of several lines, after a lone number. A case is often too small to
    /// show its layout, so each line that may begin one is tried.
    fn test_cases(&self) -> Vec<Offer> {
        let count = Count::Of(LinearTerm::to(0));
        let longest = self.cursors.iter().max_by_key(|it| it.rest().len());
        let has_room = |it: &&Cursor| {
            it.count(&count)
                .is_some_and(|cases| (2..=it.rest().len() / 2).contains(&cases))
        };
        let ([_], [_], Some(longest)) =
            (&self.parts[..], &self.singles[..], longest.filter(has_room))
        else {
            return Vec::new();
        };
        let width = |line: usize| longest.lines[line].len();
        let starts =
            (longest.line..longest.lines.len()).filter(|&it| width(it) == width(longest.line));
        let (mut offers, mut uncounted) = (Vec::<Offer>::new(), Vec::new());
        for line in starts.take(CASE_STARTS) {
            let mut start = self.inside([longest.clone()].into_iter());
            (start.cursors[0].line, start.singles) = (line, Vec::new());
            let mut bodies = vec![start];
            for _ in 0..CASE_PARTS {
                bodies = bodies.iter().flat_map(Self::plain_extensions).collect();
                bodies.sort_by_key(|it| it.price);
                bodies.truncate(CASE_BREADTH);
                for body in &bodies {
                    // Counts that fit in every case do so by no chance.
                    let has_count = body.singles.iter().any(|it| it.1 > 0);
                    if !has_count && body.parts.len() < 2 {
                        continue;
                    }
                    let offer = (
                        Part::Repeat(count.clone(), body.parts.clone()),
                        40 + body.price / 2,
                        body.next_column,
                    );
                    let is_whole = self.with(offer.clone()).is_some_and(|it| it.has_read_all());
                    let kind = if has_count {
                        &mut offers
                    } else {
                        &mut uncounted
                    };
                    kind.extend(is_whole.then_some(offer));
                }
            }
            if !offers.is_empty() {
                return offers;
            }
        }
        uncounted
    }

    fn repeats(&self, depth: usize) -> Vec<Offer> {
        let mut counts = self.counts();
        let rests = || self.cursors.iter().map(Cursor::rest);
        let rest = rests().next().unwrap_or_default();
        if depth == 0 {
            let late = 200 * u32::from(!self.parts.is_empty());
            counts.push((Count::Until(Vec::new(), self.next_column), 330 + late));
            if let [_, .., last] = rest
                && (matches!(last[..], [only] if only == "end" || !only.contains(|it: char| it.is_lowercase() || it.is_numeric()))
                    || last.iter().all(|&it| it == "0" || it == "-1"))
            {
                let price = match last[0] {
                    word if word.contains(char::is_alphabetic) => 150,
                    sign if number(sign).is_none() => 0,
                    _ => 60,
                };
                let last = last.iter().map(|&it| it.into()).collect();
                counts.push((Count::Until(last, self.next_column), price + late));
            }
        }
        let alike = rest.iter().take_while(|it| it.len() == rest[0].len());
        // A number that counts nothing, before lines that nothing counts, is a poor account of both.
        let price = 260 + 200 * u32::from(matches!(self.singles[..], [(_, 0)]));
        counts.extend(Some((Count::Fixed(alike.count()), price)).filter(|it| self.most(&it.0) > 3));

        counts.sort_by_key(|count| count.1);
        let (mut offers, mut tried) = (Vec::new(), HashMap::<Vec<usize>, u32>::new());
        let mut bodies = HashMap::<Vec<usize>, Vec<Partial>>::new();
        for (count, price) in counts {
            let rounds = |cursor: &Cursor| match count {
                Count::Until(..) => Some(1),
                _ => cursor.count(&count).filter(|&it| it <= cursor.rest().len()),
            };
            let Some(rounds) = self.cursors.iter().map(rounds).collect::<Option<Vec<_>>>() else {
                continue;
            };
            // Counts that agree in every sample are as good as each other.
            let rivals = tried.entry(rounds.clone()).or_default();
            *rivals += u32::from(!matches!(count, Count::Until(..)));
            if (*rivals > 2 && !matches!(count, Count::Until(..)))
                || rounds.iter().all(|&it| it == 0)
            {
                continue;
            }
            let entered = Vec::from_iter((0..rounds.len()).filter(|&nth| rounds[nth] > 0));
            let bodies = bodies.entry(entered).or_insert_with_key(|entered| {
                let start = self.inside(entered.iter().map(|&it| self.cursors[it].clone()));
                blocks(start, depth + 1).collect()
            });
            let price = 30 + price + 30 * u32::from(self.most(&count) == 1);
            let is_plain = !matches!(count, Count::Of(link) if link != LinearTerm::to(link.column));
            for body in bodies {
                // Of two equal numbers, the first counts a grid's rows, and the second edges.
                let is_reused = (body.parts.iter().flat_map(Part::counts))
                    .any(|column| count.columns().contains(&column));
                let is_pairs = matches!(
                    body.parts[..],
                    [Part::Row(Row {
                        singles: 2 | 3,
                        list: None,
                        ..
                    })]
                );
                let counter = count.columns().pop().filter(|_| is_pairs);
                let is_first =
                    matches!(self.singles[..], [(first, _), _, ..] if counter == Some(first));
                let is_nested = body.parts.iter().any(|it| matches!(it, Part::Repeat(..)));
                let reuse = u32::from(is_reused) * if is_nested { 150 } else { 12 };
                // With no count in it, a long run of lines is explained by nothing.
                let is_flat = matches!(count, Count::Until(..))
                    && body.parts.iter().all(|it| it.counts().is_empty());
                let flatness = if is_flat {
                    25 * rest.len().min(10) as u32
                } else {
                    0
                };
                // A few lists of one length are seldom counted by anything but a plain number.
                let is_odd = !is_plain && body.parts.iter().any(|it| !it.counts().is_empty());
                let price = price
                    + body.price
                    + reuse
                    + flatness
                    + 3 * u32::from(is_first)
                    + 150 * u32::from(is_odd);
                let part = Part::Repeat(count.clone(), body.parts.clone());
                offers.push((part, price, body.next_column));
            }
            let lines = rests().zip(&rounds).map(|(rest, &rounds)| match count {
                Count::Until(..) => rest,
                _ => &rest[..rounds],
            });
            let first = self.next_column + 1;
            offers.push((
                Part::Repeat(count.clone(), vec![Part::Query(first)]),
                price
                    + if is_plain && are_queries(lines.collect()) {
                        140
                    } else {
                        400
                    },
                first + WIDEST * WIDEST,
            ));
        }
        offers
    }
}

/// A part, its price, and the first column after its own.
type Offer = (Part, u32, ColumnId);

/// Whether lines begin with one of a few keys, and go on with numbers of another sort.
fn are_queries(runs: Vec<&[Vec<&str>]>) -> bool {
    let lines = Vec::from_iter(runs.iter().copied().flatten());
    let keys = BTreeSet::from_iter(lines.iter().filter_map(|line| line.first()));
    let others = || lines.iter().flat_map(|line| line.iter().skip(1));
    let is_far = |token: &&str| whole(token).is_some_and(|it| it > 3);
    let is_few = keys.len() > 1 && 2 * keys.len() <= lines.len();
    // Lines of several widths have a kind, unless their first number counts the others.
    let is_counted =
        |line: &&Vec<&str>| line.first().and_then(|it| whole(it)) == Some(line.len() as i128 - 1);
    let has_widths =
        lines.iter().any(|it| it.len() != lines[0].len()) && !lines.iter().all(is_counted);
    match keys.iter().all(|key| number(key).is_none()) {
        _ if has_widths => is_few,
        true => is_few && others().any(|it| number(it).is_some()),
        false => {
            let is_wide = lines.iter().any(|line| line.len() > 2);
            let has_turns = runs
                .iter()
                .any(|it| !it.is_sorted_by_key(|line| line.first()));
            (is_few && is_wide && has_turns && keys.len() == 2)
                && !keys.into_iter().any(is_far)
                && others().any(is_far)
        }
    }
}
