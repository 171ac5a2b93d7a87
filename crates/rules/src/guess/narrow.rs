//! Keeps a guess close to the samples, by hunches: their counts, and rules that all of them keep
//! and as many drawn inputs seldom would. Some hunches are promises of the statement and most are
//! chance, so a search drops them once they have found nothing.

use std::collections::BTreeSet;

use super::Guess;
use super::layout::{Cell, ColumnId, whole};
use super::numbers::hull;
use super::sketch::{Column, ObservedProperty, Sketch, quoted};
use super::words::spell_letters;
use crate::constraints::Constraints;
use banrye_engine::input::drawn::{Counts, Draw, Request};

/// Each makes the rules longer to read.
const MOST_HUNCHES: usize = 3;
const COLUMNS_TRIED: usize = 12;
/// Of the samples' keeping a hunch, if they were drawn inputs.
const MOST_CHANCE: f64 = 0.3;
/// A count is held no higher, since a finding should be small.
const HIGHEST_FLOOR: i128 = 6;
/// So many values are listed at most.
const MOST_LISTED: usize = 8;
/// Rules that allow fewer inputs only repeat the samples.
const FEWEST_INPUTS: usize = 8;
/// The first twenty or so are the plain themes, which mostly give the bounds.
const DRAWS: u64 = 48;

/// What the samples' values of one column have in common.
enum Hunch {
    Letters(String),
    Values(String),
    /// It never reaches the earlier values that bound it.
    Below,
    Habit(ObservedProperty),
}

impl Hunch {
    fn add_to(self, column: &mut Column) {
        match self {
            Self::Letters(letters) => column.letters = Some(letters),
            // The first such habit is the one that counts.
            Self::Values(values) => column.habits.insert(0, ObservedProperty::Only(values)),
            Self::Below => {
                for habit in &mut column.habits {
                    if let ObservedProperty::AtMost(link, _) = habit {
                        *link = link.plus(-1);
                    }
                }
            }
            Self::Habit(habit) => column.habits.push(habit),
        }
    }
}

/// Few, if the rules are hard to meet.
fn inputs_of(sketch: &Sketch) -> BTreeSet<Vec<u8>> {
    let (rules, mut failures) = (Constraints::untried(&sketch.text()), 0);
    let drawn = (0..DRAWS).map_while(|seed| {
        let request = Request {
            seed,
            budget: 100,
            counts: Counts::Any,
            changes: Vec::new(),
        };
        let drawn = rules.as_ref()?.draw(&request).ok()?;
        failures += usize::from(drawn.is_none());
        (failures < 3).then_some(drawn)
    });
    drawn.flatten().map(|it| it.text).collect()
}

fn listed(column: &Column, values: &BTreeSet<i128>) -> Hunch {
    Hunch::Values(Vec::from_iter(values.iter().map(|&it| column.spell(it))).join(" | "))
}

/// Where nothing has come just once, nothing new is likely to come.
fn has_shown_all<T: Ord>(items: impl Iterator<Item = T>) -> bool {
    let mut items = Vec::from_iter(items);
    items.sort();
    items.chunk_by(T::eq).all(|it| it.len() > 1)
}

impl Guess {
    pub(super) fn narrowed(mut self) -> Self {
        let plain = self.sketch.clone();
        let ids = plain.columns.keys().copied().take(COLUMNS_TRIED);
        let ids = ids.skip(plain.has_test_cases.into());
        let ids = Vec::from_iter(ids.filter(|&id| self.table.is_printed(id)));
        let held = self.with_counts_held(&ids);
        let mut inputs = inputs_of(&held);
        match inputs.len() >= FEWEST_INPUTS {
            true => self.sketch = held,
            false => inputs = inputs_of(&plain),
        }
        let mut hunches = Vec::new();
        for kind in [Self::totals, Self::values, Self::orders] {
            for &id in &ids {
                hunches.extend(kind(&self, id).into_iter().map(|it| (id, it)));
            }
        }
        // A sample has more test cases than most drawn inputs do.
        let trials = (self.samples.len() as i32) << u8::from(plain.has_test_cases);
        let mut kept = 0;
        for (id, hunch) in hunches {
            let mut sketch = self.sketch.clone();
            sketch.columns.entry(id).and_modify(|it| hunch.add_to(it));
            let text = Some(sketch.text()).filter(|it| *it != self.text());
            let Some(rules) = text.and_then(|it| Constraints::untried(&it)) else {
                continue;
            };
            let keeps = |text: &[u8]| rules.admits(text).is_ok();
            if !self.samples.iter().all(|it| keeps(it.as_bytes())) {
                continue;
            }
            let share = inputs.iter().filter(|it| keeps(it)).count() as f64 / inputs.len() as f64;
            if share.powi(trials) > MOST_CHANCE {
                continue;
            }
            let fewer = inputs_of(&sketch);
            if fewer.len() >= FEWEST_INPUTS {
                (self.sketch, inputs, kept) = (sketch, fewer, kept + 1);
            }
            if kept == MOST_HUNCHES {
                break;
            }
        }
        self.plain = Some(plain).filter(|it| it.text() != self.text());
        self
    }

    /// A count may have to be even, or at least 4, and a layout may fit only at the samples' sizes.
    /// So counts, and the numbers outside all loops, keep to the values that they have had.
    fn with_counts_held(&self, ids: &[ColumnId]) -> Sketch {
        let (mut sketch, mut fixed) = (self.sketch.clone(), Vec::new());
        let is_held = |column: &Column| column.is_size || column.depth == 0;
        for (&id, column) in
            (sketch.columns.iter_mut()).filter(|it| ids.contains(it.0) && is_held(it.1))
        {
            let Some(values) = self.numbers(id) else {
                continue;
            };
            let [low, high] = hull(&Vec::from_iter(values.iter().copied()));
            column.bounds = match column.is_size {
                true => [low.min(HIGHEST_FLOOR), high],
                false => [low, high],
            };
            if column.bounds == [high; 2] {
                fixed.push(id);
                column.habits.retain(|it| match it {
                    ObservedProperty::AtLeast(link) | ObservedProperty::AtMost(link, _) => {
                        !fixed.contains(&link.column)
                    }
                    _ => true,
                });
            }
            let has_step = |step| low < high && values.iter().all(|it| (it - low) % step == 0);
            let can_list = column.bounds[0] == low && values.len() <= MOST_LISTED;
            if (has_step(2) || has_step(3))
                && can_list
                && column.is_size
                && column.habits.is_empty()
            {
                listed(column, &values).add_to(column);
            }
        }
        sketch
    }

    /// The rules without their hunches, on one line. `None` if they have none.
    pub fn without_hunches(&self) -> Option<String> {
        self.plain.as_ref().map(Sketch::text)
    }

    /// `None` unless they are whole numbers.
    fn numbers(&self, id: ColumnId) -> Option<BTreeSet<i128>> {
        let column = self.sketch.columns.get(&id)?;
        let values = self.table.of(id).iter().map(|it| whole(&it.token));
        (column.letters.is_none() && self.table.is_printed(id)).then(|| values.collect())?
    }

    /// Whether a column has many values in one test case.
    fn is_series(&self, id: ColumnId) -> bool {
        self.sketch.columns[&id].depth > usize::from(self.sketch.has_test_cases)
    }

    /// The runs of the innermost list or loop.
    fn runs(&self, id: ColumnId) -> impl Iterator<Item = &[Cell]> {
        (self.table.of(id)).chunk_by(|one, next| one.groups[0] == next.groups[0])
    }

    /// Sums and products that end with this column, each with how many loops stand around it.
    fn sums(&self, id: ColumnId) -> Vec<(String, usize)> {
        let Some(column) = self.numbers(id).map(|_| &self.sketch.columns[&id]) else {
            return Vec::new();
        };
        let (name, depth) = (&column.name, column.depth);
        let before = id.checked_sub(1).filter(|&it| self.numbers(it).is_some());
        let before = before.map(|it| &self.sketch.columns[&it]);
        let pair = before.filter(|it| it.depth == depth);
        let mut sums = vec![(name.clone(), depth)];
        for sign in ['+', '*'] {
            sums.extend(pair.map(|it| (format!("{} {sign} {name}", it.name), depth)));
        }
        sums.extend((self.is_series(id)).then(|| (format!("sum({name})"), depth - 1)));
        sums
    }

    /// A sum that equals another, and a value that comes exactly once. One case shows neither.
    fn totals(&self, id: ColumnId) -> Vec<Hunch> {
        let (column, mut rules) = (&self.sketch.columns[&id], Vec::new());
        let seen = |depth: usize| match depth < column.depth {
            true => self.runs(id).count(),
            false => self.table.of(id).len(),
        };
        let earlier = self.sketch.columns.range(..id);
        let earlier = Vec::from_iter(earlier.flat_map(|it| self.sums(*it.0)));
        for (sum, depth) in self.sums(id).into_iter().filter(|it| seen(it.1) > 1) {
            let others = earlier.iter().filter(|it| it.1 <= depth).map(|it| &it.0);
            // Two single values are compared elsewhere, and two pairs must not overlap.
            let own = sum.split(' ').next();
            let others = others.filter(|it| {
                (sum != column.name || it.contains([' ', '('])) && it.rsplit(' ').next() != own
            });
            rules.extend(others.map(|other| (format!("{sum} == {other}"), depth)));
        }
        if let Some(values) = self.numbers(id).filter(|_| self.is_series(id)) {
            // A root or a gap is marked by the least value. On a map, any may be a mark.
            let is_map = self.table.of(id).len() > 4 * values.len() && values.len() <= MOST_LISTED;
            let is_mark = |it: &&i128| is_map || (**it <= 0 && values.first() == Some(it));
            for mark in values
                .iter()
                .filter(is_mark)
                .filter(|_| !self.sketch.is_end(id))
            {
                let rule = format!("count({} == {mark}) == 1", column.name);
                let depths = usize::from(self.sketch.has_test_cases)..column.depth;
                rules.extend(
                    depths
                        .filter(|&it| seen(it) > 1)
                        .map(|it| (rule.clone(), it)),
                );
            }
        }
        let hunch = |(rule, depth)| Hunch::Habit(ObservedProperty::Keeps(rule, depth));
        rules.into_iter().map(hunch).collect()
    }

    /// What each value is like by itself.
    fn values(&self, id: ColumnId) -> Vec<Hunch> {
        let column = &self.sketch.columns[&id];
        let tokens = self.table.of(id).iter().map(|it| &it.token);
        let keeps = |rule| Hunch::Habit(ObservedProperty::Keeps(rule, column.depth));
        let (name, mut hunches) = (&column.name, Vec::new());
        if let Some(values) = self.numbers(id) {
            // Numbers have so many traits that a few of them always share one.
            let is_telling = values.len() > 2 || (values.len() == 2 && values.first() > Some(&2));
            if is_telling && !column.is_size && !self.is_series(id) {
                hunches.extend([4, 2].map(|it| keeps(format!("{name} % {it} == 0"))));
            }
            if values.len() >= 5 || (values.len() > 1 && values.first() > Some(&100)) {
                hunches.push(keeps(format!("prime({name})")));
            }
            hunches.push(Hunch::Below);
            let is_free = !column.is_size && column.habits.is_empty();
            if is_free && values.len() <= MOST_LISTED && has_shown_all(tokens) {
                hunches.push(listed(column, &values));
            }
        } else if column.letters.is_some() {
            let letters = tokens.clone().flat_map(|it| it.chars());
            let different = BTreeSet::from_iter(letters.clone());
            if has_shown_all(letters) {
                hunches.push(Hunch::Letters(spell_letters(&different, usize::MAX)));
            }
            // The digits of a time or a date depend on each other.
            if matches!(&column.habits[..], [ObservedProperty::Only(it), ..] if it.starts_with('['))
            {
                let words = BTreeSet::from_iter(tokens.map(|it| quoted(it)));
                hunches.extend(
                    (words.len() <= MOST_LISTED)
                        .then(|| Hunch::Values(Vec::from_iter(words).join(" | "))),
                );
            }
            if different.iter().all(char::is_ascii_digit) {
                hunches.push(keeps(format!("{name}[1] != \"0\"")));
            }
        }
        hunches
    }

    /// How the values of a list or a loop stand to each other.
    fn orders(&self, id: ColumnId) -> Vec<Hunch> {
        let column = &self.sketch.columns[&id];
        let steps = self.runs(id).map(|it| it.len() - 1);
        if !self.is_series(id) || column.is_size || steps.sum::<usize>() < 3 {
            return Vec::new();
        }
        let orders = ["distinct", "sorted"].map(|it| ObservedProperty::Order(it.into()));
        let habits = orders.into_iter().filter(|_| !self.sketch.is_end(id));
        let habits = habits.chain([ObservedProperty::RoundsDiffer]);
        habits.map(Hunch::Habit).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn narrowed(samples: &[&str]) -> Guess {
        Guess::tested(samples, None).unwrap()
    }

    #[test]
    fn counts_keep_the_samples_values_until_the_hunches_are_dropped() {
        let guess = narrowed(&["4\n5 9 9 2", "6\n7 1 1 30 7 2"]);
        assert_eq!(guess.text(), "n: 4 | 6; a[n]: 1..30");
        assert_eq!(guess.without_hunches().unwrap(), "n: 3..8; a[n]: 1..30");
        assert_eq!(guess.widened(None).unwrap(), "n: 1..20; a[n]: 1..30");
    }

    #[test]
    fn what_every_sample_keeps_and_few_draws_would_is_kept() {
        let hunches: [(&[&str], &str); 4] = [
            (
                &["3\n14 2 14\n21 9", "4\n8 1 8 10\n7 20"],
                "require x + y == sum(a)",
            ),
            (
                &["3\n0 0 0\n0 1 0\n2 2 0", "3\n2 0 0\n2 0 2\n0 0 1"],
                "count(a == 1) == 1",
            ),
            (
                &["4\n900 17 350 64", "3\n71 5 600", "4\n3 800 41 9"],
                "3..900 distinct",
            ),
            (&["14", "600", "32"], "require x % 2 == 0"),
        ];
        for (samples, hunch) in hunches {
            let guess = narrowed(samples);
            assert!(guess.text().contains(hunch), "{}", guess.text());
            assert!(!guess.without_hunches().unwrap().contains(hunch));
        }
    }

    #[test]
    fn no_hunch_leaves_only_the_samples() {
        assert_eq!(narrowed(&["7 3"]).without_hunches(), None);
    }
}
