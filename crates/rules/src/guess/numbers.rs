//! The range and the habits of a column of numbers.

use std::collections::BTreeSet;

use super::Style;
use super::layout::{Cell, ColumnId, LinearTerm, number};
use super::observed::Observed;
use super::sketch::{Column, ObservedProperty};

pub(super) fn hull(values: &[i128]) -> [i128; 2] {
    [values.iter().min(), values.iter().max()].map(|it| it.copied().unwrap_or(0))
}

/// `None` if some value is no number.
pub(super) fn describe(observed: &Observed<'_>, depth: usize, is_count: bool) -> Option<Column> {
    let parsed = observed.cells.iter().map(|cell| number(&cell.token));
    let parsed: Vec<(i128, usize)> = parsed.collect::<Option<_>>()?;
    let places = parsed.iter().map(|it| it.1).max().unwrap_or(0);
    let scaled = |&(value, own): &(i128, usize)| value * 10_i128.pow((places - own) as u32);
    let values = Vec::from_iter(parsed.iter().map(scaled));
    let mut column = Column {
        places,
        bounds: hull(&values),
        ..Column::default()
    };
    let different = BTreeSet::from_iter(values.iter().copied());
    let [low, high] = column.bounds;
    if let Some(root) = root_of_parents(observed, &values).filter(|_| places == 0 && !is_count) {
        column.habits.push(ObservedProperty::Parents(root));
        return Some(column);
    }
    if places == 0 {
        relate(observed, &values, is_count, &mut column);
    }
    let has_gaps = high - low >= different.len() as i128;
    if is_count || places > 0 {
    } else if has_gaps
        && different.len() <= 3
        && values.len() >= 3 * different.len()
        && column.habits.is_empty()
    {
        let spelt = Vec::from_iter(different.iter().map(|&it| column.spell(it)));
        column
            .habits
            .push(ObservedProperty::Only(spelt.join(" | ")));
    } else if low < 0
        && high > 0
        && !different.contains(&0)
        && (low == -1 || values.len() > 2 * (high - low) as usize / 3 || observed.is_wary())
    {
        column.habits.push(ObservedProperty::NotZero);
    }
    let parities = BTreeSet::from_iter(different.iter().map(|it| it.rem_euclid(2)));
    let is_telling = observed.is_wary() || different.len() >= 5;
    if is_telling && places == 0 && !observed.is_listed && parities.len() == 1 {
        column
            .habits
            .push(ObservedProperty::Parity(low.rem_euclid(2)));
    }
    if depth > 0 && !is_count && !observed.is_of_test_case {
        order(observed, &values, &mut column);
    }
    // One value says little, and small ones are nearly always allowed.
    if !observed.is_wary() && places == 0 && !is_count && low == high && (3..1000).contains(&low) {
        column.bounds[0] = 3;
    }
    Some(column)
}

/// If a list has an item for each vertex but the root, and none is past its own place.
fn root_of_parents(observed: &Observed<'_>, values: &[i128]) -> Option<i128> {
    let root = *values.first().filter(|it| (0..=1).contains(*it))?;
    let is_parent = |(value, cell): (&i128, &Cell)| {
        (root..=root + cell.places[0] as i128).contains(value)
            && (observed.is_listed || cell.at.1 == 0)
    };
    let counts_vertices = |&id: &ColumnId| {
        let edges = LinearTerm::to(id).plus(-1);
        (observed.groups()).all(|it| edges.value(&it[0].scope) == Some(it.len() as i128))
    };
    let is_tree = observed.earlier.iter().any(counts_vertices)
        && values.iter().zip(observed.cells).all(is_parent);
    (is_tree && hull(values)[1] > 1).then_some(root)
}

/// Looks for bounds among the values before.
fn relate(observed: &Observed<'_>, values: &[i128], is_count: bool, column: &mut Column) {
    let is_whole = |id: &ColumnId| {
        let other = observed.column(*id);
        let is_digits = observed
            .table
            .of(*id)
            .iter()
            .any(|it| number(&it.token).is_some());
        other.places == 0 && (other.letters.is_none() || !is_digits)
    };
    let earlier = Vec::from_iter(observed.earlier.iter().copied().filter(is_whole));
    let is_beside = |id: ColumnId| {
        let is_on_line = |cell: &Cell| cell.at.1 >= observed.id - id;
        !observed.is_listed
            && observed.column(id).letters.is_none()
            && observed.cells.iter().all(is_on_line)
    };
    let is_size = |id: ColumnId| observed.column(id).is_size || observed.counts.contains(&id);
    let holds = |link, relation| observed.always(values, link, relation);
    let [low, high] = column.bounds;
    let is_alone = observed.cells.iter().all(|cell| cell.groups[0] == 0);

    // Either of two numbers that are always equal may be the count.
    if let Some(&twin) = earlier.iter().find(|&&id| {
        observed.style != Style::Untied
            && (is_size(id) != is_count)
            && is_beside(id)
            && holds(LinearTerm::to(id), i128::eq)
            && high > 1
    }) {
        return column
            .habits
            .push(ObservedProperty::Equals(LinearTerm::to(twin)));
    }
    if observed.widths.contains(&observed.id) && !observed.is_wary() {
        return;
    }
    let reaches = |link: LinearTerm| {
        let mut pairs = values.iter().zip(observed.cells);
        pairs.any(|(&value, cell)| link.value(&cell.scope) == Some(value))
    };
    let is_ceiling = |&id: &ColumnId| {
        let is_small = observed.column(id).bounds[1] <= 4 * high.max(4);
        (is_size(id) || is_beside(id) || is_small)
            && low >= -1
            && holds(LinearTerm::to(id), i128::le)
    };
    let tightness = |&id: &ColumnId| {
        (
            !reaches(LinearTerm::to(id)),
            !is_size(id),
            observed.column(id).bounds[1],
        )
    };
    // The samples cannot tell which of two is the bound, so both hold until a brute force does.
    let mut ceilings = Vec::from_iter(earlier.iter().copied().filter(is_ceiling));
    ceilings.sort_by_key(tightness);
    for &id in ceilings.iter().take(if is_count { 1 } else { 2 }) {
        let link = LinearTerm::to(id);
        let is_strict = !reaches(link) && (low == 0 || is_alone || is_beside(id));
        let link = link.plus(-i128::from(is_strict));
        let is_only = is_size(id) && !is_count && high > 2 && reaches(link);
        if is_only {
            column.bounds[0] = low.min(1);
        }
        if high > 1 {
            column.habits.push(ObservedProperty::AtMost(link, is_only));
        }
    }
    let is_floor = |&id: &ColumnId| {
        is_beside(id) && holds(LinearTerm::to(id), i128::ge) && observed.column(id).bounds[1] > 1
    };
    // In `x1 y1 x2 y2`, each is bounded by the one two before.
    let mut floors = earlier.iter().copied().rev().filter(is_floor);
    let floor = floors
        .clone()
        .find(|id| id + 2 == observed.id && observed.cells[0].at.1 >= 2);
    let nearest = floors.next().filter(|id| id + 1 == observed.id);
    if let Some(id) = nearest
        .or(floor)
        .filter(|&id| !holds(LinearTerm::to(id), i128::eq))
    {
        let link = LinearTerm::to(id);
        column.habits.push(ObservedProperty::AtLeast(
            link.plus(i128::from(!reaches(link))),
        ));
    } else if let Some(&id) = earlier.last().filter(|&&id| is_beside(id) && !is_alone)
        && holds(LinearTerm::to(id), i128::ne)
        && !(column.habits.iter())
            .any(|it| matches!(it, ObservedProperty::AtMost(link, _) if link.column == id))
        && values.len() > 2
        && observed.cells[0].at.1 == 1
    {
        column.habits.push(ObservedProperty::Differs(id));
    }
}

fn order(observed: &Observed<'_>, values: &[i128], column: &mut Column) {
    let mut rest = values;
    let groups = Vec::from_iter(
        observed
            .groups()
            .filter_map(|group| rest.split_off(..group.len())),
    );
    let [low, high] = column.bounds;
    let pairs: usize = groups.iter().map(|it| it.len() * (it.len() - 1) / 2).sum();
    let steps: usize = groups.iter().map(|it| it.len() - 1).sum();
    let is_distinct = (groups.iter()).all(|it| BTreeSet::from_iter(*it).len() == it.len());
    // A value would have come twice by now, if it could.
    let is_telling = pairs >= 3 && 3 * pairs as i128 > 2 * (high - low);
    let is_distinct = is_distinct && (is_telling || (observed.is_wary() && pairs > 0));
    let is_counting = groups
        .iter()
        .all(|it| it.windows(2).all(|it| it[1] == it[0] + 1));
    let is_sorted = groups.iter().all(|it| it.is_sorted())
        && low < high
        && (steps >= 3 && !(is_counting && observed.is_listed) || observed.is_wary() && steps > 0);
    let is_distinct = is_distinct
        || (is_sorted
            && groups
                .iter()
                .all(|it| it.is_sorted_by(|one, next| one < next)));
    for (holds, order) in [(is_distinct, "distinct"), (is_sorted, "sorted")] {
        column
            .habits
            .extend(holds.then(|| ObservedProperty::Order(order.into())));
    }
    if observed.is_listed && observed.cells.iter().all(|cell| cell.groups[1] > 0) {
        let row = |cells: &[Cell]| {
            (
                cells[0].groups[1],
                cells.iter().map(|it| it.token.clone()).collect(),
            )
        };
        let habits = Observed::matrix_habits(&Vec::from_iter(observed.groups().map(row)));
        if !habits.is_empty() {
            column
                .habits
                .retain(|it| !matches!(it, ObservedProperty::Order(_)));
        }
        if habits
            .iter()
            .any(|it| matches!(it, ObservedProperty::Order(it) if it.starts_with("diagonal")))
        {
            let cells = values.iter().zip(observed.cells);
            let others = cells.filter(|it| it.1.places[0] != it.1.places[1]);
            column.bounds = hull(&Vec::from_iter(others.map(|it| *it.0)));
        }
        column.habits.extend(habits);
    }
}
