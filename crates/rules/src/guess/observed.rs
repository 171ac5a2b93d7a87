//! The values that one column has in the samples.

use std::collections::BTreeSet;

use super::Style;
use super::layout::{Cell, ColumnId, LinearTerm, Table};
use super::sketch::{Column, ObservedProperty, Sketch};

/// One column's values, and what stands before it.
pub(super) struct Observed<'a> {
    pub id: ColumnId,
    pub cells: &'a [Cell],
    pub table: &'a Table,
    pub sketch: &'a Sketch,
    /// The single values in sight, latest last.
    pub earlier: &'a [ColumnId],
    /// The columns that count something.
    pub counts: &'a BTreeSet<ColumnId>,
    /// Those that count the values along a matrix's rows.
    pub widths: &'a BTreeSet<ColumnId>,
    pub is_listed: bool,
    pub style: Style,
    /// Whether it has one value in each test case, which owes nothing to the others.
    pub is_of_test_case: bool,
}

impl Observed<'_> {
    pub fn is_wary(&self) -> bool {
        self.style == Style::Wary
    }

    /// The cells of each run of the innermost list or loop.
    pub fn groups(&self) -> impl Iterator<Item = &[Cell]> {
        (self.cells).chunk_by(|one, next| one.groups[0] == next.groups[0])
    }

    pub fn column(&self, id: ColumnId) -> &Column {
        &self.sketch.columns[&id]
    }

    /// Whether each value stands in this relation to an earlier one.
    pub fn always(
        &self,
        values: &[i128],
        link: LinearTerm,
        holds: fn(&i128, &i128) -> bool,
    ) -> bool {
        let mut pairs = values.iter().zip(self.cells);
        pairs.all(|(value, cell)| link.value(&cell.scope).is_some_and(|it| holds(value, &it)))
    }

    /// `symmetric` and `diagonal`, for rows of these items.
    pub fn matrix_habits(rows: &[(usize, Vec<String>)]) -> Vec<ObservedProperty> {
        let matrices = Vec::from_iter(rows.chunk_by(|one, next| one.0 == next.0));
        let is_square =
            |rows: &&[(usize, Vec<String>)]| rows.iter().all(|it| it.1.len() == rows.len());
        if !matrices.iter().all(is_square) || matrices.iter().all(|rows| rows.len() < 3) {
            return Vec::new();
        }
        let cells = matrices.iter().flat_map(|rows| {
            let row = move |y: usize| (0..=y).map(move |x| (x == y, &rows[y].1[x], &rows[x].1[y]));
            (0..rows.len()).flat_map(row)
        });
        let diagonal = BTreeSet::from_iter(cells.clone().filter(|it| it.0).map(|it| it.1));
        let is_varied = cells.clone().any(|it| !diagonal.contains(it.1));
        let symmetric = cells
            .clone()
            .all(|it| it.1 == it.2)
            .then(|| "symmetric".into());
        let diagonal =
            (diagonal.first().filter(|_| diagonal.len() == 1)).map(|it| format!("diagonal {it}"));
        let orders = symmetric.into_iter().chain(diagonal).filter(|_| is_varied);
        orders.map(ObservedProperty::Order).collect()
    }
}
