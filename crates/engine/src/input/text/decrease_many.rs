//! Lowers many numbers at once, for long inputs and for faults that lie in how values relate.

use std::ops::Range;

use super::document::Document;
use super::edits::{Context, Edits, Units, units};
use super::patch::Patch;

/// Wider blocks are grids, whose columns do not differ in meaning.
const MAX_COLUMNS: usize = 6;

#[derive(Clone, Copy)]
enum Change {
    /// Nothing stays further from zero than this.
    Cap(i128),
    Fill(i128),
    /// Keeps only the order, counting from this value.
    Rank(i128),
    /// Keeps the differences, and moves the least to this value.
    Rebase(i128),
    Divide(i128),
    Remainder(i128),
    Subtract(i128),
    DropSigns,
}

const CHANGES: [Change; 17] = [
    Change::Fill(0),
    Change::Fill(1),
    Change::Cap(1),
    Change::Rank(0),
    Change::Rank(1),
    Change::Rebase(0),
    Change::Rebase(1),
    Change::Remainder(10),
    Change::Cap(9),
    Change::Divide(1000),
    Change::Divide(10),
    Change::Divide(2),
    Change::Divide(3),
    Change::DropSigns,
    Change::Subtract(100),
    Change::Subtract(10),
    Change::Subtract(1),
];

/// Tokens that may mean the same kind of thing: `take` out of every `period`.
#[derive(Clone)]
struct Group {
    tokens: Range<usize>,
    take: usize,
    period: usize,
}

impl Group {
    fn all(tokens: Range<usize>) -> Self {
        Self {
            tokens,
            take: 1,
            period: 1,
        }
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        self.tokens
            .clone()
            .filter(|token| (token - self.tokens.start) % self.period < self.take)
    }
}

/// The whole text less its header, then each block of lines and its columns.
fn broad_groups<'a>(document: &'a Document<'a>) -> impl Iterator<Item = Group> + 'a {
    let starts = [
        document.tokens_on(1).start,
        document.tokens_on(2).start,
        1,
        0,
    ];
    let bodies = starts.map(|start| Group::all(start..document.token_count()));
    let blocks = document
        .blocks(1)
        .filter(|block| block.len() > 1)
        .flat_map(move |block| {
            let (tokens, period) = (
                document.tokens_in(block.clone()),
                document.width(block.start),
            );
            let columns = if (2..=MAX_COLUMNS).contains(&period) {
                period
            } else {
                0
            };
            let whole = Group::all(tokens.clone());
            // Neighbouring columns are often the two ends of an edge or a range.
            let columns = (1..=2).flat_map(move |take| {
                let Range { start, end } = tokens;
                (take..=columns).map(move |last| Group {
                    tokens: start + last - take..end,
                    take,
                    period,
                })
            });
            std::iter::once(whole).chain(columns)
        });
    let arrays = (0..document.line_count())
        .filter(|&line| document.width(line) > MAX_COLUMNS)
        .take(4);
    bodies
        .into_iter()
        .chain(arrays.map(|line| Group::all(document.tokens_on(line))))
        .chain(blocks)
}

pub(super) fn lower_broadly(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    units(broad_groups(document), first, move |group| {
        changes(document, group)
    })
}

pub(super) fn lower_lines(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    let groups = (0..document.line_count()).flat_map(|line| {
        let row = document.tokens_on(line);
        [0, 1].map(|skip| Group::all(row.start + skip..row.end))
    });
    units(groups, first, move |group| changes(document, group))
}

/// Sets ever smaller stretches to 0 or 1, which clears a long list around the few that matter.
pub(super) fn fill_chunks(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    let fills = broad_groups(document).flat_map(|group| [(group.clone(), 0), (group, 1)]);
    units(fills, first, move |(group, value)| {
        let size = group.tokens.len();
        let fill = move |chunk: Range<usize>| {
            let start = group.tokens.start;
            let members = group
                .members()
                .filter(|token| chunk.contains(&(token - start)));
            changed(document, members, Change::Fill(value))
        };
        let probes = [0..size / 2, size / 2..size, size * 3 / 4..size, 0..size];
        (size > MAX_COLUMNS).then(|| {
            if probes
                .into_iter()
                .take(context.probe_limit(usize::MAX))
                .any(|chunk| (context.is_valid)(&fill(chunk)))
            {
                Edits::per_chunk(size, fill)
            } else {
                Edits::refuted(document)
            }
        })
    })
}

fn changes<'a>(document: &'a Document<'a>, group: Group) -> Option<Edits<'a>> {
    group
        .members()
        .filter_map(|token| document.number(token))
        .nth(1)?;
    Some(Edits::new(CHANGES.len(), move |offset| {
        Some(changed(document, group.members(), CHANGES[offset]))
    }))
}

fn changed(document: &Document, tokens: impl Iterator<Item = usize>, change: Change) -> Vec<u8> {
    let tokens: Vec<u32> = tokens.map(|token| token as u32).collect();
    let numbers = || {
        let tokens = tokens.iter().map(|&token| token as usize);
        tokens.filter_map(|token| Some((token, document.number(token)?)))
    };
    let values = || numbers().map(|(_, number)| number.units);
    let order = match change {
        Change::Rank(_) => {
            let mut order: Vec<i128> = values().collect();
            order.sort_unstable();
            order.dedup();
            order
        }
        Change::Rebase(_) => values().min().into_iter().collect(),
        _ => Vec::new(),
    };
    let mut patch = Patch::new(document);
    for (token, number) in numbers() {
        let (old, one) = (number.units, number.one());
        let new = match change {
            Change::Cap(limit) => old.clamp(-limit * one, limit * one),
            Change::Fill(value) => value * one,
            Change::Rank(base) => {
                (base + order.partition_point(|&other| other < old) as i128) * one
            }
            Change::Rebase(base) => old - order[0] + base * one,
            // These two never make a zero, which many inputs forbid.
            Change::Divide(by) => old.signum() * (old.abs() / by).max(1),
            Change::Remainder(by) => old.signum() * (old.abs() % (by * one)).max(1),
            Change::Subtract(step) => old - step * one,
            Change::DropSigns => old.abs(),
        };
        if new != old {
            patch.set(token, number.with_units(new));
        }
    }
    patch.apply()
}
