//! Lists, rows, graphs and trees.

use std::collections::BTreeSet;

use super::{Edges, Writer};
use crate::facts::term::{Comparison, Place, Term};
use crate::facts::{Fact, Property};
use crate::types::Base;

impl Writer<'_> {
    /// One line of named columns.
    fn columns(&mut self, at: usize, width: usize) -> String {
        let leaf = Place::value(at, self.parameter(at).of.levels());
        let (mut items, mut conditions) = (Vec::new(), String::new());
        for place in (0..width).map(|it| leaf.at(it)) {
            let (domain, own) = self.number(&place);
            items.push(format!("{}: {domain}", self.name(&place)));
            conditions += &own;
        }
        self.count(at, leaf.level - 1);
        format!("{}\n{conditions}", items.join(", "))
    }

    /// What begins the block of a parameter's rows, if they are the edges of a graph.
    fn graph(&mut self, at: usize, count: &str) -> Option<String> {
        let width = self
            .bounds
            .columns(at)
            .filter(|&it| it >= 2 && self.parameter(at).of.depth == 2)?;
        let is_directed = self.edges == Edges::Directed;
        let mut traits = BTreeSet::new();
        let end = |column| Place::value(at, 2).at(column);
        let no_loops = Fact::relation(end(0), Comparison::Unequal, Term::Of(end(1)));
        // Distinct pairs with no loop are a simple graph, which can be drawn however dense it is.
        let are_arcs = self.edges != Edges::Undirected && width == 2;
        let may_be_simple =
            !are_arcs || self.bounds.facts.contains(&no_loops) || self.has(at, Property::Acyclic);
        let distinct = if are_arcs {
            "directed simple"
        } else {
            "simple"
        };
        for (property, words, applies) in [
            // The edges of a rooted tree would have to point away from its root.
            (Property::Tree, "connected acyclic", !is_directed),
            (Property::Simple, "simple", true),
            (Property::DistinctPairs, distinct, may_be_simple),
            (Property::Distinct, distinct, may_be_simple && width == 2),
            (Property::Connected, "connected", !is_directed),
            (Property::Acyclic, "directed acyclic", true),
        ] {
            if applies && self.takes(at, property, |it| it.column.is_none()) {
                traits.extend(words.split(' ').chain(is_directed.then_some("directed")));
            }
        }
        let [[low, _], [_, high]] = [0, 1].map(|it| self.bounds.range(&end(it)).ends);
        let vertices = match (&high, &low) {
            (Term::Binary("-", parts), Term::Number(0)) if parts[1] == Term::Number(1) => {
                parts[0].clone()
            }
            (_, Term::Number(1)) => high,
            _ => Term::binary("+", Term::binary("-", high, low), Term::Number(1)),
        };
        let traits = Vec::from_iter(traits).join(" ");
        (!traits.is_empty()).then(|| {
            format!(
                "graph {}, {count} {traits}",
                self.spelled(&vertices, &end(0))
            )
        })
    }

    /// The lines of a parameter's lists from this level down.
    pub(super) fn lists(&mut self, at: usize, level: usize, is_spaced: bool) -> String {
        let (of, name) = (self.parameter(at).of, self.name(&Place::value(at, 0)));
        let (leaf, levels_left) = (Place::value(at, of.levels()), of.levels() - level);
        if levels_left <= 1 && of.has_letters() {
            return self.word(at, is_spaced) + &self.items(at);
        } else if let Some(width) = self.bounds.columns(at).filter(|_| levels_left == 1) {
            return self.columns(at, width) + &self.items(at);
        }
        let (mut count, conditions) = self.count(at, level);
        let has_items = levels_left == 2 && !self.items(at).is_empty();
        let is_matrix = levels_left == 2
            && !has_items
            && level == 0
            && self.bounds.is_grid(at)
            && !of.has_letters()
            && !of.is_node();
        // Below the first level, the text must give each count itself, unless all are the same.
        let mut announced = String::new();
        if level > 0 && (levels_left > 1 || self.bounds.is_jagged(at)) {
            let own =
                self.name(&Place::length(at, level)) + if levels_left > 1 { "each" } else { "" };
            announced = format!("{own}: {}\n", std::mem::replace(&mut count, own.clone()));
        }
        if levels_left > 1 && !is_matrix {
            let head = self.graph(at, &count).unwrap_or_else(|| {
                let is_of_rows = |it: &Place| {
                    it.column.is_none()
                        && it.level <= 1
                        && !of.has_letters()
                        && self.bounds.is_row_of_constant(at)
                };
                let differ = self.takes(at, Property::Distinct, is_of_rows)
                    | (self.bounds.columns(at) == Some(2) && self.has(at, Property::DistinctPairs));
                let rows = if has_items {
                    &format!("{name}_row in 1..")
                } else {
                    ""
                };
                format!(
                    "repeat {rows}{count}{}",
                    if differ { " distinct" } else { "" }
                )
            });
            return format!(
                "{announced}{conditions}{head} {{\n{}}}\n",
                self.lists(at, level + 1, is_spaced)
            );
        }
        let (mut domain, own) = self.number(&leaf);
        // A condition on each value must stand inside a loop, and a line has none.
        let mut own = String::from_iter(
            own.lines()
                .map(|it| format!("require count(not ({})) == 0\n", &it["require ".len()..])),
        );
        if is_matrix {
            count = format!("{count}][{}", self.count(at, 1).0);
            if self.has(at, Property::Symmetric) {
                domain += " symmetric";
            }
            for fact in self.bounds.facts {
                if let Fact::Has(_, diagonal @ Property::Diagonal(value)) = *fact
                    && self.has(at, diagonal)
                {
                    domain += &format!(" diagonal {value}");
                }
            }
        } else if of.levels() == 1 && of.base != Base::Tree {
            if self.has(at, Property::Deranged) {
                own += &format!("require count({name} == i - 1) == 0\n");
            }
            if self.has(at, Property::NoLeadingZero) {
                own += &format!("require {count} == 1 or {name}[1] != 0\n");
            }
        }
        own += &self.items(at);
        let shape =
            (of.base == Base::Tree).then(|| format!("{name}_depth[{count}]: 0..{count} - 1\n"));
        if domain.contains("[i]") || own.contains("[i]") || own.contains(" i ") {
            count = format!("i in 1..{count}");
        }
        format!(
            "{announced}{}{name}[{count}]: {domain}\n{own}{conditions}",
            shape.unwrap_or_default()
        )
    }
}
