//! Guesses at what a count governs, from the shape of the text alone.

use std::ops::Range;

use super::document::Document;
use super::patch::Patch;

/// Wider lines are data, though they may open with their own length.
pub(super) const MAX_HEADER_WIDTH: usize = 6;
/// The most guesses made for one count.
pub(super) const MAX_GUESSES: usize = 40;
const MAX_PARTS_OF_A_KIND: usize = 6;
/// Each count costs a few walks over the text, so a long text gets fewer.
const SCANNED_BYTES: usize = 1 << 22;

/// A token that may say how many of something follow.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub token: usize,
    pub line: usize,
    pub value: usize,
}

/// The tokens that could be counts, in order.
pub(super) fn counts<'a>(document: &'a Document<'a>) -> impl Iterator<Item = Count> + 'a {
    let on_line = move |line| {
        let tokens = document.tokens_on(line);
        let leading = if tokens.len() > MAX_HEADER_WIDTH {
            2
        } else {
            tokens.len()
        };
        tokens.take(leading).filter_map(move |token| {
            let value = document.natural(token).filter(|&value| value > 0)?;
            Some(Count { token, line, value })
        })
    };
    let limit = (SCANNED_BYTES / document.text.len().max(1)).max(MAX_HEADER_WIDTH);
    (0..document.line_count()).flat_map(on_line).take(limit)
}

/// What one item of a [`Part`] is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    /// So many whole lines.
    Lines(usize),
    /// So many tokens on every line, whose first `skip` tokens are something else.
    Tokens { each: usize, skip: usize },
    /// So many tokens, wherever the lines break.
    Wrapped(usize),
    /// A byte of every line's token number `column`.
    Byte { column: usize },
}

/// A list whose length follows a count.
#[derive(Clone, PartialEq)]
pub(super) struct Part {
    pub lines: Range<usize>,
    pub item: Item,
    pub items: usize,
}

impl Part {
    /// Deletes the items that stand for `chunk` of the count's `total`.
    pub(super) fn delete(
        &self,
        document: &Document,
        chunk: Range<usize>,
        total: usize,
        patch: &mut Patch,
    ) {
        // A list that is one short, such as a tree's parents, has no entry for the first.
        let start = chunk.start.saturating_sub(total.saturating_sub(self.items));
        let end = (start + chunk.len()).min(self.items);
        let scaled = |first: usize, each: usize| first + start * each..first + end * each;
        match self.item {
            Item::Lines(each) => {
                patch.delete_lines(scaled(self.lines.start, each));
            }
            Item::Wrapped(each) => {
                let tokens = document.tokens_in(self.lines.clone());
                patch.delete_tokens(scaled(tokens.start, each), tokens);
            }
            Item::Tokens { each, skip } => {
                for row in self.lines.clone().map(|line| document.tokens_on(line)) {
                    patch.delete_tokens(scaled(row.start + skip, each), row);
                }
            }
            Item::Byte { column } => {
                for row in self.lines.clone().map(|line| document.tokens_on(line)) {
                    patch.delete(scaled(document.span(row.start + column).start, 1));
                }
            }
        }
    }

    /// Whether one count can govern both: they are apart, or are a matrix's rows and columns.
    fn goes_with(&self, other: &Self) -> bool {
        let is_rows = |part: &Self| part.item == Item::Lines(1);
        self.lines.end <= other.lines.start
            || other.lines.end <= self.lines.start
            || (self.lines == other.lines && is_rows(self) != is_rows(other))
    }
}

/// Sets of parts that `count` may govern together, simplest first.
pub(super) fn guesses(document: &Document, count: Count) -> Vec<Vec<Part>> {
    let parts = parts(document, count);
    let mut sets: Vec<Vec<usize>> = (0..parts.len()).map(|part| vec![part]).collect();
    let mut next = 0;
    while next < sets.len() && sets.len() < MAX_GUESSES {
        let set = sets[next].clone();
        for added in set[set.len() - 1] + 1..parts.len() {
            if set
                .iter()
                .all(|&member| parts[member].goes_with(&parts[added]))
            {
                sets.push([&set[..], &[added]].concat());
            }
        }
        next += 1;
    }
    sets.truncate(MAX_GUESSES);
    let members = |set: Vec<usize>| set.into_iter().map(|part| parts[part].clone()).collect();
    sets.into_iter().map(members).collect()
}

/// Every list near `count` whose length fits it.
pub(super) fn parts(document: &Document, count: Count) -> Vec<Part> {
    if count.value > document.text.len() {
        return Vec::new();
    }
    let surroundings = Surroundings::of(document, count);
    let mut parts = Vec::new();
    for kind in [
        surroundings.on_own_line(),
        surroundings.across(),
        surroundings.down(),
    ] {
        let limit = parts.len() + MAX_PARTS_OF_A_KIND;
        for part in kind {
            if parts.len() < limit && part.items > 0 && !parts.contains(&part) {
                parts.push(part);
            }
        }
    }
    parts
}

struct Surroundings<'a> {
    document: &'a Document<'a>,
    count: Count,
    /// Nearby values that may be the lengths of other sections.
    other_counts: Vec<usize>,
    /// Lines at which a section may start, likeliest first.
    starts: Vec<usize>,
}

impl<'a> Surroundings<'a> {
    fn of(document: &'a Document<'a>, count: Count) -> Self {
        let (body, end) = (count.line + 1, document.line_count());
        let lone = |line: &usize| document.width(*line) == 1;
        let neighbours = [count.line.checked_sub(1), Some(body)]
            .into_iter()
            .flatten()
            .filter(lone);
        let other_counts: Vec<usize> = std::iter::once(count.line)
            .chain(neighbours)
            .flat_map(|line| document.tokens_on(line).take(MAX_HEADER_WIDTH))
            .filter(|&token| token != count.token)
            .filter_map(|token| document.natural(token))
            .filter(|value| (1..=end).contains(value))
            .collect();
        let mut starts = vec![body, body + 1];
        starts.extend(document.blocks(body).take(4).map(|block| block.end));
        for length in other_counts.iter().chain([&count.value]) {
            starts.extend([body + length, body + length + 1, body + length - 1]);
        }
        starts.push(body + 2);
        starts.retain(|&start| start < end);
        Self {
            document,
            count,
            other_counts,
            starts,
        }
    }

    /// `3 a b c`, or `3 abc`.
    fn on_own_line(&self) -> Vec<Part> {
        let Count {
            token,
            line,
            value: items,
        } = self.count;
        let row = self.document.tokens_on(line);
        let mut found = Vec::new();
        for first in (token + 1..row.end).take(3) {
            let (skip, rest) = (first - row.start, row.end - first);
            if rest % items == 0 && rest / items <= 4 {
                found.push(Item::Tokens {
                    each: rest / items,
                    skip,
                });
            } else if rest == items + 1 {
                found.push(Item::Tokens { each: 1, skip });
            }
            if items > 1 && self.document.token(first).len() == items {
                found.push(Item::Byte { column: skip });
            }
        }
        let part = |item| Part {
            lines: line..line + 1,
            item,
            items,
        };
        found.into_iter().map(part).collect()
    }

    /// Arrays, strings and the columns of grids.
    fn across(&self) -> Vec<Part> {
        let (document, n) = (self.document, self.count.value);
        let tokens = |each| Item::Tokens { each, skip: 0 };
        let bytes = |column| Item::Byte { column };
        let shapes = [
            (tokens(1), n),
            (bytes(0), n),
            (tokens(1), n - 1),
            (tokens(2), n),
            (tokens(1), n + 1),
            (bytes(0), n - 1),
            (bytes(1), n),
            (tokens(3), n),
        ];
        let mut parts = Vec::new();
        for (item, items) in shapes {
            let fits = |&line: &usize| match item {
                Item::Tokens { each, .. } => document.width(line) == each * items,
                Item::Byte { column } => {
                    let row = document.tokens_on(line);
                    row.len() == column + 1 && document.token(row.end - 1).len() == items
                }
                Item::Lines(_) | Item::Wrapped(_) => false,
            };
            for &start in &self.starts {
                let longest = (start..document.line_count()).take_while(fits).count();
                let continues_a_run = start > self.count.line + 2 && fits(&(start - 1));
                if longest == 0 || continues_a_run {
                    continue;
                }
                // What follows may be just as wide by chance.
                let heights = [longest, 1, n, 2]
                    .into_iter()
                    .chain(self.other_counts.iter().copied());
                let part = |height| Part {
                    lines: start..start + height,
                    item,
                    items,
                };
                parts.extend(heights.filter(|&height| height <= longest).map(part));
            }
        }
        let body = self.count.line + 1..document.line_count();
        let wrapped = document.tokens_in(body.clone()).len();
        if body.len() > 1 && body.len() < n && wrapped % n == 0 {
            parts.push(Part {
                lines: body,
                item: Item::Wrapped(wrapped / n),
                items: n,
            });
        }
        parts
    }

    /// Records of one or more lines, and the rows of grids.
    fn down(&self) -> Vec<Part> {
        let (document, n) = (self.document, self.count.value);
        let (body, end) = (self.count.line + 1, document.line_count());
        let mut shapes = vec![(1, n), (1, n - 1), (2, n), (3, n), (1, n + 1), (4, n)];
        shapes.extend(self.other_counts.iter().map(|&each| (each, n)));
        let mut ranked = Vec::new();
        for (rank, (each, items)) in shapes.into_iter().enumerate() {
            let Some(height) = each
                .checked_mul(items)
                .filter(|height| (1..=end - body).contains(height))
            else {
                continue;
            };
            for &start in self.starts.iter().chain([&(end - height)]) {
                let lines = start..start + height;
                if let Some(doubt) = self.doubt(lines.clone(), each) {
                    let part = Part {
                        lines,
                        item: Item::Lines(each),
                        items,
                    };
                    ranked.push((doubt + rank.min(2), part));
                }
            }
        }
        ranked.sort_by_key(|&(doubt, _)| doubt);
        ranked.into_iter().map(|(_, part)| part).collect()
    }

    /// How little `lines` look like a list of records `each` lines long; `None` if not at all.
    fn doubt(&self, lines: Range<usize>, each: usize) -> Option<usize> {
        let (document, body) = (self.document, self.count.line + 1);
        if lines.end > document.line_count() {
            return None;
        }
        let is_edge = |line: usize| {
            line == body
                || line == document.line_count()
                || document.width(line) != document.width(line - 1)
        };
        let is_regular = (lines.start + each..lines.end)
            .all(|line| document.width(line) == document.width(line - each));
        let misfits = [!is_edge(lines.start), !is_edge(lines.end), !is_regular];
        let misfits = misfits.into_iter().filter(|&misfit| misfit).count();
        let distance = usize::from(lines.start != body);
        (misfits + distance <= 2).then_some(misfits + distance)
    }
}
