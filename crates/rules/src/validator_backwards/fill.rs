//! Fills a tape with shaped values, for the layout that is expected.

use super::arrange::{Lists, separate_pairs};
use super::learnt_format::{Effect, Format};
use super::predict_reads::Layout;
use super::rule::{Demand, Rule, demands};
use super::sizes::Sizes;
use super::tape::{Block, Tape, Track};
use super::trace::{Role, Stretch};
use crate::shapes::{GraphRules, Position, Shapes};
use banrye_engine::ablation::is_on;

/// The length assumed for a list that is not expected.
pub(super) const GUESSED_CALLS: u64 = 48;

pub(super) struct Filling<'a> {
    pub format: &'a Format,
    pub rules: &'a [Rule],
    pub shapes: &'a Shapes<'a>,
    pub sizes: &'a Sizes,
    pub layout: &'a Layout,
    /// Whether pairs of vertices that no rule binds form graphs too.
    pub offers_graphs: bool,
}

/// Each list with its name and shape, in words.
pub(super) type Looks = Vec<(usize, String)>;

impl Filling<'_> {
    pub fn tape(&self) -> (Tape, Looks) {
        let columns = 0..self.format.columns.len();
        let track = |column| self.format.track(column, self.rules);
        let mut tracks: Vec<Track<'_>> = columns.clone().map(track).collect();
        let mut looks = Looks::new();
        for column in columns.clone() {
            let (cap, block) = self.sizes.of(self.format, column);
            tracks[column].narrowing.cap = cap;
            if let Some(mut block) = block {
                let range = block.range();
                self.lists(column).arrange_all(&mut block.values, range);
                tracks[column].blocks.push(block);
            } else if tracks[column].blocks.is_empty() && self.format.columns[column].has_values() {
                let look = (self.fill_edges(column, &mut tracks))
                    .unwrap_or_else(|| self.fill_lists(column, &mut tracks[column]));
                looks.push((column, look));
            }
        }
        for rule in self.rules {
            if let Demand::DistinctPairs { second } = rule.demand {
                self.separate([rule.column, second], &mut tracks);
            }
        }
        (Tape::new(&tracks), looks)
    }

    fn stretches(&self, column: usize) -> Vec<Stretch> {
        match self.layout.get(column) {
            Some(stretches) if !stretches.is_empty() => stretches.clone(),
            _ => {
                let column = &self.format.columns[column];
                let calls = if column.is_listed() { GUESSED_CALLS } else { 1 };
                vec![Stretch {
                    calls,
                    lines: calls,
                    ..column.typical
                }]
            }
        }
    }

    fn lists(&self, index: usize) -> Lists {
        self.lists_of(self.shapes, index)
    }

    fn lists_of(&self, shapes: &Shapes<'_>, index: usize) -> Lists {
        let column = &self.format.columns[index];
        let arrangements = demands(self.rules, index).filter_map(|demand| match demand {
            Demand::Arranged(arrangement) => Some(*arrangement),
            _ => None,
        });
        let mut arrangements: Vec<_> = arrangements.collect();
        arrangements.sort_unstable();
        arrangements.dedup();
        Lists {
            numbers: match column.role {
                _ if column.effect == Effect::Steers => shapes.choices(index),
                Role::Letter => shapes.letters(index),
                _ => shapes.numbers(index),
            },
            is_scattered: demands(self.rules, index).any(|it| *it == Demand::Scattered),
            arrangements,
            earlier: Default::default(),
        }
    }

    fn fill_lists(&self, column: usize, track: &mut Track<'_>) -> String {
        let (mut lists, stretches) = (self.lists(column), self.stretches(column));
        for (index, &stretch) in (0..).zip(&stretches) {
            if self.sizes.plan.is_packed && stretch.calls > 1 {
                lists.numbers = self.lists_of(&self.shapes.of_case(index), column).numbers;
            }
            let at = Position::ALONE.item(index, stretches.len() as u64);
            track.blocks.push(Block {
                is_exact: !lists.arrangements.is_empty(),
                low: stretch.low,
                high: stretch.high,
                values: lists.next(stretch, at),
            });
        }
        if lists.is_scattered || self.sizes.plan.is_packed {
            return format!("{} random", self.format.label(column));
        }
        format!("{} {}", self.format.label(column), lists.numbers.describe())
    }

    fn separate(&self, pair: [usize; 2], tracks: &mut [Track<'_>]) {
        let mut lists = self.lists(pair[0]);
        let Ok([first, second]) = tracks.get_disjoint_mut(pair) else {
            return;
        };
        for blocks in first.blocks.iter_mut().zip(&mut second.blocks) {
            let pair = <[_; 2]>::from(blocks).map(|block| {
                let range = block.range();
                block.is_exact = true;
                (&mut block.values[..], range)
            });
            separate_pairs(&mut lists, pair);
        }
    }

    /// Fills `first` and its partner if they are the ends of edges, and names the graph's shape.
    fn fill_edges(&self, first: usize, tracks: &mut [Track<'_>]) -> Option<String> {
        let (second, mut rules) = self.edge_rules(first)?;
        let (ends, others) = (self.layout.get(first)?, self.layout.get(second)?);
        let narrowing = &tracks[second].narrowing;
        let is_rising = self.format.columns[second].raised_by.contains(&first)
            || (narrowing.links.iter()).any(|link| link.bound.x == first && !link.is_upper);
        let is_strict =
            self.format.columns[second].typical.low > self.format.columns[first].typical_value;
        rules.no_loops |= narrowing.differs_from.is_some() || (is_rising && is_strict);
        if is_rising && rules.directed {
            (rules.directed, rules.acyclic) = (false, false);
        }
        let mut edges = self.shapes.edges(first);
        let (mut lists, mut look) = ([first, second].map(|it| self.lists(it)), "random");
        for (case, (&stretch, other)) in (0..).zip(ends.iter().zip(others)) {
            if self.sizes.plan.is_packed {
                edges = self.shapes.of_case(case).edges(first);
            }
            let (low, high) = (stretch.low.min(other.low), stretch.high.max(other.high));
            let stretch = Stretch {
                low,
                high,
                ..stretch
            };
            let vertices = stretch.span().saturating_add(1);
            let values = match edges.next(vertices, stretch.calls, rules, is_rising) {
                Some((edges, shape)) => {
                    look = shape;
                    let vertex = |end: usize| low.wrapping_add_unsigned(end as u64);
                    let ends = edges.into_iter().map(|it| (vertex(it.0), vertex(it.1)));
                    <[Vec<i64>; 2]>::from(ends.unzip())
                }
                None => (lists.each_mut()).map(|it| it.next(stretch, Position::ALONE)),
            };
            for (column, values) in [first, second].into_iter().zip(values) {
                tracks[column].blocks.push(Block {
                    is_exact: true,
                    low,
                    high,
                    values,
                });
            }
        }
        Some(format!("edges {look}"))
    }

    /// All that is demanded of the graph whose edges begin at this column, and where they end.
    fn edge_rules(&self, first: usize) -> Option<(usize, GraphRules)> {
        let demanded = demands(self.rules, first).filter_map(|demand| match *demand {
            Demand::Edges { second, rules } => Some((second, rules)),
            _ => None,
        });
        let both = |(second, one): (usize, GraphRules), (_, other): (usize, GraphRules)| {
            let binds = |it: GraphRules| it.no_parallel_edges || it.acyclic;
            let is_directed = |it: GraphRules| it.directed || !binds(it);
            let rules = GraphRules {
                no_loops: one.no_loops || other.no_loops,
                no_parallel_edges: one.no_parallel_edges || other.no_parallel_edges,
                connected: one.connected || other.connected,
                directed: is_directed(one)
                    && is_directed(other)
                    && (one.directed || other.directed),
                acyclic: one.acyclic || other.acyclic,
            };
            (second, rules)
        };
        let demanded = demanded.reduce(both);
        let offered = self.offered_edges(first);
        match (demanded, offered) {
            (Some(demanded), Some(offered)) if !demanded.1.directed => {
                Some(both(demanded, offered))
            }
            _ => demanded.or(offered),
        }
    }

    /// Pairs of vertices are worth shaping as a graph even where any pairs would do.
    fn offered_edges(&self, first: usize) -> Option<(usize, GraphRules)> {
        let second = first + 1;
        let (from, to) = (
            &self.format.columns[first],
            self.format.columns.get(second)?,
        );
        let is_plain = |column| {
            demands(self.rules, column).all(|demand| match demand {
                Demand::DependentBound(link) => link.bound.x == first && !link.is_upper,
                Demand::DiffersFrom(_) | Demand::RoomFor(_) | Demand::Edges { .. } => true,
                _ => false,
            })
        };
        let &[vertices] = from.bounded_by.as_slice() else {
            return None;
        };
        let is_pair = (from.is_listed() && from.governors == to.governors)
            && (from.typical.calls == to.typical.calls && to.bounded_by == [vertices])
            && (from.typical == to.typical || to.raised_by.contains(&first))
            && (from.typical.calls == from.typical.lines && from.role == Role::Number)
            && (to.effect == Effect::None && is_plain(first) && is_plain(second));
        // One pair fewer than there are vertices is a tree, though a lax validator may not say so.
        let is_one_short = |it: &Stretch| {
            it.calls
                == it
                    .span()
                    .saturating_add(from.typical.high.abs_diff(to.typical.high))
        };
        let is_tree =
            from.is_governed_by(vertices) && self.layout.get(first)?.iter().all(is_one_short);
        let rules = GraphRules {
            connected: is_tree,
            acyclic: is_tree,
            ..GraphRules::default()
        };
        (is_pair && (is_tree || self.offers_graphs) && is_on("special", &"offered_edges"))
            .then_some((second, rules))
    }
}
