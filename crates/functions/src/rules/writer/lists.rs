//! Lists, rows, graphs and trees.

use std::collections::BTreeSet;

use super::{Edges, Writer};
use crate::facts::term::{Place, Term};
use crate::facts::{Fact, Property};
use crate::types::Base;

impl Writer<'_> {
    /// One line of named columns.
    fn columns(&mut self, at: usize, width: usize) -> String {
        let leaf = Place::value(at, self.parameter(at).of.levels());
        let (mut items, mut conditions) = (Vec::new(), String::new());
        for place in (0..width).map(|column| Place {
            column: Some(column),
            ..leaf
        }) {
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
        let are_rows = width == 2 && self.edges != Edges::Undirected;
        for (property, words, applies) in [
            // The edges of a rooted tree would have to point away from its root.
            (Property::Tree, "connected acyclic", !is_directed),
            (Property::Simple, "simple", true),
            (Property::DistinctPairs, "simple", !are_rows),
            (Property::Distinct, "simple", !are_rows && width == 2),
            (Property::Connected, "connected", !is_directed),
            (Property::Acyclic, "directed acyclic", true),
        ] {
            if applies && self.takes(at, property, |it| it.column.is_none()) {
                traits.extend(words.split(' ').chain(is_directed.then_some("directed")));
            }
        }
        let end = |column| Place {
            column: Some(column),
            ..Place::value(at, 2)
        };
        let ([low, _], [_, high]) = (
            self.bounds.range(&end(0)).ends,
            self.bounds.range(&end(1)).ends,
        );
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
            return self.word(at, is_spaced);
        } else if let Some(width) = self.bounds.columns(at).filter(|_| levels_left == 1) {
            return self.columns(at, width);
        }
        let (mut count, conditions) = self.count(at, level);
        let is_matrix = levels_left == 2
            && level == 0
            && self.bounds.is_grid(at)
            && !of.has_letters()
            && !of.is_node();
        if levels_left > 1 && !is_matrix {
            // Below the first level, the text must give each count itself.
            let own = self.name(&Place::length(at, level)) + "each";
            let announced = if level > 0 {
                format!("{own}: {}\n", std::mem::replace(&mut count, own.clone()))
            } else {
                String::new()
            };
            let head = self.graph(at, &count).unwrap_or_else(|| {
                let is_of_rows = |it: &Place| {
                    it.column.is_none()
                        && it.level <= 1
                        && !of.has_letters()
                        && self.bounds.is_row_of_constant(at)
                };
                let differ = self.takes(at, Property::Distinct, is_of_rows)
                    | (self.bounds.columns(at) == Some(2)
                        && self.takes(at, Property::DistinctPairs, |_| true));
                format!("repeat {count}{}", if differ { " distinct" } else { "" })
            });
            return format!(
                "{announced}{conditions}{head} {{\n{}}}\n",
                self.lists(at, level + 1, is_spaced)
            );
        }
        let (mut domain, own) = self.number(&leaf);
        // A condition on each value must stand inside a loop, and a line has none.
        let own = String::from_iter(
            own.lines()
                .map(|it| format!("require count(not ({})) == 0\n", &it["require ".len()..])),
        );
        if is_matrix {
            count = format!("{count}][{}", self.count(at, 1).0);
            for fact in self.bounds.facts {
                let (property, word) = match fact {
                    Fact::Has(_, Property::Symmetric) => (Property::Symmetric, " symmetric".into()),
                    Fact::Has(_, diagonal @ Property::Diagonal(value)) => {
                        (*diagonal, format!(" diagonal {value}"))
                    }
                    _ => continue,
                };
                domain += if self.takes(at, property, |_| true) {
                    &word
                } else {
                    ""
                };
            }
        }
        let shape =
            (of.base == Base::Tree).then(|| format!("{name}_depth[{count}]: 0..{count} - 1\n"));
        if domain.contains("[i]") {
            count = format!("i in 1..{count}");
        }
        format!(
            "{}{name}[{count}]: {domain}\n{own}{conditions}",
            shape.unwrap_or_default()
        )
    }
}
