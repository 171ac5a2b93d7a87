//! Loosens a guess where nothing can say how far the rules go: to the least values, which samples
//! avoid and faults favour, and up to the next round number. A brute force may object.

use super::by_brute_force::Probe;
use super::layout::{Cell, ColumnId};
use super::sketch::{Column, ObservedProperty, Sketch};
use super::{BruteForce, Guess};
use crate::constraints::Constraints;

/// Exponential brute forces still answer some inputs of this size.
const WIDER_COUNT: i128 = 20;
const WIDER_VALUE: i128 = 30;
/// Items that never pass this are more likely kinds than quantities.
const MOST_KINDS: i128 = 3;
/// Those who write samples like to sort them, but seldom so many values.
const STEPS_OF_AN_ORDER: i128 = 7;
/// Fewer may well come from two or three numbers by chance.
const VALUES_OF_A_SET: usize = 12;

impl Guess {
    /// Looser rules on one line, for when these find nothing. A column stays as it is if the
    /// brute force would misread more inputs.
    pub fn widened(&self, brute_force: Option<&BruteForce<'_>>) -> Option<String> {
        let plain = self.plain.as_ref().unwrap_or(&self.sketch);
        let probe = brute_force.and_then(|it| Probe::new(it, &self.samples));
        let misreading = |sketch: &_| probe.as_ref().and_then(|it| it.misreading(sketch));
        let borne = misreading(plain).map(|it| it + it / 4);
        let holds = |sketch: &Sketch| {
            Constraints::parse(&sketch.text()).is_ok() && misreading(sketch) <= borne
        };
        let loosened = |sketch: &Sketch, ids: &[ColumnId], lowers| {
            let mut sketch = sketch.clone();
            for (&id, column) in sketch.columns.iter_mut().filter(|it| ids.contains(it.0)) {
                let cells = self.table.of(id);
                if lowers && !plain.is_end(id) {
                    drop_chance(column, cells);
                }
                let is_item = column.depth > usize::from(plain.has_test_cases);
                widen(column, cells.len(), is_item, lowers);
            }
            sketch
        };
        let ids = Vec::from_iter(plain.columns.keys().copied());
        let one_by_one = || {
            ids.iter().fold(plain.clone(), |sketch, &id| {
                let mut wider = [true, false]
                    .map(|it| loosened(&sketch, &[id], it))
                    .into_iter();
                wider.find(holds).unwrap_or(sketch)
            })
        };
        let wider = Some(loosened(plain, &ids, true)).filter(holds);
        Some(wider.unwrap_or_else(one_by_one).text()).filter(|it| *it != plain.text())
    }
}

/// Faults favour ties and disorder, so a habit goes unless the samples had ample room to break it.
fn drop_chance(column: &mut Column, cells: &[Cell]) {
    let runs = cells.chunk_by(|one, next| one.groups[0] == next.groups[0]);
    let steps = runs.map(|it| it.len() as i128 - 1);
    let pairs: i128 = steps.clone().map(|it| it * (it + 1) / 2).sum();
    let is_index = (column.habits.iter()).any(|it| matches!(it, ObservedProperty::AtMost(_, true)));
    let would_tie = pairs > 2 * (column.bounds[1] - column.bounds[0]);
    let is_sorted = column
        .habits
        .contains(&ObservedProperty::Order("sorted".into()));
    let keeps_sorted = is_sorted && steps.sum::<i128>() >= STEPS_OF_AN_ORDER;
    let keeps_distinct = is_index || would_tie || keeps_sorted || column.letters.is_some();
    column.habits.retain(|it| match it {
        ObservedProperty::Order(order) if order == "distinct" => keeps_distinct,
        ObservedProperty::Order(order) if order == "sorted" => keeps_sorted,
        ObservedProperty::Differs(_) => is_index,
        ObservedProperty::Only(_) => column.letters.is_some() || cells.len() >= VALUES_OF_A_SET,
        _ => true,
    });
}

fn widen(column: &mut Column, seen: usize, is_item: bool, lowers: bool) {
    let ([low, high], is_word) = (column.bounds, column.letters.is_some());
    (column.habits).retain(|it| !matches!(it, ObservedProperty::Parity(_)));
    let is_settled = match is_word {
        true => low == high,
        false => {
            let has_shown_all = seen as i128 > 3 * (high - low + 1);
            has_shown_all || (is_item && high.max(-low) <= MOST_KINDS)
        }
    };
    if column.places > 0 || (is_settled && !column.is_size) {
        return;
    }
    column.bounds = [
        match low {
            ..-1 => -next_round(-low),
            2.. if lowers => 1,
            _ => low,
        },
        match high {
            _ if column.is_size || is_word => high.max(WIDER_COUNT),
            1.. => next_round(high),
            _ => high,
        },
    ];
}

/// A statement's bound is mostly a power of ten, unless a sample's value is round enough to be it.
fn next_round(value: i128) -> i128 {
    let power = 10_i128.pow(value.ilog10());
    match value {
        ..=WIDER_VALUE => WIDER_VALUE,
        _ if value % power == 0 || value + 1 == 10 * power || value > i128::from(i32::MAX / 2) => {
            value
        }
        _ => 10 * power,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_quantities_widen_but_kinds_and_round_bounds_stay() {
        for (sample, wider) in [
            ("4\n5 -9 9 2", "n: 1..20; a[n]: -30..30"),
            ("4\n7 7 412 9", "n: 1..20; a[n]: 1..1000"),
            ("4\n7 7 2000 9", "n: 1..20; a[n]: 1..2000"),
            ("5\n0 1 1 0 1", "n: 1..20; a[n]: 0..1"),
            ("4\n2 4 6 7", "n: 1..20; a[n]: 1..30"),
            ("4\n2 4 1 3", "n: 1..20; a[n]: 1..n distinct"),
            ("abcab", "s: [a-c]{1..20}"),
        ] {
            assert_eq!(Guess::of(&[sample]).unwrap().widened(None).unwrap(), wider);
        }
    }
}
