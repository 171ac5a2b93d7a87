//! Edits that make a text input smaller.
//!
//! Nothing here knows the input's format. A pass guesses at structure (this number counts those
//! lines; these lines are edges), spends a few validator runs on the guess, and offers edits only
//! if it survives. Edits may still be invalid, repeated or no smaller: the caller filters them.

mod cases;
mod characters;
mod counted;
mod decrease;
mod decrease_many;
mod document;
mod edits;
mod flatten;
mod graph;
mod layout;
mod number;
mod paired;
mod patch;
mod reorder;
#[cfg(test)]
mod tests;
mod uncounted;

use std::cmp::Ordering;

use crate::input::Text;
use crate::input::edit::{Candidates, Pass, Passes, Place};
use document::Document;
use edits::{Context, Units};

/// Lists a pass's units from the given number on.
type Lister = for<'a> fn(Context<'a>, usize) -> Units<'a>;

/// Down to a thirty-second of a list, or to the items of a short one.
const BOLD: usize = 63;
/// Only 0, 1 and 2.
const LEAST: usize = 3;
const ALL: usize = usize::MAX;

/// Each pass, with how many edits of each unit it takes.
///
/// The budget may end at any point, so edits that can halve the text go before those that walk
/// it item by item. Deletions recur because simpler values free more items, and repeating a pass
/// on an unchanged text runs nothing.
const PLAN: &[(Lister, usize)] = &[
    (cases::drop_cases, ALL),
    (counted::drop_items, BOLD),
    (graph::drop_vertices, BOLD),
    (uncounted::drop_lines, BOLD),
    (decrease_many::lower_broadly, ALL),
    (characters::lower_everywhere, ALL),
    (counted::drop_items, ALL),
    (graph::drop_vertices, ALL),
    (uncounted::drop_columns, ALL),
    (paired::drop_together, BOLD),
    (uncounted::drop_lines, ALL),
    (uncounted::drop_tokens, ALL),
    (uncounted::drop_characters, ALL),
    (decrease_many::fill_chunks, BOLD),
    (characters::fill_chunks, BOLD),
    (decrease::lower_each, LEAST),
    (counted::drop_items, ALL),
    (paired::drop_together, ALL),
    (decrease_many::lower_lines, ALL),
    (characters::replace_words, ALL),
    (decrease::lower_equal, ALL),
    (decrease::lower_each, ALL),
    (characters::lower_each, ALL),
    (graph::renumber_vertices, ALL),
    (decrease::lower_pairs, ALL),
    (reorder::reorder, ALL),
    (flatten::flatten_grids, ALL),
];

/// Shorter, then byte order.
pub fn compare(left: &[u8], right: &[u8]) -> Ordering {
    (left.len(), left).cmp(&(right.len(), right))
}

/// The passes over texts of a format that `is_valid` knows.
pub fn passes<'a>(is_valid: impl Fn(&[u8]) -> bool + Copy + 'a) -> Passes<'a, Text> {
    let pass = |&(list, depth)| {
        Box::new(TextPass {
            list,
            depth,
            is_valid,
        }) as Box<dyn Pass<Text>>
    };
    PLAN.iter().map(pass).collect()
}

struct TextPass<V> {
    list: Lister,
    depth: usize,
    is_valid: V,
}

impl<V: Fn(&[u8]) -> bool> Pass<Text> for TextPass<V> {
    fn offer(
        &self,
        text: &Text,
        from: Place,
        may_go_on: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&mut Candidates<'_, Text>),
    ) {
        let Some(document) = Document::parse(text) else {
            return;
        };
        let context = Context {
            document: &document,
            is_valid: &|text| may_go_on() && (self.is_valid)(text),
        };
        let depth = self.depth;
        visit(
            &mut (self.list)(context, from.part).flat_map(|(part, edits)| {
                let first = if part == from.part { from.edit } else { 0 };
                (first..edits.len.min(depth)).filter_map(move |edit| {
                    Some((Place { part, edit }, (edits.make)(edit)?.into()))
                })
            }),
        );
    }
}
