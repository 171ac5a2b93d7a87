//! Graphs, built to their rules without trial and error.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::tree::{self, Edge, Listing};
use super::{Random, weighted};
use banrye_engine::ablation::or_plain;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GraphRules {
    pub no_loops: bool,
    pub no_parallel_edges: bool,
    /// Whatever the directions.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

impl GraphRules {
    pub fn least_edges(self, vertices: u64) -> u64 {
        u64::from(self.connected) * vertices.saturating_sub(1)
    }

    pub fn most_edges(self, vertices: u64) -> u64 {
        let others = vertices.saturating_sub(1);
        let loops = if self.allows_loops() { vertices } else { 0 };
        let pairs = vertices.saturating_mul(others) / if self.has_two_ways() { 1 } else { 2 };
        match pairs.saturating_add(loops) {
            _ if self.is_forest() => others,
            different if different == 0 || self.no_parallel_edges => different,
            _ => u64::MAX,
        }
    }

    pub fn allows_loops(self) -> bool {
        !self.no_loops && !self.acyclic
    }

    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    fn has_two_ways(self) -> bool {
        self.directed && !self.acyclic
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Random,
    /// Any tree, and random edges.
    Spanned,
    /// A path, and edges that leave its ends as far apart as the rules allow.
    Chain,
    /// A path, and edges between vertices that are near on it.
    Band,
    Cycle,
    /// A path, and a vertex joined to all.
    Fan,
    Star,
    /// As few vertices as can hold the edges.
    Clique,
    /// Nothing leads to the last vertex.
    LastApart,
    /// Each vertex is joined to both of the next layer, so the paths double at every step.
    Layers,
    Repeats,
}

const FORMS: &[(u32, Form)] = &[
    (8, Form::Random),
    (2, Form::Chain),
    (1, Form::Fan),
    (2, Form::Cycle),
    (1, Form::Star),
    (1, Form::Layers),
    (2, Form::LastApart),
    (1, Form::Clique),
    (6, Form::Spanned),
    (2, Form::Repeats),
    (2, Form::Band),
];

/// After this many refused edges in a row, a source of edges is taken to have run dry.
const PATIENCE: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Graphs {
    form: Form,
    listing: Listing,
    random: Random,
}

impl Graphs {
    pub(super) fn new(turn: Option<usize>, mut random: Random) -> Self {
        let form = match turn {
            Some(turn) => FORMS[turn % FORMS.len()].1,
            None => weighted(&mut random, FORMS),
        };
        Self {
            form,
            listing: Listing::new(turn, &mut random),
            random,
        }
    }

    /// `count` must lie between the rules' least and most edges.
    pub fn edges(&mut self, n: usize, count: usize, rules: GraphRules) -> Vec<Edge> {
        if count == 0 {
            return Vec::new();
        }
        self.form = or_plain("graph", self.form, Form::Random);
        let mut graph = Growing {
            rules,
            wanted: count,
            edges: Vec::with_capacity(count),
            seen: HashSet::new(),
        };
        graph.extend(self.skeleton(n, rules));
        self.flesh(n, &mut graph);
        let random = &mut self.random;
        graph.extend_while_fresh(|| (random.random_range(0..n), random.random_range(0..n)));
        // Chance runs dry only in a graph that is nearly complete, or tiny.
        while !graph.is_full() {
            let mut pairs: Vec<Edge> = (0..n * n).map(|at| (at / n, at % n)).collect();
            pairs.shuffle(random);
            graph.extend(pairs);
        }
        (self.listing).apply(n, &mut graph.edges, rules.directed, random);
        graph.edges
    }

    /// A tree that spans the vertices, if the form or the rules call for one.
    fn skeleton(&mut self, vertices: usize, rules: GraphRules) -> Vec<Edge> {
        let form = match self.form {
            Form::Chain | Form::Band | Form::Cycle | Form::Fan => tree::Form::Path,
            Form::Star => tree::Form::Star,
            Form::Spanned => tree::Form::any(&mut self.random),
            _ if !rules.connected && !rules.is_forest() => return Vec::new(),
            Form::Layers => tree::Form::Caterpillar,
            Form::Clique | Form::LastApart => tree::Form::Path,
            Form::Random | Form::Repeats => tree::Form::any(&mut self.random),
        };
        form.edges(vertices, &mut self.random)
    }

    /// Adds the edges that make the form, for as long as they last.
    fn flesh(&mut self, n: usize, graph: &mut Growing) {
        let random = &mut self.random;
        let mut below = |end: usize| random.random_range(0..end.max(1));
        let steps = |step: usize| (step..n).map(move |to| (to - step, to));
        match self.form {
            Form::Random | Form::Spanned => {}
            Form::Chain if graph.rules.has_two_ways() && graph.rules.no_parallel_edges => {
                graph.extend((1..n).flat_map(steps).map(|(from, to)| (to, from)));
            }
            Form::Chain if !graph.rules.no_parallel_edges => {
                graph.extend(steps(1).map(|(from, to)| (to, from)));
                graph.extend(steps(1).cycle());
            }
            Form::Chain | Form::Band => graph.extend((2..n).flat_map(steps)),
            Form::Cycle => graph.extend([(n - 1, 0)]),
            Form::Fan => graph.extend((2..n).rev().map(|to| (0, to))),
            Form::Star => graph.extend((1..n).flat_map(|hub| (0..n).map(move |to| (hub, to)))),
            Form::Clique => graph.extend((1..n).flat_map(|to| (0..to).map(move |from| (from, to)))),
            Form::LastApart => graph.extend_while_fresh(|| (below(n - 1), below(n - 1))),
            Form::Layers => graph.extend_anew((1..n).flat_map(|to| {
                let last = (to - 1) / 2 * 2;
                (last.saturating_sub(1)..=last).map(move |from| (from, to))
            })),
            Form::Repeats => {
                let few = graph.wanted.isqrt() + 1;
                let pairs: Vec<Edge> = (0..few).map(|_| (below(n), below(n))).collect();
                graph.extend_while_fresh(|| pairs[below(few)]);
            }
        }
    }

    pub fn describe(&self) -> &'static str {
        match self.form {
            Form::Random | Form::Spanned => "random",
            Form::Chain | Form::Band => "long and thin",
            Form::Cycle => "around a cycle",
            Form::Fan => "a path with a hub",
            Form::Star => "around a few hubs",
            Form::Clique => "dense in one corner",
            Form::LastApart => "with one vertex remote",
            Form::Layers => "in layers",
            Form::Repeats => "with repeated edges",
        }
    }
}

/// Takes the edges that the rules allow, until there are enough.
struct Growing {
    rules: GraphRules,
    wanted: usize,
    edges: Vec<Edge>,
    seen: HashSet<Edge>,
}

impl Growing {
    fn is_full(&self) -> bool {
        self.edges.len() == self.wanted
    }

    /// Edges that all rise make no directed cycle.
    fn canonical(&self, (from, to): Edge) -> Edge {
        if self.rules.has_two_ways() {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        }
    }

    fn add(&mut self, edge: Edge) -> bool {
        let edge = self.canonical(edge);
        let allowed = (edge.0 != edge.1 || self.rules.allows_loops())
            && (!self.rules.no_parallel_edges || self.seen.insert(edge));
        if allowed {
            self.edges.push(edge);
        }
        allowed
    }

    fn extend(&mut self, edges: impl IntoIterator<Item = Edge>) {
        for edge in edges {
            if self.is_full() {
                return;
            }
            self.add(edge);
        }
    }

    /// Leaves out the edges that are there already, even where parallel ones are allowed.
    fn extend_anew(&mut self, edges: impl Iterator<Item = Edge>) {
        let present: HashSet<Edge> = self.edges.iter().copied().collect();
        let edges = edges.map(|edge| self.canonical(edge));
        self.extend(Vec::from_iter(edges.filter(|edge| !present.contains(edge))));
    }

    fn extend_while_fresh(&mut self, mut edge: impl FnMut() -> Edge) {
        while !self.is_full() && (0..PATIENCE).any(|_| self.add(edge())) {}
    }
}
