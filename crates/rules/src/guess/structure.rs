//! What the rounds of a loop of one line make together: a tree, a graph, or different points.

use std::collections::BTreeSet;

use super::layout::{ColumnId, Count, LinearTerm, Row, Table, whole};
use super::sketch::{ObservedProperty, Sketch};
use crate::constraints::graph_check;
use crate::shapes::GraphRules;

/// A sample's count of vertices, and its edges between vertices counted from 0.
type Graph = (u64, Vec<(usize, usize)>);

pub(super) fn describe(
    sketch: &mut Sketch,
    table: &Table,
    count: &Count,
    row: &Row,
    earlier: &[ColumnId],
) {
    let is_whole = |id| {
        sketch
            .columns
            .get(&id)
            .is_some_and(|it| it.letters.is_none() && it.places == 0)
    };
    if row.singles < 2 || row.list.is_some() || !is_whole(row.first) || !is_whole(row.first + 1) {
        return;
    }
    // Its own count is that of the vertices only for a tree's edges, or for one edge more.
    // Nor does a count of vertices come after that of the edges.
    let is_before = |id| count.columns().iter().all(|&edges| id <= edges);
    let mut sizes = Vec::from_iter(
        earlier
            .iter()
            .copied()
            .filter(|&id| is_whole(id) && is_before(id)),
    );
    sizes.sort_by_key(|&id| *count == Count::Of(LinearTerm::to(id)));
    let found = sizes
        .into_iter()
        .find_map(|vertices| Some((vertices, graphs(table, row.first, vertices)?)));
    let (Some((vertices, (first, graphs))), Count::Of(link)) = (found, count) else {
        let cells = |id: ColumnId| table.cells[id].iter();
        let points = cells(row.first)
            .zip(cells(row.first + 1))
            .map(|(x, y)| (x.groups[0], &x.token, &y.token));
        let is_distinct = BTreeSet::from_iter(points).len() == cells(row.first).len();
        let habit = (is_distinct && row.singles == 2 && cells(row.first).len() > 2)
            .then_some(ObservedProperty::RoundsDiffer);
        sketch
            .columns
            .entry(row.first)
            .and_modify(|it| it.habits.extend(habit));
        return;
    };
    let all = |connected, directed, acyclic| {
        let rules = GraphRules {
            no_loops: true,
            no_parallel_edges: !(acyclic && connected),
            connected,
            directed,
            acyclic,
        };
        graphs
            .iter()
            .all(|(vertices, edges)| graph_check::check(*vertices, edges.clone(), rules).is_ok())
    };
    let (is_simple, is_connected) = (all(false, false, false), all(true, true, false));
    let ascends = graphs
        .iter()
        .flat_map(|it| &it.1)
        .all(|edge| edge.0 < edge.1);
    let mut habits = vec![ObservedProperty::Edges(vertices)];
    if *link == LinearTerm::to(vertices).plus(-1) && all(true, false, true) {
        habits.push(ObservedProperty::Tree);
    } else {
        let is_acyclic = !ascends && all(false, true, true) && !all(false, false, true);
        let traits = [
            ("simple", all(false, true, false)),
            ("connected", is_connected),
            ("directed", !is_simple),
            ("directed acyclic", is_simple && is_acyclic),
        ];
        habits.extend(
            traits
                .into_iter()
                .filter(|it| it.1)
                .map(|it| ObservedProperty::Graph(it.0)),
        );
        if link.column > vertices {
            sketch.columns.entry(link.column).and_modify(|edges| {
                edges
                    .habits
                    .retain(|it| matches!(it, ObservedProperty::Equals(_)));
                edges.habits.extend(
                    is_connected
                        .then_some(ObservedProperty::AtLeast(LinearTerm::to(vertices).plus(-1))),
                );
            });
        }
    }
    let last = ObservedProperty::AtMost(LinearTerm::to(vertices).plus(first - 1), true);
    let second = match ascends {
        true => ObservedProperty::AtLeast(LinearTerm::to(row.first).plus(1)),
        false => ObservedProperty::Differs(row.first),
    };
    for (id, mut habits) in [(row.first, habits), (row.first + 1, vec![second])] {
        habits.push(last.clone());
        sketch
            .columns
            .entry(id)
            .and_modify(|end| (end.bounds[0], end.habits) = (first, habits));
    }
    for id in row.first + 2..row.first + row.singles {
        let is_unrelated = |habit: &ObservedProperty| !matches!(habit, ObservedProperty::AtLeast(link) | ObservedProperty::AtMost(link, _) if (row.first..row.first + 2).contains(&link.column));
        sketch
            .columns
            .entry(id)
            .and_modify(|it| it.habits.retain(is_unrelated));
    }
    sketch
        .columns
        .entry(vertices)
        .and_modify(|it| it.make_size());
}

/// With the number of the first vertex, if two columns hold the ends of edges between so many.
fn graphs(table: &Table, from: ColumnId, vertices: ColumnId) -> Option<(i128, Vec<Graph>)> {
    let ends = table.cells[from].iter().zip(&table.cells[from + 1]);
    let first = i128::from(
        ends.clone()
            .all(|(from, to)| from.token != "0" && to.token != "0"),
    );
    let (mut graphs, mut group, mut is_tight) = (Vec::<Graph>::new(), None, false);
    for (from, to) in ends {
        let count = LinearTerm::to(vertices).value(&from.scope)?;
        let vertex = |token| {
            whole(token)
                .map(|it| it - first)
                .filter(|it| (0..count).contains(it))
        };
        let edge = [vertex(&from.token)?, vertex(&to.token)?];
        is_tight |= 4 * (edge[0].max(edge[1]) + 1) >= 3 * count;
        if group.replace(from.groups[0]) != Some(from.groups[0]) {
            graphs.push((count.try_into().ok()?, Vec::new()));
        }
        graphs
            .last_mut()?
            .1
            .push((edge[0].try_into().ok()?, edge[1].try_into().ok()?));
    }
    let has_loop = graphs
        .iter()
        .flat_map(|it| &it.1)
        .any(|edge| edge.0 == edge.1);
    (is_tight && !has_loop).then_some((first, graphs))
}
