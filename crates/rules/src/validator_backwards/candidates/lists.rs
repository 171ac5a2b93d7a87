//! Candidate rules about a whole list, grid or graph.

use super::Suspects;
use crate::shapes::GraphRules;
use crate::validator_backwards::learnt_format::Column;
use crate::validator_backwards::rule::{Arrangement, Demand, Formula, Rule, Scope};
use crate::validator_backwards::trace::Role;

/// A column with no more values than this has each of them tried as a special one.
const FEW: u64 = 8;

impl Suspects<'_> {
    /// The other scopes that a list may have: the line, and the test case.
    fn scopes(&self, index: usize) -> Vec<Scope> {
        let column = self.column(index);
        let mut scopes = Vec::new();
        if column.typical.lines < column.typical.calls {
            scopes.push(Scope::Line);
        }
        if !column.governors.is_empty() {
            scopes.extend([Scope::Case, Scope::Whole]);
        }
        let before = self.format.columns[..index].iter();
        let heading = before.clone().rposition(|it| {
            it.has_values() && (2..column.typical.calls).contains(&it.typical.calls)
        });
        scopes.extend(heading.map(Scope::After));
        scopes
    }

    pub(super) fn orders(&self, index: usize) -> Vec<Vec<Rule>> {
        use Arrangement::{Balanced, Distinct, Falling, Parents, Rising, Symmetric, Unrepeated};
        let column = self.column(index);
        let arranged = |all: &[Arrangement]| -> Vec<Rule> {
            all.iter()
                .map(|&it| Demand::Arranged(it).on(index))
                .collect()
        };
        let mut orders = Vec::new();
        for order in [
            &[Distinct][..],
            &[Rising],
            &[Falling],
            &[Distinct, Rising],
            &[Distinct, Falling],
        ] {
            let mut rules = arranged(order);
            orders.push(rules.clone());
            if let (Distinct, Some(room)) = (order[0], self.room_for(index, &[index])) {
                rules.push(room);
                orders.push(rules.clone());
            }
            for scope in self.scopes(index) {
                orders.push([&rules[..], &[Demand::Scope(scope).on(index)]].concat());
            }
        }
        orders.push(arranged(&[Symmetric]));
        if column.role == Role::Letter {
            let words = [Demand::Scope(Scope::After(column.site)).on(index)];
            orders.insert(
                0,
                [&arranged(&[Arrangement::NoLeadingZero])[..], &words].concat(),
            );
            let unrepeated = [&arranged(&[Unrepeated])[..], &words].concat();
            let length = self
                .format
                .innermost_count(index)
                .filter(|&it| self.column(it).role == Role::Length);
            let longer = length.map(|length| Demand::Within(5, i64::MAX).on(length));
            orders.push(unrepeated.into_iter().chain(longer).collect());
            let even = length.map(|length| Demand::Remainder { step: 2, phase: 0 }.on(length));
            orders.push(arranged(&[Balanced]).into_iter().chain(even).collect());
        } else if !column.bounded_by.is_empty() {
            orders.extend([false, true].map(|lists_root| arranged(&[Parents { lists_root }])));
        }
        orders
    }

    /// Keeps a list no longer than there are different values for these columns.
    fn room_for(&self, list: usize, columns: &[usize]) -> Option<Rule> {
        let count = self.format.innermost_count(list)?;
        let bound = |&column: &usize| {
            self.column(column)
                .bounded_by
                .first()
                .filter(|&&it| it < count)
                .copied()
        };
        let formula = match columns {
            [only] => Formula::linear(bound(only)?, 1, 0),
            _ => Formula::product(bound(&columns[0])?, bound(&columns[1])?),
        };
        Some(formula.as_upper().on(count))
    }

    pub(super) fn pairings(&self, first: usize) -> Vec<Vec<Rule>> {
        let (from, second) = (self.column(first), first + 1);
        let is_partner =
            |to: &&Column| to.role == Role::Number && to.typical.calls == from.typical.calls;
        if from.role != Role::Number || self.format.columns.get(second).filter(is_partner).is_none()
        {
            return Vec::new();
        }
        let pairs = vec![Demand::DistinctPairs { second }.on(first)];
        let with_room = pairs
            .iter()
            .cloned()
            .chain(self.room_for(first, &[first, second]))
            .collect();
        let mut pairings = vec![pairs, with_room];
        // A vertex and a weight are no edge, though a bound on their rows may pass the check.
        if self.column(second).typical.high.abs_diff(from.typical.high) > 1 {
            return pairings;
        }
        let graph = |no_parallel_edges, connected, directed, acyclic| GraphRules {
            no_loops: no_parallel_edges,
            no_parallel_edges,
            connected,
            directed,
            acyclic,
        };
        let (simple, connected) = (
            graph(true, false, false, false),
            graph(false, true, false, false),
        );
        let (acyclic, tree) = (
            graph(false, false, true, true),
            graph(false, true, false, true),
        );
        let (forest, rooted) = (
            graph(false, false, false, true),
            graph(false, true, true, true),
        );
        for rules in [
            graph(true, false, true, false),
            simple,
            connected,
            acyclic,
            forest,
            tree,
            rooted,
        ] {
            let edges = Demand::Edges { second, rules }.on(first);
            pairings.push(self.edge_counts(first, rules).chain([edges]).collect());
        }
        pairings
    }

    /// Keeps the number of edges to what such a graph can have.
    fn edge_counts(&self, first: usize, rules: GraphRules) -> impl Iterator<Item = Rule> {
        let edges = self.format.innermost_count(first);
        let vertices = self.column(first).bounded_by.first().copied();
        let counts = vertices
            .zip(edges)
            .filter(|(vertices, edges)| vertices < edges);
        counts.into_iter().flat_map(move |(vertices, edges)| {
            let spanning = Formula::linear(vertices, 1, -1);
            let demands = [
                rules.connected.then(|| spanning.as_lower()),
                (rules.is_forest() && !rules.connected).then(|| spanning.as_upper()),
                rules
                    .no_parallel_edges
                    .then(|| Formula::pairs(vertices, rules.directed).as_upper()),
            ];
            demands
                .into_iter()
                .flatten()
                .map(move |demand| demand.on(edges))
        })
    }

    pub(super) fn special_values(&self, index: usize) -> Vec<Vec<Rule>> {
        use Arrangement::{Border, Diagonal, First, Last, Once};
        let column = self.column(index);
        let range = column.typical;
        let mut values = vec![range.low, 0.clamp(range.low, range.high), range.high];
        let mut special = Vec::new();
        if range.span() < FEW {
            values = (range.low..=range.high).collect();
        } else if column.role == Role::Letter {
            // Digits and signs come first in an alphabet, and marks among a grid's cells last.
            values.insert(2, range.low + 1);
            let marks = (range.low..range.high).rev().take(FEW as usize);
            special.extend(marks.map(|it| vec![Demand::Arranged(Once(it)).on(index)]));
        }
        values.dedup();
        let is_grid = range.lines > 1 && range.lines < range.calls;
        let kinds: &[fn(i64) -> Arrangement] = if is_grid {
            &[First, Last, Once, Diagonal, Border]
        } else {
            &[First, Last, Once]
        };
        for kind in kinds {
            special.extend(
                values
                    .iter()
                    .map(|&it| vec![Demand::Arranged(kind(it)).on(index)]),
            );
        }
        for (rank, &one) in values.iter().enumerate() {
            let both = |one, other| {
                [one, other]
                    .map(|it| Demand::Arranged(it).on(index))
                    .to_vec()
            };
            special.push(both(First(one), Last(one)));
            special.extend(
                values[..rank]
                    .iter()
                    .map(|&other| both(Once(one), Once(other))),
            );
        }
        special
    }
}
