//! The shapes of drawn inputs, chosen by principle and never by problem.
//!
//! A column is a place in the input's format: one name of the constraints, or one reading call of
//! a validator. It keeps one shape for the whole input, whatever the budget.

mod count;
mod edges;
mod graph;
mod numbers;
mod pattern;
mod schedule;
mod size_plan;
#[cfg(test)]
mod tests;
mod theme;
mod tree;
mod window;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use banrye_engine::input::drawn::{LARGEST_FILE, Request};
pub(crate) use count::Count;
pub(crate) use edges::Edges;
pub(crate) use graph::GraphRules;
use graph::Graphs;
pub(crate) use numbers::Numbers;
pub use schedule::{largest, request};
pub(crate) use size_plan::{Size, SizeKind, SizePlan};
use theme::Theme;
pub(crate) use tree::Edge;
use tree::Trees;

/// No input holds many more values than this, whatever its rules allow.
pub(crate) const MOST_VALUES: u64 = 4_200_000;

/// The values that a budget allows. Only one that names its size may pass [`MOST_VALUES`].
pub(crate) fn most_values(budget: u64) -> u64 {
    match budget {
        u64::MAX => MOST_VALUES,
        _ => budget.min(LARGEST_FILE),
    }
}
/// No bound may lie further from zero, so that the width of any range can be computed.
pub(crate) const LARGEST_BOUND: i128 = 10_i128.pow(37);

/// Where an item stands in its list, and the list among its like. The totals may be guesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub index: u64,
    pub len: u64,
    pub row: u64,
    pub rows: u64,
}

impl Position {
    /// Of a value that is in no list.
    pub const ALONE: Self = Self {
        index: 0,
        len: 1,
        row: 0,
        rows: 1,
    };

    /// An item of the list of `len` that stands here.
    pub fn item(self, index: u64, len: u64) -> Self {
        Self {
            index,
            len,
            row: self.index,
            rows: self.len,
        }
    }
}

/// The shapes that one request gives to the columns, which are numbered in the input's order.
pub(crate) struct Shapes<'a> {
    request: &'a Request,
    columns: usize,
    seed: u64,
    theme: Theme,
}

impl<'a> Shapes<'a> {
    pub fn new(request: &'a Request, columns: usize) -> Self {
        Self {
            request,
            columns: columns.max(1),
            seed: request.seed,
            theme: Theme::of(request.seed),
        }
    }

    /// For numbers that do not govern the input's size.
    pub fn numbers(&self, column: usize) -> Numbers {
        let (theme, mut random) = self.column(column);
        Numbers::new(theme.numbers(column, &mut random), random)
    }

    /// For the characters of words and grids; see [`Numbers::word`].
    pub fn letters(&self, column: usize) -> Numbers {
        let (theme, mut random) = self.column(column);
        Numbers::new(theme.letters(column, &mut random), random)
    }

    /// For a choice among a few alternatives, such as the kind of a query.
    pub fn choices(&self, column: usize) -> Numbers {
        let (_, mut random) = self.column(column);
        Numbers::new(theme::choices(&mut random), random)
    }

    pub fn edges(&self, column: usize) -> Edges {
        let (theme, random) = self.column(column);
        Edges {
            trees: Trees::new(theme.turn(), random.clone()),
            graphs: Graphs::new(theme.turn(), random),
        }
    }

    /// Other shapes, for one test case of a packed input.
    pub fn of_case(&self, case: u64) -> Self {
        let seed = random_at(!self.seed, case).next_u64();
        let theme = Theme::of(seed);
        Self {
            seed,
            theme,
            ..*self
        }
    }

    /// A changed column leaves the input's theme for one of its own.
    fn column(&self, column: usize) -> (Theme, Random) {
        let columns = self.columns as u64;
        let mut changes = self.request.changes.iter();
        match changes.rfind(|&change| change % columns == column as u64) {
            Some(&change) => (Theme::for_change(change / columns), random_at(change, 0)),
            None => (self.theme, random_at(self.seed, column as u64 + 1)),
        }
    }
}

/// The `place`th of the unrelated streams that a seed gives.
fn random_at(seed: u64, place: u64) -> Random {
    let key = Random::seed_from_u64(seed).next_u64();
    Random::seed_from_u64(key ^ place)
}

fn weighted<T: Copy>(random: &mut Random, table: &[(u32, T)]) -> T {
    let chosen = table.choose_weighted(random, |entry| entry.0);
    chosen.expect("every table has weight").1
}
