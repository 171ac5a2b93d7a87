//! Gives each column of a layout a name, a range near the samples' values, and their habits.

use std::collections::BTreeSet;

use super::layout::{ColumnId, Count, LinearTerm, Part, Row, Table, number};
use super::observed::Observed;
use super::sketch::{Column, MODEST_COUNT, ObservedProperty, Sketch};
use super::{Style, numbers, structure, words};

struct Describer<'a> {
    sketch: Sketch,
    table: &'a Table,
    counts: BTreeSet<ColumnId>,
    widths: BTreeSet<ColumnId>,
    cases: Option<ColumnId>,
    earlier: Vec<ColumnId>,
    style: Style,
}

pub(super) fn describe(
    parts: Vec<Part>,
    table: &Table,
    style: Style,
    has_test_cases: bool,
) -> Sketch {
    let mut describer = Describer {
        sketch: Sketch::new(parts.clone(), table),
        table,
        counts: parts.iter().flat_map(Part::counts).collect(),
        widths: widths(&parts).into_iter().collect(),
        cases: cases(&parts).or(has_test_cases.then_some(0)),
        earlier: Vec::new(),
        style,
    };
    describer.block(&parts, 0);
    let mut sketch = describer.sketch;
    sketch.has_test_cases = describer.cases.is_some();
    if let Some(cases) = describer.cases.and_then(|id| sketch.columns.get_mut(&id)) {
        (cases.name, cases.bounds[0]) = ("t".into(), 1);
    }
    // One line of small numbers, seen once, would be the only input.
    if matches!(parts[..], [Part::Row(Row { list: None, .. })])
        && style != Style::Wary
        && table.of(0).len() == 1
    {
        for column in sketch
            .columns
            .values_mut()
            .filter(|it| it.letters.is_none() && it.places == 0)
        {
            column.bounds[1] = column.bounds[1].max(MODEST_COUNT);
        }
    }
    name_the_rest(&mut sketch);
    sketch
}

/// The count of test cases: alone on the first line, and each of its rounds has several lines, or
/// counts of its own.
fn cases(parts: &[Part]) -> Option<ColumnId> {
    let [Part::Row(head), Part::Repeat(Count::Of(link), body)] = parts else {
        return None;
    };
    let counts = Vec::from_iter(body.iter().flat_map(Part::counts));
    let is_block = body.len() > 1 || !counts.is_empty();
    let is_cases =
        head.singles == 1 && is_block && *link == LinearTerm::to(0) && !counts.contains(&0);
    is_cases.then_some(link.column)
}

fn widths(parts: &[Part]) -> Vec<ColumnId> {
    let of_part = |part: &Part| match part {
        Part::Repeat(_, body) if matches!(body[..], [Part::Row(_)]) => body[0].counts(),
        Part::Repeat(_, body) => widths(body),
        _ => Vec::new(),
    };
    parts.iter().flat_map(of_part).collect()
}

impl Describer<'_> {
    fn block(&mut self, parts: &[Part], depth: usize) {
        let in_sight = self.earlier.len();
        for part in parts {
            match part {
                Part::Row(row) => self.row(row, depth),
                Part::Text(id) => self.column(*id, depth, false),
                Part::Query(id) => {
                    for (_, row) in self.table.queries(*id) {
                        self.block(&[Part::Row(row)], depth);
                    }
                }
                Part::Repeat(count, body) => {
                    self.open_count(count, depth);
                    self.block(body, depth + 1);
                    if let [Part::Row(row)] = &body[..]
                        && (depth > 0 || self.cases.is_none())
                    {
                        structure::describe(
                            &mut self.sketch,
                            self.table,
                            count,
                            row,
                            &self.earlier,
                        );
                    }
                }
            }
        }
        self.earlier.truncate(in_sight);
    }

    fn row(&mut self, row: &Row, depth: usize) {
        for id in row.first..row.first + row.singles {
            self.column(id, depth, false);
            // Nothing in a test case depends on how many there are.
            self.earlier.extend((self.cases != Some(id)).then_some(id));
        }
        if let Some(count) = &row.list {
            self.open_count(count, depth);
            self.column(row.first + row.singles, depth + 1, true);
        }
    }

    /// With nothing to end it, a count that never differs may be a fixed one.
    fn open_count(&mut self, count: &Count, depth: usize) {
        if let Count::Until(last, id) = count {
            let counts = self.table.cells[*id]
                .iter()
                .filter_map(|it| number(&it.token));
            let [low, high] = numbers::hull(&Vec::from_iter(counts.map(|it| it.0)));
            let low = if last.is_empty() { low } else { low.min(1) };
            let column = Column {
                bounds: [low, high],
                is_size: true,
                depth,
                ..Column::default()
            };
            self.sketch.columns.insert(*id, column);
        }
    }

    fn column(&mut self, id: ColumnId, depth: usize, is_listed: bool) {
        let observed = Observed {
            id,
            cells: self.table.of(id),
            table: self.table,
            sketch: &self.sketch,
            earlier: &self.earlier,
            counts: &self.counts,
            widths: &self.widths,
            is_listed,
            style: self.style,
            is_of_test_case: self.cases.is_some() && depth == 1,
        };
        let is_count = self.counts.contains(&id);
        let as_numbers = (is_count || !words::are_digits_of_words(&observed))
            .then(|| numbers::describe(&observed, depth, is_count));
        let column = (as_numbers.flatten()).unwrap_or_else(|| words::describe(&observed, depth));
        let mut sizes = Vec::from_iter(is_count.then_some(id));
        for habit in column.habits.iter().filter(|_| column.letters.is_some()) {
            if let ObservedProperty::Equals(link) = habit {
                sizes.push(link.column);
            }
        }
        self.sketch.columns.insert(id, Column { depth, ..column });
        for size in sizes {
            self.sketch.columns.entry(size).and_modify(|column| {
                column.make_size();
                // A grid's width owes nothing to its height.
                if size != id && depth > column.depth && self.style != Style::Wary {
                    column
                        .habits
                        .retain(|it| matches!(it, ObservedProperty::Equals(_)));
                }
            });
        }
    }
}

pub(super) fn name_the_rest(sketch: &mut Sketch) {
    let mut taken = BTreeSet::from_iter(sketch.columns.values().map(|it| it.name.clone()));
    let mut ends_left = 0;
    for (id, column) in &mut sketch.columns {
        if column
            .habits
            .iter()
            .any(|it| matches!(it, ObservedProperty::Edges(_)))
        {
            ends_left = 3;
        }
        let letters = match column {
            _ if column.letters.is_some() => "swpr",
            _ if ends_left > 0 && column.depth > 0 && !column.is_size => "uvw",
            Column { is_size: true, .. } => "nmqk",
            Column { depth: 0, .. } => "xyzk",
            _ => "abcdefgh",
        };
        ends_left = (ends_left - 1).max(0);
        if column.name.is_empty() {
            let mut free = letters.chars().map(String::from);
            let free = free.find(|name| taken.insert(name.clone()));
            column.name = free.unwrap_or_else(|| format!("{}{id}", &letters[..1]));
        }
    }
}
